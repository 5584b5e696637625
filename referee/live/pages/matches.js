// The list of past matches.

import { showDialog } from "./dialog.js";
import { button, byId, html } from "./dom.js";
import { GAMES } from "./games/index.js";
import { language, t } from "./language.js";
import { get, order } from "./referee.js";

function row(match) {
  const when = new Date(match.started).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  const facts = [GAMES[match.game]?.title, when, match.file, match.status === "playing" && t("unfinished")];
  const label = [
    html("strong", {}, match.sides.map((side, place) => `${side} ${match.scores[place]}`).join(" – ")),
    html("small", {}, facts.filter(Boolean).join(" · ")),
  ];
  return button(label, async () => {
    if (!(await order("open", { id: match.id }))) return;
    byId("dialog").close();
    location.hash = "";
  });
}

export async function showMatches(isUnderWay) {
  const matches = (await (await get("matches"))?.json()) ?? [];
  showDialog(
    t("Matches"),
    isUnderWay && html("p", { class: "question" }, t("Opening another match pauses this one, on every screen.")),
    html("div", { class: "list" }, matches.length ? matches.map(row) : t("None yet.")),
  );
}
