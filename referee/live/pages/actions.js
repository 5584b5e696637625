// The buttons with which the players have the last word.

import { choose, showDialog } from "./dialog.js";
import { button, html } from "./dom.js";
import { GAMES } from "./games/index.js";
import { capitalised, clock, t, translated } from "./language.js";
import { order, say, word } from "./referee.js";

const shooter = (side) => word("shooter", { side });

export function correct(match, call, drawing) {
  const sides = match.sides.map((label, side) => ({ label, chosen: side === call.side, words: [shooter(side)] }));
  const groups = [
    ...GAMES[match.game].corrections(match, call, drawing),
    { title: t("Who shot"), choices: sides },
    {
      title: t("Warm-up, or pieces moved by hand"),
      choices: [{ label: t("That was no shot"), words: [word("dismissed")] }],
    },
  ];
  choose(t("Correct shot {}", match.calls.indexOf(call) + 1), groups, ({ words }) => say(call, ...words));
}

function addShot(match, after) {
  const groups = match.sides.map((title, side) => ({
    title,
    choices: GAMES[match.game].missedShots(match, side).map((choice) => ({ ...choice, side })),
  }));
  const add = ({ side, words }) => order("add", { after: after?.number, words: [shooter(side), ...words] });
  choose(after ? t("Add a shot after this one") : t("Add a missed shot"), groups, add);
}

function callFoul(match) {
  const lasts = match.sides.map((name, side) => ({
    label: t("The last shot of {}", name),
    call: match.calls.findLast((call) => call.side === side),
  }));
  const choices = [...lasts.filter(({ call }) => call), { label: t("The next shot") }];
  choose(t("Which shot is a foul?"), [{ choices }], ({ call }) => say(call, word("foul")));
}

function giveTurn(match) {
  const choices = match.sides.map((label, side) => ({ label, side, chosen: side === match.next_side }));
  choose(t("Whose turn is it?"), [{ choices }], ({ side }) => say(null, shooter(side)));
}

function showWarnings(notices) {
  const line = ({ time_s, text }) =>
    html("p", {}, time_s != null && `${clock(time_s)} `, capitalised(translated(text)));
  showDialog(t("Warnings"), notices.map(line));
}

/** The next player starts. */
function rematch({ setup }) {
  return order("start", { ...setup, players: [...setup.players.slice(1), setup.players[0]] });
}

export function actions(match, { refereeing, paused, foul_ahead }, call) {
  const isOn = match.status === "playing" && !match.recorded;
  const isOver = match.status !== "playing" && refereeing;
  const isLatest = !match.recorded && call === match.calls.at(-1);
  const pause = () => order("pause", { paused: !paused });
  return [
    isOver && button(t("Rematch"), () => rematch(match), { class: "main" }),
    isOver && button(t("Next players"), () => (location.hash = "setup")),
    button(t("Undo"), () => order("undo"), { disabled: !match.can_undo, "aria-keyshortcuts": "u" }),
    isOn && !foul_ahead && button(t("Foul"), () => callFoul(match), { "aria-keyshortcuts": "f" }),
    isOn && foul_ahead && button(t("Next shot is a foul"), () => callFoul(match), { "aria-pressed": true }),
    isOn && button(t("Whose turn"), () => giveTurn(match), { "aria-keyshortcuts": "t" }),
    button(t("Add a shot"), () => addShot(match, isLatest ? undefined : call), { "aria-keyshortcuts": "a" }),
    isOn &&
      refereeing &&
      button(paused ? t("Play on") : t("Pause"), pause, { class: paused && "main", "aria-keyshortcuts": "p" }),
    match.notices.length > 0 && button(`${t("Warnings")} (${match.notices.length})`, () => showWarnings(match.notices)),
  ];
}
