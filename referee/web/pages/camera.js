// The page on a phone that is the camera.

import { follow, get, post, state } from "./api.js";
import { keepAwake } from "./awake.js";
import { config } from "./config.js";
import { button, byId, fill, find, html } from "./dom.js";
import { wayToSecurePage } from "./phones.js";
import { drawAdvice, drawFit } from "./picture.js";
import { Sender } from "./sender.js";
import { t } from "./text.js";

const FIT_POLL_MS = 1500;
const CONSTRAINTS = {
  video: { facingMode: "environment", width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30 } },
  audio: config.listens,
};
const video = find("#picture video", HTMLVideoElement);
const name = sessionStorage.getItem("sender") ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
sessionStorage.setItem("sender", name);
const sender = new Sender(name, stop);
let isOn = false;
/** @type {MediaStream | undefined} */
let stream;
let recordedSize = "";
let isOpening = false;

const isFilming = () => stream?.getVideoTracks().some(({ readyState, muted }) => readyState === "live" && !muted);

function closeCamera() {
  for (const track of stream?.getTracks() ?? []) track.stop();
}

/** Also after a locked screen, which ends the camera. Says whether it is open. */
async function openCamera() {
  if (isOpening) return true;
  [isOpening, recordedSize] = [true, ""];
  closeCamera();
  try {
    stream = await navigator.mediaDevices.getUserMedia(CONSTRAINTS);
    video.srcObject = stream;
    return true;
  } catch {
    return false;
  } finally {
    isOpening = false;
  }
}

/** The picture has a size once it runs, and another when the phone is turned. */
function onPicture() {
  const size = isOn && video.videoWidth ? `${video.videoWidth}x${video.videoHeight}` : "";
  if (size && size !== recordedSize) sender.record(stream);
  recordedSize = size;
}

async function start() {
  if (!(await openCamera())) return stop(t("filming.denied"));
  if (!(await post("/page/phone", { sender: name }))) return stop();
  sessionStorage.setItem("isSending", "yes");
  [isOn, recordedSize] = [true, ""];
  onPicture();
  fill(
    byId("controls"),
    button(t("filming.stop"), () => stop()),
  );
}

/** @param {string} [reason] */
function stop(reason) {
  sender.stop();
  isOn = false;
  closeCamera();
  sessionStorage.removeItem("isSending");
  fill(byId("advice"), html("li", { class: !reason && "plain" }, reason ?? t("invite.prop")));
  fill(byId("controls"), button(t("filming.start"), start, { class: "main" }));
}

/** A fit costs the referee time, so it is asked for only while the phone is being aimed. */
async function showFit() {
  if (isOn && !document.hidden && !isFilming()) await openCamera();
  const isAiming = isOn && state.camera?.phone === name && (!state.is_counting || state.camera.trouble);
  const view = isAiming ? await get("/page/setup") : null;
  if (isOn) {
    drawFit(view);
    drawAdvice(view);
  }
  setTimeout(showFit, FIT_POLL_MS);
}

function showStatus() {
  const score = state.is_counting && state.match?.sides.map(({ name, score }) => `${name} ${score}`).join(" – ");
  const status = state.isConnected ? ["good", score || t("filming.sending")] : ["bad", t("filming.reconnecting")];
  const isHolding = sender.chunks.length > 0;
  const stopped = isHolding ? ["bad", t("filming.unsent")] : ["idle", ""];
  byId("hints").textContent = keepAwake(isOn || isHolding) ? t("awake.screen") : "";
  [byId("status").className, byId("status").textContent] = isOn ? status : stopped;
}

byId("title").textContent = t("page.title");
if (isSecureContext) {
  for (const event of ["loadedmetadata", "resize"]) video.addEventListener(event, onPicture);
  document.addEventListener("visibilitychange", () => isOn && !document.hidden && openCamera());
  if (sessionStorage.getItem("isSending")) start();
  else stop();
  follow(showStatus);
  showFit();
} else fill(byId("controls"), await wayToSecurePage());
