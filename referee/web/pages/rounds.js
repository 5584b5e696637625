// Putting a crokinole round right, and entering a whole one: from a photo, on the diagram, or by its totals.

import { BoardEditor } from "./board.js";
import { closeDialog, showDialog } from "./dialog.js";
import { button, form, html } from "./dom.js";
import { t } from "./language.js";
import { change, say } from "./orders.js";
import { send, annotation } from "./referee.js";

function totalsForm(match, points, enter) {
  const field = ({ name }, side) =>
    html("label", {}, name, html("input", { type: "number", name: `side${side}`, min: 0, step: 5, required: true, value: points?.[side] }));
  const typed = form(
    ({ side0, side1 }) => enter(annotation("round_points", { points: [side0, side1].map(({ value }) => Number(value)) })),
    match.sides.map(field),
    html("button", {}, t("round.use_totals")),
  );
  return html("details", {}, html("summary", {}, t("round.type_totals")), typed);
}

function showEditor(title, editor, enter, ...more) {
  editor.element.append(...more.filter(Boolean));
  showDialog(title, editor.element, button(t("round.save"), () => enter(annotation("board_set", editor.result)), { class: "main" }));
}

/** For a round from a photo, with the lists that it has by side. */
function swapButton(editor, ...bySide) {
  const swap = () => {
    for (const pair of bySide) pair.reverse();
    editor.swapSides();
  };
  return button(t("round.swap"), swap);
}

/** As it lay after one shot. */
export function mendBoard(match, board) {
  const [editor, whole] = [new BoardEditor(match, board), structuredClone(board.whole)];
  const enter = (said) => say(match, board, said, annotation("confirmed"), ...(whole ? [whole] : []));
  const isPhoto = whole?.fields.colours.some(Boolean);
  const swapping = isPhoto && swapButton(editor, whole.fields.colours, whole.fields.looks, editor.fills);
  showEditor(t("sheet.round", { number: board.round }), editor, enter, swapping, totalsForm(match, board.points, enter));
}

const roundTitle = (match) => t("sheet.round", { number: match.panel.filter((row) => row.round_index != null).length + 1 });

export function enterRound(match) {
  const enter = (said) => change(match, "play", { annotations: [annotation("whole_round"), said] });
  showEditor(roundTitle(match), new BoardEditor(match, match.board.now), enter, totalsForm(match, null, enter));
}

async function readPhoto(match, file) {
  showDialog(roundTitle(match), html("p", {}, t("round.reading")), html("progress"));
  const photo = await send(`photo/${match.id}`, { method: "PUT", body: file }, { name: file.name });
  if (!photo) return closeDialog();
  const editor = new BoardEditor(match, photo);
  const enter = (said) => change(match, "play", { annotations: [annotation("whole_round", { colours: photo.colours, looks: photo.looks }), said] });
  const [swapping, isFirst] = [swapButton(editor, photo.colours, photo.looks, editor.fills), !photo.are_sides_known];
  const warnings = [...photo.warnings, ...(isFirst ? [t("round.check_colours")] : [])];
  editor.controls.before(html("div", { class: "warnings" }, warnings.map((text) => html("p", { class: "question" }, text)), isFirst && swapping));
  showEditor(roundTitle(match), editor, enter, !isFirst && swapping);
}

/** A file field opens the phone's own camera app, which needs no HTTPS. */
export function photoButton(match) {
  const take = ({ target }) => (target.files[0] && readPhoto(match, target.files[0]), (target.value = ""));
  return html("label", { class: ["button", "main"] }, t("round.photo"), html("input", { type: "file", accept: "image/*", capture: "environment", onchange: take }));
}
