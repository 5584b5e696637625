// Every table at a glance.

import { fill, html, link, whenChanged } from "./dom.js";
import { games, t } from "./language.js";
import { getJson, pause, screenAt } from "./referee.js";
import { isTouching } from "./taps.js";

const ASK_EVERY_MS = 1000;

function tile({ match, trouble }, place) {
  const side = (name, n) => html("p", { class: n === match.next_side && "up" }, html("span", {}, name), html("output", {}, match.scores[n]));
  const notes = [match?.is_paused && t("status.paused"), match?.to_check && t("page.to_check", { count: match.to_check }), match?.result ?? trouble];
  return link(
    screenAt(place + 1),
    html("small", {}, [t("tables.table", { number: place + 1 }), match ? games[match.game].title : t("tables.free")].join(" · ")),
    match?.sides.map(side),
    html("small", { class: "question" }, notes.filter(Boolean).join(" · ")),
  );
}

export async function showTables(sheet) {
  const list = html("div", { class: ["list", "tables"] });
  const draw = whenChanged(({ tables, has_room }) => fill(list, tables.map(tile), has_room && link(screenAt(tables.length + 1, "door"), t("tables.another"))));
  fill(sheet, html("h2", {}, t("page.tables")), list);
  while (list.isConnected && !sheet.hidden) {
    const found = await getJson("tables");
    if (found && !isTouching()) draw(found);
    await pause(ASK_EVERY_MS);
  }
}
