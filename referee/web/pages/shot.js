// One shot: its call in words, its diagram, its replay, and the question if it is flagged.

import { showDialog } from "./dialog.js";
import { button, byId, drawing, fill, html, toast } from "./dom.js";
import { clock, nameOf, t } from "./language.js";
import { pick } from "./orders.js";
import { get, send } from "./referee.js";
import { mendBoard } from "./rounds.js";

const SLOW_RATE = 0.25;
const SAVING_MS = 60_000;
const video = byId("replay");
let shownKey;
let asked = 0;

/** `kind` is "slow" for the deciding moment, "whole" for the whole shot, or null. Says whether there was one. */
async function showReplay(match, call, kind) {
  const turn = ++asked;
  video.hidden = true;
  video.pause();
  const clip = kind && (await (await get(`matches/${match.id}/replay/${call.number}`, { whole: kind === "whole" }))?.blob());
  if (!clip || turn !== asked) return Boolean(clip);
  URL.revokeObjectURL(video.src);
  video.src = URL.createObjectURL(clip);
  video.defaultPlaybackRate = video.playbackRate = kind === "slow" ? SLOW_RATE : 1;
  video.controls = kind === "whole";
  video.autoplay = true;
  video.hidden = false;
  return true;
}

async function switchReplay(match, call) {
  const isSlow = !video.hidden && video.playbackRate === SLOW_RATE;
  if (isSlow) showReplay(match, call, match.recorded ? "whole" : null);
  else if (!(await showReplay(match, call, "slow"))) toast(t("refusal.no_pictures"));
}

async function saveClip(match, call) {
  toast(t("page.clip_wait"));
  const clip = await (await get(`matches/${match.id}/clip/${call.number}`))?.blob();
  if (!clip) return toast(t("refusal.no_pictures"));
  const href = URL.createObjectURL(clip);
  html("a", { href, download: `${match.played} ${nameOf(match, call)}.mp4` }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}

async function showAdvice(match, call) {
  const place = html("div", { class: "advice" }, html("progress"));
  showDialog(t("coaching.title"), place);
  const advice = await send(`matches/${match.id}/advice/${call.number}`);
  fill(place, advice && [html("p", {}, advice.text), advice.diagram && drawing(advice.diagram, t("coaching.title"))]);
}

function verdict(match, call) {
  const heading = `${nameOf(match, call)} · ${call.player}`;
  return [
    call.unit !== "round" && html("small", { class: `side-${call.side}` }, heading, match.recorded && ` · ${clock(call.start_s)}`),
    html("h2", { class: call.tone }, call.headline),
    html("p", {}, call.detail),
  ];
}

function tools(match, call) {
  return [
    match.board && button(t("page.mend_board"), () => mendBoard(match, match.board.shown), { "aria-keyshortcuts": "b" }),
    !call.added && button(t("page.replay"), () => switchReplay(match, call), { "aria-keyshortcuts": "r" }),
    match.shown.has_advice && button(t("coaching.title"), () => showAdvice(match, call)),
    !call.added && button(t("page.clip"), () => saveClip(match, call)),
  ];
}

export function showShot(match, call, { isWatched }) {
  fill(byId("verdict"), call ? verdict(match, call) : [html("h2", {}, t("page.ready")), isWatched && html("p", {}, match.opening)]);
  const answer = (choice) => button(choice.label, () => pick(match, call, choice), { class: "unsure" });
  fill(byId("answers"), call?.flag && [html("p", { class: "question" }, call.flag), match.shown.answers.map(answer)]);
  fill(byId("tools"), call && tools(match, call));
  const hasDiagram = match.board || match.by_camera || match.recorded;
  fill(byId("diagram"), hasDiagram && drawing(match.diagram, t("page.diagram")));
  byId("diagram").onclick = match.board && call ? () => mendBoard(match, match.board.shown) : null;

  const replay = !call || call.added ? null : call.flag ? "slow" : match.recorded && "whole";
  const key = [match.id, call?.number, replay].join();
  if (key !== shownKey) showReplay(match, call, replay);
  shownKey = key;
}
