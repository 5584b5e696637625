// The buttons with which the players have the last word.

import { choose, confirm, showDialog } from "./dialog.js";
import { button, form, html, toast } from "./dom.js";
import { day, isOwner, nameOf, t } from "./language.js";
import { askForVideo, showFiling } from "./filing.js";
import { draft, start } from "./lineup.js";
import { change, changeInTurn, say, sayOfNext, waitingCount } from "./orders.js";
import { address, order, annotation } from "./referee.js";
import { enterRound, mendBoard, photoButton } from "./rounds.js";

const shooter = (side) => annotation("shooter", { side });

function correct(match, call) {
  const sides = match.sides.map(({ name }, side) => ({ label: name, is_chosen: side === call.side, annotations: [shooter(side)] }));
  const groups = [
    ...match.shown.corrections,
    { title: t("page.who_shot"), choices: sides.length > 1 && call.unit !== "total" ? sides : [] },
    { title: t("page.no_shot_help"), choices: [{ label: t("page.no_shot"), annotations: [annotation("dismissed")] }] },
  ];
  const board = match.board && button(t("page.mend_board"), () => mendBoard(match, match.board.shown));
  choose(t("page.correct_this", { name: nameOf(match, call) }), groups, ({ annotations }) => say(match, call, ...annotations), board);
}

function addShot(match, call, isBefore = false) {
  const groups = match.sides.map(({ name, missed }, side) => ({ title: name, choices: missed.map((each) => ({ ...each, side })) }));
  const add = ({ side, annotations }) => change(match, "add", { beside: call?.number, is_before: isBefore, annotations: [shooter(side), ...annotations] });
  const [number, where] = [match.calls.indexOf(call) + 1, (before) => (before ? "page.add_before" : "page.add_after")];
  const otherwise = call && button(t(where(!isBefore), { number }), () => addShot(match, call, !isBefore), { class: "quiet" });
  choose(call ? t(where(isBefore), { number }) : t("page.add_shot"), groups, add, otherwise);
}

/** The shot that is being played may be called while the players choose. It keeps its number. */
function callFoul(match) {
  const lasts = match.sides.map((_, side) => match.calls.findLast((call) => call.side === side)).filter(Boolean);
  const earlier = (call) => ({ label: `${nameOf(match, call)}, ${call.player}: ${call.headline}`, number: call.number, is_strict: true });
  const now = { label: t("page.shot_now", { name: match.next_player }), number: match.next_number };
  const foul = ({ number, is_strict }) => change(match, "say", { number, is_strict, annotations: [annotation("foul")] });
  choose(t("page.which_foul"), [{ choices: [now, ...lasts.map(earlier)] }], foul);
}

function giveTurn(match) {
  const choices = match.sides.map(({ name }, side) => ({ label: name, side, is_chosen: side === match.next_side }));
  choose(t("page.whose_turn_is_it"), [{ choices }], ({ side }) => sayOfNext(match, shooter(side)));
}

function enterRun(match) {
  const enter = ({ points }) => change(match, "play", { annotations: [annotation("run", { points: points.valueAsNumber })] });
  const field = html("input", { type: "number", name: "points", min: 0, max: 9999, required: true, autofocus: true });
  const typed = form(enter, html("label", {}, t("page.run_points"), field), html("button", { class: "main" }, t("round.save")));
  showDialog(t("page.run_of", { name: match.next_player }), typed);
}

function showDownloads({ id, downloads }) {
  const link = (name) => {
    const onclick = () => name === "video" && toast(t("download.wait"));
    return html("a", { href: address(`matches/${id}/download/${name}`), download: "", onclick }, t(`download.${name}`));
  };
  showDialog(t("page.downloads"), html("div", { class: "list" }, downloads.toReversed().map(link)));
}

function playOn({ id }, { current, taken }) {
  const go = async () => (await order(`matches/${id}/play-on`, { current })) && (location.hash = "");
  return taken && id !== current ? confirm(t("lineup.under_way"), t("page.play_on"), go) : go();
}

