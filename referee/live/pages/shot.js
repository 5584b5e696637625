// One shot: its call in words, its diagram, its replay, and the question if it is flagged.

import { correct } from "./actions.js";
import { button, byId, fill, html } from "./dom.js";
import { GAMES, outcome } from "./games/index.js";
import { capitalised, clock, t, translated } from "./language.js";
import { get, say, toast, word } from "./referee.js";

const SLOW_RATE = 0.25;
const video = byId("replay");
let shownKey, wantedReplay;
let latestDrawing = 0;

/** `kind` is "slow" for the deciding moment, "whole" for the whole shot, or null. Says whether there was one. */
async function showReplay(call, kind) {
  const wanted = (wantedReplay = kind && `calls/${call.number}/replay?whole=${kind === "whole"}`);
  video.hidden = true;
  video.pause();
  const clip = wanted && (await (await get(wanted))?.blob());
  if (!clip || wanted !== wantedReplay) return Boolean(clip);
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
  if (isSlow) showReplay(call, match.recorded ? "whole" : null);
  else if (!(await showReplay(call, "slow"))) toast(t("There are no pictures of this shot. Go by the diagram."));
}

function verdict(match, call) {
  const { headline, detail } = GAMES[match.game].tell(match, call);
  const heading = `${t("Shot {}", match.calls.indexOf(call) + 1)} · ${call.player}`;
  return [
    html("small", { class: `side-${call.side}` }, heading, match.recorded && ` · ${clock(call.start_s)}`),
    html("h2", { class: outcome(match, call) }, headline),
    html("p", {}, call.added ? t("Added by the players") : detail),
    call.review && html("p", { class: "question" }, t("Please check: {}.", translated(call.review))),
  ];
}

function answers(match, call, drawing) {
  const answer = ({ label, words }) => button(label, () => say(call, ...words, word("confirmed")), { class: "unsure" });
  const choices = [{ label: t("The call stands"), words: [] }, ...GAMES[match.game].answers(match, call)];
  return [
    call.review && choices.map(answer),
    button(t("Correct…"), async () => correct(match, call, await drawing), { "aria-keyshortcuts": "c" }),
    !call.added && button(t("Replay"), () => switchReplay(match, call), { "aria-keyshortcuts": "r" }),
  ];
}

export async function showShot(match, call) {
  const game = GAMES[match.game];
  const asked = ++latestDrawing;
  const drawing = call && get(`calls/${call.number}`).then((response) => response?.json());
  const waiting = [html("h2", {}, t("Ready")), html("p", {}, game.opening())];
  fill(byId("verdict"), call ? verdict(match, call) : waiting);
  fill(byId("answers"), call && answers(match, call, drawing));

  const replay = !call || call.added ? null : match.recorded ? "whole" : call.review && "slow";
  const key = [match.id, call?.number, replay].join();
  if (key !== shownKey) showReplay(call, replay);
  shownKey = key;

  const drawn = await drawing;
  if (asked === latestDrawing) fill(byId("diagram"), game.diagram(match, drawn));
}
