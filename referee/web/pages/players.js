// Each player's record over all stored matches, by game.

import { fill, html } from "./dom.js";
import { games, t } from "./language.js";
import { get } from "./referee.js";

function card({ player, game, rows }) {
  const row = ([label, figure]) => html("tr", {}, html("th", { scope: "row" }, label), html("td", {}, figure));
  return html("article", {}, html("h3", {}, player, " ", html("small", {}, games[game]?.title)), html("table", {}, rows.map(row)));
}

export async function showPlayers(sheet) {
  const cards = html("div", { class: "records" });
  fill(sheet, html("h2", {}, t("page.players")), cards);
  const records = (await (await get("players"))?.json()) ?? [];
  fill(cards, records.length ? records.map(card) : t("matches.none"));
}
