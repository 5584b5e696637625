// The scores, the game's own panel, and the row of shots. It shows the last shot unless another is chosen.

/** @import { AnnotationData, CallView, MatchView, SideView } from "./schema" */
/** @typedef {ReturnType<typeof playOf>} Play */
import { handButtons, mainActions, moreActions } from "./actions.js";
import { refresh, selection, state } from "./api.js";
import { annotate, annotateNext, following } from "./changes.js";
import { closeDialog, dialog, isEditing } from "./dialog.js";
import { button, byId, changeDetector, fill, html, scrollToTop, toast, useColours } from "./dom.js";
import { panel } from "./panel.js";
import { showQuestion, showShot } from "./shot.js";
import { playTune, speak } from "./sound.js";
import { callName, clock, t } from "./text.js";

const MARKS = { good: "✓", bad: "✕", unsure: "?", plain: "·" };
const LONG_NAME = 14;
const hasChanged = changeDetector();
/** The one that is shown. Nothing here runs before there is one. @type {MatchView} */
let match;
/** @type {number | undefined} */
let heardS;

const shownCall = () => match.calls.find(({ number }) => number === match.shown?.number);
const selectedCall = () => match.calls.find(({ number }) => number === selection.call) ?? shownCall();

/** @param {CallView} [call] */
function selectCall(call) {
  if (!call) return;
  selection.call = !match.is_recorded && call === match.calls.at(-1) ? null : call.number;
  if (call.doubt) byId("board").scrollTop = 0;
  refresh();
}

/** @param {number} by */
function step(by) {
  const call = selectedCall();
  if (call) selectCall(match.calls[match.calls.indexOf(call) + by]);
}

/** @param {SideView} view @param {number} side */
function sideCard({ name, score, facts }, side) {
  const isUp = !match.is_recorded && match.next_side === side;
  const turn = match.next_player === name ? t("page.to_play") : t("page.partner_to_play", { name: match.next_player });
  const badge = match.winners.includes(side)
    ? t(match.sides.length > 1 ? `page.${match.status}` : "page.finished")
    : isUp && turn;
  const notes = facts.map((fact) => html("span", {}, fact));
  return html(
    "div",
    { class: ["side", `side-${side}`, badge && "active"] },
    html("h2", { class: name.length > LONG_NAME && "long" }, name),
    html("p", {}, badge && html("b", {}, badge), notes),
    html("output", {}, score),
  );
}

/** @param {CallView} [shown] */
function drawShots(shown) {
  /** @param {CallView} call */
  const mark = ({ tone, typed_points }) =>
    typed_points == null || tone === "unsure" ? MARKS[tone] : `${typed_points}`;
  const chips = match.calls.map((call, index) =>
    button([html("small", {}, index + 1), mark(call)], () => selectCall(call), {
      class: [`side-${call.side}`, call.tone],
      "aria-label": `${callName(match, call)}, ${call.player}, ${clock(call.start_s)}`,
      "aria-current": call === shown,
    }),
  );
  const [row, toCheck] = [html("div", { class: "chips" }, chips), match.calls.filter(({ doubt }) => doubt)];
  const nextToCheck = toCheck.find((call) => shown && call.start_s > shown.start_s) ?? toCheck[0];
  fill(
    byId("shots"),
    match.is_recorded && button("‹", () => step(-1), { "aria-label": t("page.previous_shot") }),
    match.is_recorded && button("›", () => step(1), { "aria-label": t("page.next_shot") }),
    row,
    !match.is_recorded && selection.call != null && button(t("page.latest"), () => selectCall(match.calls.at(-1))),
    nextToCheck &&
      button(t("page.to_check", { count: toCheck.length }), () => selectCall(nextToCheck), { class: "unsure" }),
  );
  if (shown) row.scrollLeft = chips[match.calls.indexOf(shown)].offsetLeft - row.clientWidth / 2;
}

/** The next tap is for the next shot, however long the referee takes to answer this one. @param {AnnotationData[]} figure */
async function announceInReview(figure) {
  const call = selectedCall();
  if (!call) return;
  step(1);
  const isDone = await annotate(following(match), call.number, figure);
  if (!isDone && call.start_s < (selectedCall()?.start_s ?? 0)) selectCall(call);
}

/** @param {MatchView} match @param {Play} play */
function draw(match, play) {
  const call = shownCall();
  /** @param {AnnotationData[]} figure */
  const announce = (figure) => (match.is_recorded ? announceInReview(figure) : annotateNext(match, figure));
  const classes = { round: match.board, recorded: match.is_recorded, paused: play.isPaused };
  for (const [name, isOn] of Object.entries(classes)) byId("scoreboard").classList.toggle(name, Boolean(isOn));
  useColours(
    document.body,
    match.sides.map(({ colour }) => colour),
  );
  fill(byId("scores"), match.sides.map(sideCard));
  fill(byId("standing"), panel(match, call, announce));
  fill(byId("by-hand"), play.isByHand && handButtons(match));
  fill(byId("actions"), mainActions(match, play, call));
  fill(byId("more"), moreActions(match, play, call));
  drawShots(call);
  showQuestion(match);
  showShot(match, call, play.isWatched);
}

/** @param {MatchView} latest */
function soundNews(latest) {
  const last = latest.calls.at(-1);
  if (last && match.calls.every(({ number }) => number < last.number)) {
    playTune(last.tone);
    speak(
      `${last.player}. ${last.headline}. ${latest.sides.map(({ score }) => score).join(", ")}. ${last.doubt ?? ""}`,
    );
  } else if (latest.questions.length > match.questions.length) playTune("unsure");
}

/** How a match is being played. @param {MatchView} match */
function playOf({ id, status, is_recorded }) {
  const { current, is_taken, camera } = state;
  const [isCurrent, isOn] = [id === current, status === "playing" && !is_recorded];
  const isWatched = isCurrent && state.is_refereeing;
  const isByHand = isOn && isCurrent && !(isWatched && !camera?.trouble && !camera?.has_ended);
  return { current, is_taken, isCurrent, isOn, isWatched, isByHand, isPaused: isOn && isWatched && state.is_paused };
}

/** @param {MatchView} latest */
export function showScoreboard(latest) {
  const { heard } = state;
  if (latest.id !== match?.id) {
    selection.call = null;
    if (match && !isEditing()) closeDialog(); // its buttons would change the match that is gone
  } else if (!latest.is_recorded && latest !== match) soundNews(latest);
  if (match?.status === "playing" && latest.status !== "playing") scrollToTop(); // where the result stands
  if (heard && match && heard.time_s !== heardS) {
    playTune(heard.refusal ? "bad" : "plain");
    if (heard.refusal) toast(heard.refusal);
  }
  [match, heardS] = [latest, heard?.time_s];
  if (match.is_recorded && selection.call == null && match.calls.length) {
    selectCall(match.calls.find(({ doubt }) => doubt) ?? match.calls[0]);
  } else if (hasChanged(state.version, playOf(match))) draw(match, playOf(match));
}

addEventListener("keydown", (event) => {
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  if (!match || isModified || byId("scoreboard").hidden || dialog.open) return;
  const shortcut = document.querySelector(`#scoreboard [aria-keyshortcuts="${CSS.escape(event.key)}" i]`);
  if (event.key === "ArrowLeft") step(-1);
  else if (event.key === "ArrowRight") step(1);
  else if (!event.repeat && shortcut instanceof HTMLElement) shortcut.click();
});
