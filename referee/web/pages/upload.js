// Scoring a recording: choosing it, sending it, and waiting.

import { confirm } from "./dialog.js";
import { button, fill, html, toast } from "./dom.js";
import { games, isOwner, t } from "./language.js";
import { lineupForm } from "./lineup.js";
import { address, getJson, order, pause } from "./referee.js";

const ASK_EVERY_MS = 400;
const bar = html("progress", { max: 1, value: 0 });
const stage = html("p", { role: "status" });
let job = null; // { id, name, request }
let file = null;

/** Resolves to why it failed, or to null. Only this kind of request tells how far it has come. */
function sent({ id, request }) {
  return new Promise((resolve) => {
    request.open("PUT", address(`uploads/${id}`));
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.onload = () => resolve(request.status === 200 ? null : (request.response?.error ?? t("page.too_large")));
    request.onerror = () => resolve(t("page.unreachable"));
    request.onabort = () => resolve(t("upload.cancelled"));
    request.send(file);
  });
}

/** Until it has been scored. A page that is loaded again goes on waiting. */
async function wait(sheet) {
  let progress;
  [stage.textContent, bar.value, sessionStorage.upload] = [t("video.scoring"), 0, JSON.stringify({ id: job.id, name: job.name })];
  do {
    await pause(ASK_EVERY_MS);
    progress = (await getJson(`uploads/${job.id}`)) ?? { refusal: t("page.unreachable") };
    bar.value = progress.share ?? 0;
  } while (!progress.refusal && !progress.matches.length);
  finish(sheet, progress);
}

function finish(sheet, { refusal, matches }) {
  [job, sessionStorage.upload] = [null, ""];
  if (matches?.length > 1) toast(t("video.several", { count: matches.length }));
  if (location.hash !== "#video") toast(refusal ?? t("video.done"));
  else if (refusal) showUpload(sheet, null, refusal);
  else [file, location.hash] = [null, `match=${matches[0]}`];
}

async function score(sheet, lineup) {
  if (job) return;
  if (!file?.size) return toast(t("video.choose_first"));
  job = { name: file.name, request: new XMLHttpRequest() };
  job.id = (await order("uploads", { ...lineup, name: file.name, size: file.size }))?.id;
  if (!job.id) return (job = null);
  [stage.textContent, bar.value] = [t("video.sending"), 0];
  showUpload(sheet);
  const refusal = await sent(job);
  if (refusal) finish(sheet, { refusal });
  else wait(sheet);
}

function cancel() {
  job?.request?.abort();
  if (job) order(`uploads/${job.id}/cancel`);
}

/** Those that were still being scored when the referee was closed. */
export function unscoredVideos() {
  const list = html("div", { class: "list" });
  const score = async (video) => {
    if (!job && (await order(`unscored/${video.id}/score`))) [sessionStorage.upload, location.hash] = [JSON.stringify(video), "video"];
  };
  const remove = async ({ id }) => (await order(`unscored/${id}/delete`), load());
  const row = (video) =>
    html(
      "div",
      { class: ["buttons", "unscored"] },
      html("p", { class: "question" }, t("video.unscored", video)),
      button(t("video.score"), () => score(video), { class: "main" }),
      button(t("matches.delete"), () => confirm(t("video.delete_it", video), t("matches.delete"), () => remove(video))),
    );
  const load = async () => fill(list, ((await getJson("unscored")) ?? []).map(row));
  if (isOwner) load();
  return list;
}

export function showUpload(sheet, _, refusal) {
  if (!job && sessionStorage.upload) ((job = JSON.parse(sessionStorage.upload)), wait(sheet));
  if (job) return fill(sheet, html("h2", {}, job.name), stage, bar, button(t("video.cancel"), cancel));
  const take = (files) => ((file = files[0] ?? file), showUpload(sheet));
  const drop = html(
    "label",
    {
      class: "drop",
      ondragover: (event) => event.preventDefault(),
      ondrop: (event) => (event.preventDefault(), take(event.dataTransfer.files)),
    },
    file?.name ?? t("video.choose"),
    html("input", { type: "file", accept: "video/*,.mkv,.mts,.m2ts,.ts", onchange: (event) => take(event.target.files) }),
  );
  fill(
    sheet,
    html("h2", {}, t("door.video")),
    refusal && html("p", { class: "question", role: "alert" }, refusal),
    drop,
    lineupForm({ names: ["", ...Object.keys(games)], label: t("video.score"), act: (lineup) => score(sheet, lineup) }),
  );
}
