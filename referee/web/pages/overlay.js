// The score on a transparent page, for a browser source in OBS.

import { useColours } from "./colours.js";
import { byId, fill, html, whenChanged } from "./dom.js";
import { t } from "./language.js";
import { follow } from "./referee.js";

const show = whenChanged((match, halt) => {
  const rows = match.panel.filter(({ weight, announces }) => weight === "now" && !announces.length);
  const side = ({ name, score, facts }, place) =>
    html(
      "tr",
      { class: [`side-${place}`, (match.next_side === place || match.winners.includes(place)) && "active"] },
      html("th", {}, name, html("small", {}, facts.join(" · "))),
      rows.map(({ cells }) => html("td", {}, cells[place].text)),
      html("td", {}, html("output", {}, score)),
    );
  const call = match.calls.at(-1);
  const headings = rows.length > 0 && html("tr", {}, html("th"), rows.map(({ heading }) => html("th", { scope: "col" }, heading)), html("th"));
  const last = call && html("span", { class: call.tone }, `${call.player} · ${call.headline}`);
  useColours(document.body, match.sides.map(({ colour }) => colour));
  fill(byId("overlay"), halt && html("p", { role: "status" }, halt), html("table", {}, headings, match.sides.map(side)), html("footer", {}, last, match.upcoming && html("span", {}, match.upcoming)));
});

function halt({ match, connected, paused }) {
  if (!connected) return t("status.stopped");
  return match.status === "playing" ? paused && t("status.paused") : t("status.over");
}

follow((state) => state.match && show(state.match, halt(state)));
