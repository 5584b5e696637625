// Each player's record, by game.

import { closeDialog, showDialog } from "./dialog.js";
import { button, field, fill, form, html, svg } from "./dom.js";
import { day, games, language, t } from "./language.js";
import { knownNames, namePicker } from "./names.js";
import { getJson, order } from "./referee.js";

const [WIDTH, HEIGHT, MARGIN] = [300, 80, 8];
const dates = { first: null, last: null };

/** One dot for each match, in order. */
function plot({ form: matches, has_average }) {
  const top = Math.max(...matches.map(([, value]) => value)) || 1;
  const across = (n) => MARGIN + ((WIDTH - 2 * MARGIN) * n) / (matches.length - 1);
  const points = matches.map(([, value], n) => [across(n), HEIGHT - MARGIN - ((HEIGHT - 2 * MARGIN) * value) / top]);
  const caption = t(has_average ? "players.averages" : "players.scores", { top: top.toLocaleString(language) });
  return html(
    "figure",
    { class: "plot" },
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": caption }, svg("polyline", { points: points.join(" ") }), points.map(([cx, cy]) => svg("circle", { cx, cy, r: 2 }))),
    html("figcaption", {}, html("small", {}, caption)),
  );
}

function rename(old, onDone) {
  const name = html("input", { name: "name", value: old, required: true, maxlength: 60, "aria-label": t("players.new_name") });
  const act = async () => (await order("players/rename", { old, new: name.value })) && (closeDialog(), onDone());
  const pick = (picked) => ((name.value = picked), show());
  const typed = form(act, html("div", { class: "row" }, name, namePicker(knownNames(), pick)), html("button", { class: "main" }, t("round.save")));
  const show = () => showDialog(t("players.rename_title", { name: old }), html("p", {}, t("players.rename_help")), typed);
  show();
}

function card(record, onChange) {
  const { player, game, matches, practice, form: played } = record;
  const rows = (pairs) => html("table", {}, pairs.map(([label, figure]) => html("tr", {}, html("th", { scope: "row" }, label), html("td", {}, figure))));
  return html(
    "article",
    {},
    html("h3", {}, player, " ", html("small", {}, games[game]?.title)),
    matches && [html("small", {}, [...new Set([played[0], played.at(-1)].map(([date]) => day(date)))].join(" – ")), rows(matches)],
    played.length > 1 && plot(record),
    practice && html("details", { open: !matches }, html("summary", {}, t("players.practice")), rows(practice)),
    button(t("players.rename"), () => rename(player, onChange), { class: "quiet" }),
  );
}

export function showPlayers(sheet) {
  const [cards, undoing] = [html("div", { class: "records" }), html("div", { class: "list" })];

  async function load() {
    const { cards: found = [], renaming } = (await getJson("players", dates)) ?? {};
    const undo = async () => (await order("players/undo", { old: renaming.old, new: renaming.new })) && load();
    fill(undoing, renaming && button(t("players.undo", renaming), undo));
    fill(cards, found.length ? found.map((each) => card(each, load)) : t("matches.none"));
  }

  const date = (name) => field(t(`players.${name}`), { type: "date", value: dates[name], onchange: ({ target }) => ((dates[name] = target.value || null), load()) });
  fill(sheet, html("h2", {}, t("page.players")), html("small", {}, t("players.help")), html("div", { class: "buttons" }, date("first"), date("last")), undoing, cards);
  load();
}
