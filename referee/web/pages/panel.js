// The table under the scores. A row's heading may be a button: it announces a figure, or opens a past round.

/** @import { AnnotationData, CallView, CellView, MatchView, RowView } from "./schema" */
import { config } from "./config.js";
import { button, html } from "./dom.js";
import { correctBoard } from "./rounds.js";
import { t } from "./text.js";

/** @param {CellView} cell @param {number} side */
function cell({ text, pips, note }, side) {
  const dots = pips && Array.from({ length: pips[1] }, (_, index) => html("i", { class: index < pips[0] && "made" }));
  const attributes = { class: `side-${side}`, "aria-label": pips?.[0] };
  return html("td", attributes, text, note && html("b", {}, note), dots && html("span", {}, dots));
}

/**
 * In a recording, an announcement is about `call`. Live, it is about the next shot.
 * @param {MatchView} match @param {CallView | undefined} call @param {(figure: AnnotationData[]) => unknown} announce
 */
export function panel(match, call, announce) {
  /** @param {RowView} row @param {number} key */
  function rowHeading({ heading, announces, is_open, round_index }, key) {
    if (round_index != null) return button(`${heading} ✎`, () => correctBoard(match, match.board?.rounds[round_index]));
    if (!announces.length) return heading;
    return button([html("kbd", {}, key), heading], () => announce(announces), {
      disabled: match.is_recorded ? !call : !is_open,
      "aria-pressed": heading === (match.is_recorded ? call?.intent : match.upcoming),
      "aria-keyshortcuts": key,
      "data-repeats": match.is_recorded && heading,
    });
  }

  const rows = match.panel.map((row, index) =>
    html("tr", { class: row.weight }, html("th", { scope: "row" }, rowHeading(row, index + 1)), row.cells.map(cell)),
  );
  const names = match.sides.map(({ name }, side) => html("th", { class: `side-${side}`, scope: "col" }, name));
  const isCard = match.panel.some(({ announces }) => announces.length);
  const how = config.listens && match.by_camera ? t("page.say_or_tap") : t("page.announce");
  const prompt = isCard && (match.is_recorded ? t("page.announced") : how);
  return html("table", { class: isCard ? "cards" : "figures" }, html("tr", {}, html("th", {}, prompt), names), rows);
}