/** The next player starts. */
function rematch({ game, setup }, play) {
  const players = [...setup.players.slice(1), setup.players[0]];
  const target = setup.rules.target && [...setup.rules.target.slice(1), ...setup.rules.target.slice(0, 1)];
  return start(play, { game, players, rules: { ...setup.rules, target }, by_hand: !play.isWatched });
}

function onward(match, play) {
  const toStandings = () => (location.hash = `competition=${match.competition}`);
  const [code, act] = match.competition ? ["competition.standings", toStandings] : ["page.rematch", () => rematch(match, play)];
  return button(t(code), act, { class: "main" });
}

function nextPlayers({ game }, { isWatched }) {
  draft.game = game;
  location.hash = isWatched ? "setup" : "hand";
}

export function handButtons(match) {
  const hint = match.panel.some(({ announces }) => announces.length) && !match.upcoming;
  if (match.board) return [photoButton(match), button(t("round.by_hand"), () => enterRound(match))];
  const waiting = html("b");
  const showWaiting = () => (waiting.textContent = waitingCount() > 1 ? ` +${waitingCount()}` : "");
  const play = (annotations) => (changeInTurn(match, "play", { annotations }), showWaiting());
  return [
    html("p", {}, t(hint ? "page.tap_figure" : "page.how_did_it_go", { name: match.next_player }), waiting),
    match.by_hand.map(({ label, annotations }) => button(label, () => play(annotations), { "data-repeats": label })),
    match.takes_runs && button(t("page.run"), () => enterRun(match)),
  ];
}

/** They stay in reach on a phone. */
export function mainActions(match, play, call) {
  const labelled = (path, label, effect, key) =>
    button([label, effect && html("small", {}, effect)], () => change(match, path), { disabled: !effect, "aria-keyshortcuts": key });
  const isCounting = play.isOn && play.isWatched && !play.isPaused;
  return [
    button(t("page.correct"), () => correct(match, call), { disabled: !call, "aria-keyshortcuts": "c" }),
    labelled("undo", t("page.undo"), match.undo, "u"),
    match.redo && labelled("redo", t("page.redo"), match.redo, "y"),
    isCounting && button(t("page.pause"), () => order(`matches/${match.id}/pause`), { "aria-keyshortcuts": "p" }),
    (play.isPaused || (play.isOn && !play.isCurrent)) &&
      button(t("page.play_on"), () => playOn(match, play), { class: "main", "aria-keyshortcuts": "p" }),
    play.isCurrent && !play.isOn && !match.recorded && onward(match, play),
  ];
}

export function moreActions(match, play, call) {
  const { warnings, foul_ahead } = match;
  const isOn = play.isOn && play.isCurrent;
  const foul = foul_ahead ? t("page.foul_ahead", { name: match.next_player }) : t("call.foul");
  const showWarnings = () => showDialog(t("page.warnings"), warnings.map((text) => html("p", {}, text)));
  return [
    play.isCurrent && !play.isOn && !match.recorded && button(t("page.next_players"), () => nextPlayers(match, play)),
    isOn && play.isWatched && button(foul, () => callFoul(match), { "aria-pressed": foul_ahead || null, "aria-keyshortcuts": "f" }),
    isOn && match.sides.length > 1 && button(t("page.whose_turn"), () => giveTurn(match), { "aria-keyshortcuts": "t" }),
    (match.by_camera || match.recorded || !match.board) && button(t("page.add_shot"), () => addShot(match, call), { "aria-keyshortcuts": "a" }),
    button(t("page.downloads"), () => showDownloads(match)),
    isOwner && !isOn && button(`${day(match.played)}${match.counts ? "" : ` · ${t("filing.does_not_count")}`}`, () => showFiling(match)),
    isOwner && match.lost_video && button(t("filing.find_video"), () => askForVideo(match), { class: "warned" }),
    warnings.length > 0 && button(`${t("page.warnings")} (${warnings.length})`, showWarnings, { class: "warned" }),
  ];
}
