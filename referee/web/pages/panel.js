// The table under the scores. A row's heading may be a button: it announces a figure, or opens a past round.

import { button, html } from "./dom.js";
import { t } from "./language.js";

function cell({ text, pips, note }, side) {
  const dots = pips && Array.from({ length: pips[1] }, (_, n) => html("i", { class: n < pips[0] && "made" }));
  const attributes = { class: `side-${side}`, "aria-label": pips?.[0] };
  return html("td", attributes, text, note && html("b", {}, note), dots && html("span", {}, dots));
}

/** In a recording, an announcement is about `call`. Live, it is about the next shot. */
export function panel(match, call, { announce, openRound }) {
  const isCard = match.panel.some(({ announces }) => announces.length);
  const heading = ({ heading, announces, is_open, round_index }, place) => {
    if (round_index != null) return button(`${heading} ✎`, () => openRound(round_index));
    if (!announces.length) return heading;
    return button([html("kbd", {}, place + 1), heading], () => announce(announces), {
      disabled: match.recorded ? !call : !is_open,
      "aria-pressed": heading === (match.recorded ? call?.intent : match.upcoming),
      "aria-keyshortcuts": place + 1,
      "data-repeats": match.recorded && heading,
    });
  };
  const row = (each, place) => html("tr", { class: each.weight }, html("th", { scope: "row" }, heading(each, place)), each.cells.map(cell));
  const names = match.sides.map(({ name }, side) => html("th", { class: `side-${side}`, scope: "col" }, name));
  const prompt = isCard && (match.recorded ? t("page.announced") : t("page.announce"));
  return html("table", { class: isCard ? "cards" : "figures" }, html("tr", {}, html("th", {}, prompt), names), match.panel.map(row));
}
