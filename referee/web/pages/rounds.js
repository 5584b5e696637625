// Correcting a crokinole round, and entering a whole one: from a photo, on the diagram, or by its totals.

/** @import { AnnotationData, BoardView, DiscColours, MatchView, RoundView } from "./schema" */
/** @import { Attributes } from "./types" */
/** @typedef {(...round: AnnotationData[]) => unknown} Enter */
import { putFile } from "./api.js";
import { BoardEditor, TWENTY } from "./board-editor.js";
import { annotate, annotation, playByHand } from "./changes.js";
import { closeDialog, dialog, showDialog } from "./dialog.js";
import { button, field, fileInput, form, html, notice, submitButton, toast } from "./dom.js";
import { t } from "./text.js";

/**
 * The totals take the editor's place, so that there is no doubt about what is saved.
 * @param {string} title @param {BoardEditor} editor @param {Enter} enter @param {number[]} points @param {Node[]} more
 */
function showTotals(title, editor, enter, points = [], ...more) {
  const [{ sides }, board] = [editor.match, editor.opened];
  /** @param {Record<string, string>} fields */
  function save(fields) {
    const [points, twenties] = ["side", "twenties"].map((name) => sides.map((_, side) => Number(fields[name + side])));
    if (points.some((total, side) => total < TWENTY * twenties[side])) return toast(t("round.too_many_twenties"));
    const counted = `${twenties}` === `${board.twenties}` ? [] : [annotation("board_set", { ...board, twenties })];
    enter(...counted, annotation("round_points", { points }));
  }
  const number = { type: "number", min: 0 };
  const totals = form(
    save,
    sides.map(({ name }, side) =>
      field(name, { ...number, name: `side${side}`, step: 5, required: true, value: points[side] }),
    ),
    sides.map(({ name }, side) =>
      field(t("round.twenties_of", { name }), { ...number, name: `twenties${side}`, value: editor.twenties(side) }),
    ),
    submitButton(t("round.save")),
  );
  showDialog(title, html("div", { class: "typed" }, totals), ...more);
}

/** @param {string} title @param {BoardEditor} editor @param {Enter} enter */
function totalsButton(title, editor, enter) {
  function show() {
    const points = editor.match.sides.map((_, side) => editor.points(side));
    showTotals(title, editor, enter, points.some(Boolean) ? points : []);
  }
  return button(t("round.type_totals"), show, { class: "quiet" });
}

/** @param {string} title @param {BoardEditor} editor @param {Enter} enter @param {(Node | null)[]} more */
function showEditor(title, editor, enter, ...more) {
  editor.element.append(...more.filter((each) => each !== null));
  const save = button(t("round.save"), () => enter(annotation("board_set", editor.result)), { class: "main" });
  showDialog(title, editor.element, save);
}

/**
 * The board, or the totals if those were typed.
 * @param {string} title @param {BoardEditor} editor @param {Enter} enter @param {number[]} points @param {Node | null} more
 */
function showRound(title, editor, enter, points, more = null) {
  const showBoard = () => showEditor(title, editor, enter, more, totalsButton(title, editor, enter));
  if (points.every((total, side) => total === editor.points(side))) showBoard();
  else showTotals(title, editor, enter, points, button(t("page.correct_board"), showBoard, { class: "quiet" }));
}

/** Colours that the players overruled must not be learnt. @param {BoardEditor} editor @param {DiscColours} seen */
const wholeRound = (editor, seen) =>
  annotation("whole_round", { ...(editor.followsColours && seen), in_hole: editor.sideInHole });

/** For a round from a photo. @param {BoardEditor} editor @param {DiscColours} seen */
const swapButton = (editor, { colours, looks }) =>
  button(t("round.swap"), () => {
    colours.reverse();
    looks.reverse();
    editor.swapSides();
  });

/** @param {MatchView} match @param {RoundView | null} [round] as it lay after one shot */
export function correctBoard(match, round) {
  if (!(match.board && round)) return;
  const [editor, whole] = [new BoardEditor(match, match.board, round), structuredClone(round.whole_round)];
  /** A whole round is not confirmed, or a swap of an earlier round's colours would pass it by. @type {Enter} */
  const enter = (...said) =>
    annotate(match, round.call_number, [...said, whole ? wholeRound(editor, whole) : annotation("confirmed")]);
  const swap = whole?.colours.some(Boolean) ? swapButton(editor, whole) : null;
  showRound(t("sheet.round", { number: round.round_number }), editor, enter, round.points, swap);
}

/** For the shot that is shown. @param {MatchView} match @param {Attributes} [attributes] */
export const correctBoardButton = (match, attributes) =>
  match.board && button(t("page.correct_board"), () => correctBoard(match, match.board?.shown), attributes);

/** @param {MatchView} match */
const roundTitle = ({ panel }) =>
  t("sheet.round", { number: panel.filter((row) => row.round_index != null).length + 1 });

/** @param {MatchView} match @param {BoardView} board */
export function enterRoundButton(match, board) {
  /** @type {Enter} */
  const enter = (...said) => playByHand(match, [annotation("whole_round"), ...said]);
  const show = () => showRound(roundTitle(match), new BoardEditor(match, board, board.now), enter, board.points);
  return button(t("round.by_hand"), show);
}

/** @param {MatchView} match @param {BoardView} board @param {File} file */
async function readPhoto(match, board, file) {
  const working = html("progress");
  showDialog(roundTitle(match), html("p", {}, t("round.reading")), working);
  const photo = await putFile("/page/matches/{match_id}/photo", { match_id: match.id, name: file.name, body: file });
  if (!(dialog.open && working.isConnected)) return; // the players have gone on without it
  if (!photo) return closeDialog();
  const editor = new BoardEditor(match, board, photo);
  /** @type {Enter} */
  const enter = (said) => playByHand(match, [wholeRound(editor, photo.whole_round), said]);
  const swap = swapButton(editor, photo.whole_round);
  const colourCheck = !photo.are_sides_known && [notice(t("round.check_colours")), swap];
  editor.controls.before(html("div", { class: "warnings" }, photo.warnings.map(notice), colourCheck));
  showEditor(roundTitle(match), editor, enter, colourCheck ? null : swap);
}

/** A file field opens the phone's own camera app, which needs no HTTPS. @param {MatchView} match @param {BoardView} board */
export function photoButton(match, board) {
  const input = fileInput({ accept: "image/*", capture: "environment" }, (file) => readPhoto(match, board, file));
  return html("label", { class: ["button", "main"] }, t("round.photo"), input);
}
