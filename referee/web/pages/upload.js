// Scoring a recording: choosing it, sending it, and waiting.

/** @import { Lineup } from "./lineup.js" */
/** @import { UploadView } from "./schema" */
import { address, get, post } from "./api.js";
import { games, isOwner } from "./config.js";
import { deleteButton } from "./dialog.js";
import { button, fileInput, fill, go, html, list, notice, toast } from "./dom.js";
import { lineupForm } from "./lineup.js";
import { sleep } from "./network.js";
import { t } from "./text.js";

const POLL_MS = 400;
const bar = html("progress", { max: 1, value: 0 });
const stage = html("p", { role: "status" });
/** That is being sent or scored. @type {(UploadView & { request?: XMLHttpRequest }) | null} */
let upload = null;
/** The parts of one recording, in order. @type {File[]} */
let files = [];

/**
 * Resolves to why it failed, or to null. Only this kind of request tells how far it has come.
 * @param {XMLHttpRequest} request @param {string} upload_id @param {Blob} body @returns {Promise<string | null>}
 */
function send(request, upload_id, body) {
  return new Promise((resolve) => {
    request.open("PUT", address("/page/uploads/{upload_id}", { upload_id }));
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.onload = () => resolve(request.status === 200 ? null : (request.response?.error ?? t("page.too_large")));
    request.onerror = () => resolve(t("page.unreachable"));
    request.onabort = () => resolve(t("upload.cancelled"));
    request.send(body);
  });
}

addEventListener("beforeunload", (event) => upload?.request && event.preventDefault());

/** So that a page that is loaded again goes on waiting. @param {UploadView} upload */
const remember = ({ id, name }) => sessionStorage.setItem("upload", JSON.stringify({ id, name }));

/** @param {HTMLElement} screen @param {UploadView} video */
async function waitForScore(screen, video) {
  [upload, stage.textContent, bar.value] = [video, t("video.scoring"), 0];
  remember(video);
  for (;;) {
    await sleep(POLL_MS);
    const progress = await get("/page/uploads/{upload_id}", { upload_id: video.id });
    if (!progress) continue;
    if (progress.refusal || progress.matches.length) return finish(screen, progress.refusal, progress.matches);
    bar.value = progress.share;
  }
}

/** @param {HTMLElement} screen @param {string | null} refusal @param {number[]} matches */
function finish(screen, refusal, matches = []) {
  upload = null;
  const isAway = location.hash !== "#video";
  // A guest has no list of matches, so the way to the result stays where the video was sent.
  if (isOwner || refusal || !isAway) sessionStorage.removeItem("upload");
  if (matches.length > 1) toast(t("video.several", { count: matches.length }));
  if (isAway) toast(refusal ?? t(isOwner ? "video.done" : "video.done_for_guest"));
  else if (refusal) showUpload(screen, refusal);
  else {
    files = [];
    go(`match=${matches[0]}`);
  }
}

/** @param {HTMLElement} screen @param {Lineup} lineup */
async function score(screen, lineup) {
  const [chosen, [first, ...later]] = [new Blob(files), files.map(({ name, size }) => ({ name, size }))];
  if (!first || files.some(({ size }) => !size)) return toast(t("video.choose_first"));
  const video = await post("/page/uploads", { body: { ...lineup, ...first, later } });
  if (!video) return;
  const request = new XMLHttpRequest();
  [upload, stage.textContent, bar.value] = [{ ...video, request }, t("video.sending"), 0];
  showUpload(screen);
  const refusal = await send(request, video.id, chosen);
  if (refusal) finish(screen, refusal);
  else waitForScore(screen, video);
}

function cancel() {
  if (!upload) return;
  upload.request?.abort();
  post("/page/uploads/{upload_id}/cancel", { upload_id: upload.id });
}

/** Those that were still being scored when the referee was closed. */
export function unscoredVideos() {
  const place = list();

  /** @param {UploadView} video */
  function row(video) {
    const score = async () => {
      if (upload) return toast(t("video.one_at_a_time", upload));
      if (!(await post("/page/unscored/{upload_id}/score", { upload_id: video.id }))) return;
      remember(video);
      go("video");
    };
    const remove = () => post("/page/unscored/{upload_id}/delete", { upload_id: video.id }).then(load);
    return html(
      "div",
      { class: ["buttons", "unscored"] },
      notice(t("video.unscored", video)),
      button(t("video.score"), score, { class: "main" }),
      deleteButton(t("video.delete_it", video), remove),
    );
  }

  /** @returns {Promise<void>} */
  const load = async () => fill(place, (await get("/page/unscored"))?.map(row));
  if (isOwner) load();
  return place;
}

/** @param {HTMLElement} screen @param {string} [refusal] */
export function showUpload(screen, refusal) {
  const remembered = sessionStorage.getItem("upload");
  if (!upload && remembered) waitForScore(screen, JSON.parse(remembered));
  if (upload) return fill(screen, html("h2", {}, upload.name), stage, bar, button(t("video.cancel"), cancel));
  /** Cameras number their files. @param {File[]} chosen */
  const use = (...chosen) => {
    if (chosen.length)
      files = chosen.toSorted((one, other) => one.name.localeCompare(other.name, "en", { numeric: true }));
    showUpload(screen);
  };
  const dropZone = html(
    "label",
    { class: "drop" },
    files.map(({ name }) => name).join(" + ") || t("video.choose"),
    fileInput({ accept: "video/*,.mkv,.mts,.m2ts,.ts", multiple: true }, use),
  );
  dropZone.ondragover = (event) => event.preventDefault();
  dropZone.ondrop = (event) => {
    event.preventDefault();
    use(...(event.dataTransfer?.files ?? []));
  };
  fill(
    screen,
    html("h2", {}, t("start.video")),
    refusal && html("p", { class: "question", role: "alert" }, refusal),
    dropZone,
    html("small", {}, t(files.length > 1 ? "video.joined" : "video.parts")),
    lineupForm({
      offered: ["", ...Object.keys(games)],
      label: t("video.score"),
      act: (lineup) => score(screen, lineup),
    }),
  );
}
