// The scores, the game's own panel, and the row of shots. It shows the last shot unless another is chosen.

import { handButtons, mainActions, moreActions } from "./actions.js";
import { useColours } from "./colours.js";
import { button, byId, fill, html, toast, whenChanged } from "./dom.js";
import { clock, nameOf, t } from "./language.js";
import { changeInTurn, sayOfNext } from "./orders.js";
import { panel } from "./panel.js";
import { showQuestion } from "./question.js";
import { refresh, wanted } from "./referee.js";
import { mendBoard } from "./rounds.js";
import { showShot } from "./shot.js";
import { play, speak } from "./sound.js";

const MARKS = { good: "✓", bad: "✕", unsure: "?", plain: "·" };
const LONG_NAME = 14;
let match, heardS;

const shownCall = () => match.calls.find(({ number }) => number === match.shown?.number);

function choose(call) {
  if (!call) return;
  wanted.call = !match.recorded && call === match.calls.at(-1) ? null : call.number;
  refresh();
}

const wantedCall = () => match.calls.find(({ number }) => number === wanted.call) ?? shownCall();
const step = (by) => choose(match.calls[match.calls.indexOf(wantedCall()) + by]);

function nextFlagged() {
  const flagged = match.calls.filter(({ flag }) => flag);
  choose(flagged.find((call) => call.start_s > shownCall().start_s) ?? flagged[0]);
}

function side({ name, score, facts }, place) {
  const isUp = !match.recorded && match.next_side === place;
  const turn = match.next_player === name ? t("page.to_play") : t("page.partner_to_play", { name: match.next_player });
  const badge = match.winners.includes(place) ? t(match.sides.length > 1 ? `page.${match.status}` : "page.finished") : isUp && turn;
  return html(
    "div",
    { class: ["side", `side-${place}`, badge && "active"] },
    html("h2", { class: name.length > LONG_NAME && "long" }, name),
    html("p", {}, badge && html("b", {}, badge), facts.map((fact) => html("span", {}, fact))),
    html("output", {}, score),
  );
}

function chip(call, place) {
  return button([html("small", {}, place + 1), MARKS[call.tone]], () => choose(call), {
    class: [`side-${call.side}`, call.tone],
    "aria-label": `${nameOf(match, call)}, ${call.player}, ${clock(call.start_s)}`,
    "aria-current": call === shownCall(),
  });
}

function drawShots() {
  const flagged = match.calls.filter(({ flag }) => flag).length;
  const chips = html("div", { class: "chips" }, match.calls.map(chip));
  fill(
    byId("shots"),
    match.recorded && button("‹", () => step(-1), { "aria-label": t("page.previous_shot") }),
    match.recorded && button("›", () => step(1), { "aria-label": t("page.next_shot") }),
    chips,
    !match.recorded && wanted.call != null && button(t("page.latest"), () => choose(match.calls.at(-1))),
    flagged > 0 && button(t("page.to_check", { count: flagged }), nextFlagged, { class: "unsure" }),
  );
  chips.scrollLeft = (chips.querySelector("[aria-current=true]")?.offsetLeft ?? 0) - chips.clientWidth / 2;
}

/** The next tap is for the next shot, however long the referee takes to answer this one. */
async function announceInReview(annotations) {
  const call = wantedCall();
  step(1);
  if (!(await changeInTurn(match, "say", { number: call.number, annotations })) && call.start_s < wantedCall().start_s) choose(call);
}

const draw = whenChanged((_version, play) => {
  const [shown, call] = [match, shownCall()];
  const announce = (annotations) => (shown.recorded ? announceInReview(annotations) : sayOfNext(shown, ...annotations));
  byId("scoreboard").className = [match.board && "round", match.recorded && "recorded", play.isPaused && "paused"].filter(Boolean).join(" ");
  useColours(document.body, match.sides.map(({ colour }) => colour));
  fill(byId("scores"), match.sides.map(side));
  fill(byId("standing"), panel(match, call, { announce, openRound: (index) => mendBoard(shown, shown.board.rounds[index]) }));
  fill(byId("by-hand"), play.isByHand && handButtons(match));
  fill(byId("actions"), mainActions(match, play, call));
  fill(byId("more"), moreActions(match, play, call));
  drawShots();
  showQuestion(match);
  showShot(match, call, play);
});

function tellNews(latest) {
  const last = latest.calls.at(-1);
  if (last && last.number > Math.max(-1, ...match.calls.map(({ number }) => number))) {
    play({ plain: "heard" }[last.tone] ?? last.tone);
    speak(`${last.player}. ${last.headline}. ${latest.sides.map(({ score }) => score).join(", ")}. ${last.flag ?? ""}`);
  } else if (latest.questions.length > match.questions.length) play("unsure");
}

export function showScoreboard({ match: latest, version, current, refereeing, taken, paused, camera, heard }) {
  if (latest.id === match?.id && !latest.recorded && latest !== match) tellNews(latest);
  if (latest.id !== match?.id) wanted.call = null;
  if (heard && match && heard[0] !== heardS) {
    play(heard[1] ? "bad" : "heard");
    if (heard[1]) toast(heard[1]);
  }
  [match, heardS] = [latest, heard?.[0]];
  if (match.recorded && wanted.call == null && match.calls.length) return choose(match.calls.find(({ flag }) => flag) ?? match.calls[0]);
  const [isCurrent, isOn] = [match.id === current, match.status === "playing" && !match.recorded];
  const isWatched = isCurrent && refereeing;
  const isByHand = isOn && isCurrent && !(isWatched && !camera.trouble && !camera.ended);
  draw(version, { current, taken, isCurrent, isOn, isWatched, isByHand, isPaused: isOn && isWatched && paused });
}

addEventListener("keydown", (event) => {
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  if (!match || isModified || byId("scoreboard").hidden || byId("dialog").open) return;
  if (event.key === "ArrowLeft") step(-1);
  else if (event.key === "ArrowRight") step(1);
  else if (!event.repeat) document.querySelector(`#scoreboard [aria-keyshortcuts="${CSS.escape(event.key)}" i]`)?.click();
});
