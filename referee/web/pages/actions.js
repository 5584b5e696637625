// The buttons with which the players have the last word.

import { choose, confirm, showDialog } from "./dialog.js";
import { button, html, toast } from "./dom.js";
import { t } from "./language.js";
import { draft, start } from "./lineup.js";
import { change, say } from "./orders.js";
import { address, order, word } from "./referee.js";
import { enterRound, mendBoard, photoButton } from "./rounds.js";

const shooter = (side) => word("shooter", { side });

function correct(match, call) {
  const sides = match.sides.map(({ name }, side) => ({ label: name, is_chosen: side === call.side, words: [shooter(side)] }));
  const groups = [
    ...match.shown.corrections,
    { title: t("page.who_shot"), choices: sides.length > 1 ? sides : [] },
    { title: t("page.no_shot_help"), choices: [{ label: t("page.no_shot"), words: [word("dismissed")] }] },
  ];
  const board = match.board && button(t("page.mend_board"), () => mendBoard(match, match.board.shown));
  choose(t("page.correct_shot", { number: match.calls.indexOf(call) + 1 }), groups, ({ words }) => say(match, call, ...words), board);
}

function addShot(match, after) {
  const groups = match.sides.map(({ name, missed }, side) => ({ title: name, choices: missed.map((each) => ({ ...each, side })) }));
  const add = ({ side, words }) => change(match, "add", { after: after?.number, words: [shooter(side), ...words] });
  choose(after ? t("page.add_after", { number: match.calls.indexOf(after) + 1 }) : t("page.add_shot"), groups, add);
}

function callFoul(match) {
  const lasts = match.sides.map(({ name }, side) => ({
    label: t("page.last_shot_of", { name }),
    call: match.calls.findLast((call) => call.side === side),
  }));
  const choices = [...lasts.filter(({ call }) => call), { label: t("page.the_next_shot") }];
  choose(t("page.which_foul"), [{ choices }], ({ call }) => say(match, call, word("foul")));
}

function giveTurn(match) {
  const choices = match.sides.map(({ name }, side) => ({ label: name, side, is_chosen: side === match.next_side }));
  choose(t("page.whose_turn_is_it"), [{ choices }], ({ side }) => say(match, null, shooter(side)));
}

function showDownloads({ id, downloads }) {
  const link = (name) => {
    const onclick = () => name === "video" && toast(t("download.wait"));
    return html("a", { href: address(`matches/${id}/download/${name}`), download: "", onclick }, t(`download.${name}`));
  };
  showDialog(t("page.downloads"), html("div", { class: "list" }, downloads.toReversed().map(link)));
}

function playOn({ id }, { current, counting }) {
  const go = async () => (await order(`matches/${id}/play-on`, { current })) && (location.hash = "");
  return counting ? confirm(t("lineup.under_way"), t("page.play_on"), go) : go();
}

/** The next player starts. */
function rematch({ game, setup }, play) {
  const players = [...setup.players.slice(1), setup.players[0]];
  const target = [...setup.target.slice(1), ...setup.target.slice(0, 1)];
  return start(play, { game, players, rules: { ...setup, target }, by_hand: !play.isWatched });
}

function nextPlayers({ game }, { isWatched }) {
  draft.game = game;
  location.hash = isWatched ? "setup" : "hand";
}

export function handButtons(match) {
  const hint = match.panel.some(({ announces }) => announces.length) && !match.upcoming;
  if (match.board) return [photoButton(match), button(t("round.by_hand"), () => enterRound(match))];
  return [
    html("p", {}, hint ? t("page.tap_figure", { name: match.next_player }) : t("page.how_did_it_go", { name: match.next_player })),
    match.by_hand.map(({ label, words }) => button(label, () => change(match, "play", { words }))),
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
    play.isCurrent && !play.isOn && !match.recorded && button(t("page.rematch"), () => rematch(match, play), { class: "main" }),
  ];
}

export function moreActions(match, play, call) {
  const { warnings, foul_ahead } = match;
  const isOn = play.isOn && play.isCurrent;
  const foul = foul_ahead ? t("page.foul_ahead") : t("call.foul");
  const showWarnings = () => showDialog(t("page.warnings"), warnings.map((text) => html("p", {}, text)));
  return [
    play.isCurrent && !play.isOn && !match.recorded && button(t("page.next_players"), () => nextPlayers(match, play)),
    isOn && play.isWatched && button(foul, () => callFoul(match), { "aria-pressed": foul_ahead || null, "aria-keyshortcuts": "f" }),
    isOn && match.sides.length > 1 && button(t("page.whose_turn"), () => giveTurn(match), { "aria-keyshortcuts": "t" }),
    (match.by_camera || match.recorded || !match.board) && button(t("page.add_shot"), () => addShot(match, call), { "aria-keyshortcuts": "a" }),
    button(t("page.downloads"), () => showDownloads(match)),
    warnings.length > 0 && button(`${t("page.warnings")} (${warnings.length})`, showWarnings, { class: "warned" }),
  ];
}
