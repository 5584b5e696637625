// One shot: its call in words, its diagram, its replay, and what the referee asks about it.

/** @import { CallView, ChoiceView, MatchView, QuestionView } from "./schema" */
import { ask, getFile } from "./api.js";
import { annotate, annotation, applyChoice } from "./changes.js";
import { dialog, showDialog } from "./dialog.js";
import { button, byId, changeDetector, drawing, fill, find, html, notice, toast } from "./dom.js";
import { correctBoard, correctBoardButton } from "./rounds.js";
import { callName, clock, dotted, t } from "./text.js";

const SLOW_RATE = 0.25;
const SAVING_MS = 60_000;
const video = find("#replay", HTMLVideoElement);
const fetching = byId("fetching");
const hasReplayChanged = changeDetector();
let requestCount = 0;

/** @param {MatchView} match @param {number} number */
const getReplay = ({ id }, number, whole = false) =>
  getFile("/page/matches/{match_id}/replay/{number}", { match_id: id, number, whole });

function hideReplay() {
  requestCount++;
  video.hidden = fetching.hidden = true;
  video.pause();
}

/** Of the whole shot, or slowly of the deciding moment. Says whether there is one. @param {MatchView} match @param {CallView} call */
async function showReplay(match, call, isWhole = false) {
  hideReplay();
  const request = requestCount;
  fetching.hidden = false;
  const clip = await getReplay(match, call.number, isWhole);
  if (request === requestCount) fetching.hidden = true;
  if (clip && request === requestCount) {
    const rate = isWhole ? 1 : SLOW_RATE;
    URL.revokeObjectURL(video.src);
    video.src = URL.createObjectURL(clip);
    Object.assign(video, {
      defaultPlaybackRate: rate,
      playbackRate: rate,
      controls: isWhole,
      autoplay: true,
      hidden: false,
    });
  }
  return Boolean(clip);
}

/** @param {MatchView} match @param {CallView} call */
async function switchReplay(match, call) {
  const isSlow = !video.hidden && video.playbackRate === SLOW_RATE;
  if (isSlow && !match.is_recorded && !call.doubt) return hideReplay();
  if (!(await showReplay(match, call, isSlow))) toast(t("refusal.no_pictures"));
}

/** @param {MatchView} match @param {CallView} call */
async function saveClip(match, call) {
  toast(t("page.clip_wait"));
  const clip = await getFile("/page/matches/{match_id}/clip/{number}", { match_id: match.id, number: call.number });
  if (!clip) return toast(t("refusal.no_pictures"));
  const href = URL.createObjectURL(clip);
  html("a", { href, download: `${match.played} ${callName(match, call)}.mp4` }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}

/** @param {MatchView} match @param {CallView} call */
async function showAdvice(match, call) {
  const place = html("div", { class: "advice" }, html("progress"));
  showDialog(t("coaching.title"), place);
  const advice = await ask("/page/matches/{match_id}/advice/{number}", { match_id: match.id, number: call.number });
  fill(place, advice && [html("p", {}, advice.text), advice.diagram && drawing(advice.diagram, t("coaching.title"))]);
}

/** @param {MatchView} match @param {CallView} call */
function verdict(match, call) {
  const heading = dotted(callName(match, call), call.player, match.is_recorded && clock(call.start_s));
  return [
    call.unit !== "round" && html("small", { class: `side-${call.side}` }, heading),
    html("h2", { class: call.tone }, call.headline),
    html("p", {}, call.detail),
  ];
}

/** @param {MatchView} match @param {CallView} call */
const tools = (match, call) => [
  correctBoardButton(match, { "aria-keyshortcuts": "b" }),
  !call.is_added && button(t("page.replay"), () => switchReplay(match, call), { "aria-keyshortcuts": "r" }),
  match.shown?.has_advice && button(t("coaching.title"), () => showAdvice(match, call)),
  !call.is_added && button(t("page.clip"), () => saveClip(match, call)),
];

/** @param {MatchView} match @param {ChoiceView[]} choices */
const answerButtons = (match, choices = []) =>
  choices.map((choice) => button(choice.label, () => applyChoice(match, choice), { class: "unsure" }));

/** @param {MatchView} match @param {CallView | undefined} call @param {boolean} isWatched */
export function showShot(match, call, isWatched) {
  const hasDiagram = match.board || match.by_camera || match.is_recorded;
  fill(
    byId("verdict"),
    call ? verdict(match, call) : [html("h2", {}, t("page.ready")), isWatched && html("p", {}, match.opening)],
  );
  fill(byId("answers"), call?.doubt && [notice(call.doubt), answerButtons(match, match.shown?.answers)]);
  fill(byId("tools"), call && tools(match, call));
  fill(byId("diagram"), hasDiagram && drawing(match.diagram, t("page.diagram")));
  byId("diagram").onclick = () => correctBoard(match, match.board?.shown);

  if (!hasReplayChanged(match.id, call?.number, Boolean(call?.doubt))) return;
  if (call && !call.is_added && (call.doubt || match.is_recorded)) showReplay(match, call, !call.doubt);
  else hideReplay();
}

/** @param {MatchView} match @param {QuestionView} question */
async function showMoment(match, { number }) {
  const clip = await getReplay(match, number);
  if (!clip) return toast(t("question.no_pictures"));
  const src = URL.createObjectURL(clip);
  showDialog(t("question.title"), html("video", { src, autoplay: true, loop: true, playsinline: true }));
  dialog.addEventListener("close", () => URL.revokeObjectURL(src), { once: true });
}

/** About the match as a whole, and whether some movement was a shot. In live play that comes first. @param {MatchView} match */
export function showQuestion(match) {
  const { prompt } = match;
  const question = match.questions.at(match.is_recorded ? 0 : -1);
  const aboutTheMatch = prompt && [notice(prompt.title), answerButtons(match, prompt.choices)];
  if (!question) return fill(byId("question"), aboutTheMatch);
  fill(
    byId("question"),
    match.is_recorded && aboutTheMatch,
    notice(t("question.text", { time: clock(question.start_s) })),
    button(t("question.was_shot"), () => annotate(match, question.number, [annotation("played")]), { class: "unsure" }),
    button(t("page.no_shot"), () => annotate(match, question.number, [annotation("dismissed")]), { class: "unsure" }),
    button(t("question.show"), () => showMoment(match, question)),
  );
}
