// The score on a transparent page, for a browser source in OBS.

/** @import { MatchView } from "./schema" */
import { follow, state } from "./api.js";
import { byId, changeDetector, fill, html, useColours } from "./dom.js";
import { dotted, t } from "./text.js";

const hasChanged = changeDetector();

/** @param {MatchView} match */
function whyStopped({ status }) {
  if (!state.isConnected) return t("status.stopped");
  if (status !== "playing") return t("status.over");
  if (state.is_paused) return t("status.paused");
  return state.is_refereeing && state.camera?.trouble && t("status.no_view");
}

/** @param {MatchView} match */
function draw(match) {
  const columns = match.panel.filter(({ weight, announces }) => weight === "now" && !announces.length);
  const headings = columns.map(({ heading }) => html("th", { scope: "col" }, heading));
  const sides = match.sides.map(({ name, score, facts }, side) =>
    html(
      "tr",
      { class: [`side-${side}`, (match.next_side === side || match.winners.includes(side)) && "active"] },
      html("th", {}, name, html("small", {}, dotted(...facts))),
      columns.map(({ cells }) => html("td", {}, cells[side].text)),
      html("td", {}, html("output", {}, score)),
    ),
  );
  const [call, stopped] = [match.calls.at(-1), whyStopped(match)];
  useColours(
    document.body,
    match.sides.map(({ colour }) => colour),
  );
  fill(
    byId("overlay"),
    stopped && html("p", { role: "status" }, stopped),
    html("table", {}, headings.length > 0 && html("tr", {}, html("th"), headings, html("th")), sides),
    html(
      "footer",
      {},
      call && html("span", { class: call.tone }, dotted(call.unit !== "round" && call.player, call.headline)),
      match.upcoming && html("span", {}, match.upcoming),
    ),
  );
}

follow(() => {
  const { match, version } = state;
  if (!hasChanged(version, match && whyStopped(match))) return;
  if (match) draw(match);
  else fill(byId("overlay"));
});
