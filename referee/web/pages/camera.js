// The page on a phone that is the camera.

import { keepAwake } from "./awake.js";
import { button, byId, fill, html } from "./dom.js";
import { drawAdvice, drawFit } from "./fit.js";
import { plan, t } from "./language.js";
import { follow, getJson, order } from "./referee.js";
import { wayToSecurePage } from "./secure.js";
import { Sender } from "./sending.js";

const VIEW_MS = 1500;
const WISHES = {
  video: { facingMode: "environment", width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30 } },
  audio: plan.listens,
};
const video = byId("picture").firstElementChild;
const name = (sessionStorage.sender ??= crypto.getRandomValues(new Uint32Array(2)).join("-"));
let sender, state, sizeOfTake, isOpening;

const isFilming = () => video.srcObject?.getVideoTracks().some(({ readyState, muted }) => readyState === "live" && !muted);

function closeCamera() {
  for (const track of video.srcObject?.getTracks() ?? []) track.stop();
}

/** Also after a locked screen, which ends the camera. */
async function openCamera() {
  if (isOpening) return;
  isOpening = true;
  try {
    closeCamera();
    sizeOfTake = null;
    video.srcObject = await navigator.mediaDevices.getUserMedia(WISHES);
  } finally {
    isOpening = false;
  }
}

/** The picture has a size once it runs, and another when the phone is turned. */
function onPicture() {
  const size = `${video.videoWidth}x${video.videoHeight}`;
  if (sender && video.videoWidth && size !== sizeOfTake) sender.record(video.srcObject);
  sizeOfTake = sender && video.videoWidth ? size : null;
}

async function start() {
  try {
    await openCamera();
  } catch {
    return showStart(t("filming.denied"));
  }
  if (!(await order("phone", { sender: name }))) return showStart();
  sessionStorage.isSending = "yes";
  sender?.stop();
  sender = new Sender(name, showStart);
  onPicture();
  fill(byId("controls"), button(t("filming.stop"), () => showStart()));
}

function showStart(reason) {
  sender?.stop();
  closeCamera();
  [sender, sessionStorage.isSending] = [null, ""];
  fill(byId("advice"), html("li", { class: !reason && "plain" }, reason ?? t("invite.prop")));
  fill(byId("controls"), button(t("filming.start"), start, { class: "main" }));
}

/** A fit costs the referee time, so it is asked for only while the phone is being aimed. */
async function showView() {
  if (sender && !document.hidden && !isFilming()) await openCamera().catch(() => {});
  const isAiming = sender && state?.camera?.phone === name && (!state.counting || state.camera.trouble);
  const view = isAiming && (await getJson("setup"));
  if (view && sender) (drawFit(byId("fit"), view), drawAdvice(byId("advice"), view));
  else if (sender) (fill(byId("fit")), fill(byId("advice")));
  setTimeout(showView, VIEW_MS);
}

function showState(latest) {
  const { match, counting, connected } = (state = latest);
  const score = counting && match?.sides.map(({ name, score }) => `${name} ${score}`).join(" – ");
  byId("hints").textContent = keepAwake(Boolean(sender)) ? t("awake.screen") : "";
  byId("status").className = !sender ? "idle" : connected ? "good" : "bad";
  byId("status").textContent = sender ? (connected ? score || t("filming.sending") : t("filming.reconnecting")) : "";
}

byId("title").textContent = t("page.title");
if (!isSecureContext) fill(byId("controls"), await wayToSecurePage());
else {
  for (const event of ["loadedmetadata", "resize"]) video.addEventListener(event, onPicture);
  document.addEventListener("visibilitychange", () => sender && !document.hidden && openCamera().catch(() => {}));
  if (sessionStorage.isSending) start();
  else showStart();
  follow(showState);
  showView();
}
