// The club's own page, with its backup, and the page that shows every table.

/** @import { RestoredView, TableView } from "./schema" */
import { address, get, keepDrawn, post, putFile } from "./api.js";
import { games, isOwner } from "./config.js";
import { choose } from "./dialog.js";
import { addressAt, button, buttonRow, fileInput, fill, html, link } from "./dom.js";
import { dotted, t } from "./text.js";

/** @param {RestoredView} restored */
const restoredLines = ({ text, set_aside }) => [
  html("p", {}, text),
  set_aside.map((id) => link(`#match=${id}`, `${t("backup.set_aside")} (#${id})`)),
];

/** @param {HTMLElement} screen */
export function showClub(screen) {
  const [working, outcome] = [html("progress", { hidden: true }), html("div", { class: "list", role: "status" })];
  const restore = fileInput({ accept: ".zip" }, async (file) => {
    working.hidden = false;
    const restored = await putFile("/page/backup", { body: file });
    working.hidden = true;
    fill(outcome, restored && restoredLines(restored));
  });
  const pages = { players: t("page.players"), competitions: t("page.competitions"), paper: t("start.paper") };
  const links = Object.entries(pages).map(([name, title]) => link(`#${name}`, html("strong", {}, title)));
  fill(
    screen,
    html("h2", {}, t("page.club")),
    html("div", { class: ["list", "choices"] }, links),
    html("h3", {}, t("backup.title")),
    html("small", {}, t("backup.help")),
    buttonRow(
      html("a", { class: "button", href: address("/page/backup"), download: "" }, t("backup.save")),
      html("label", { class: "button" }, t("backup.restore"), restore),
    ),
    working,
    outcome,
  );
}

/** @param {TableView} table */
function closeButton({ number, match }) {
  const label = t("tables.close", { number });
  const close = () => post("/page/tables/close", { table: number, body: { current: match?.id ?? null } });
  return button(label, () => choose(t("tables.close_help"), [[label, close]]), { class: "quiet" });
}

/** @param {TableView} table */
function tableTile(table) {
  const { number, match, trouble } = table;
  const notes = dotted(
    match?.is_paused && t("status.paused"),
    match?.to_check && t("page.to_check", { count: match.to_check }),
    match?.result ?? trouble,
  );
  const tile = link(
    addressAt(number),
    html("small", {}, dotted(t("tables.table", { number }), match ? games[match.game].title : t("tables.free"))),
    match?.sides.map((name, side) =>
      html(
        "p",
        { class: side === match.next_side && "up" },
        html("span", {}, name),
        html("output", {}, match.scores[side]),
      ),
    ),
    html("small", { class: "question" }, notes),
  );
  return html("div", {}, tile, isOwner && (number > 1 || match) && closeButton(table));
}

/** @param {HTMLElement} screen */
export function showTables(screen) {
  const tiles = html("div", { class: ["list", "tables"] });
  fill(screen, html("h2", {}, t("page.tables")), tiles);
  keepDrawn(
    tiles,
    () => get("/page/tables"),
    (view) =>
      fill(
        tiles,
        view?.tables.map(tableTile),
        view?.spare ? link(addressAt(view.spare, "start"), t("tables.another")) : null,
      ),
  );
}
