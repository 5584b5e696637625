// Each player's record, by game.

/** @import { RecordView } from "./schema" */
import { address, get, post } from "./api.js";
import { games, language } from "./config.js";
import { closeDialog, showDialog } from "./dialog.js";
import { button, buttonRow, field, fill, form, html, list, submitButton, svg } from "./dom.js";
import { draft } from "./draft.js";
import { knownNames, LONGEST_NAME, namePicker } from "./lineup.js";
import { day, t } from "./text.js";

const [WIDTH, HEIGHT, MARGIN] = [300, 80, 8];
/** @type {{ first?: string, last?: string }} */
const period = {};

/** One dot for each match, in order. @param {RecordView} record */
function plot({ form: matches, has_average }) {
  const top = Math.max(...matches.map(([, value]) => value));
  const points = matches.map(([, value], index) => [
    MARGIN + ((WIDTH - 2 * MARGIN) * index) / (matches.length - 1),
    HEIGHT - MARGIN - ((HEIGHT - 2 * MARGIN) * value) / (top || 1),
  ]);
  const caption = t(has_average ? "players.averages" : "players.scores", { top: top.toLocaleString(language) });
  const chart = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": caption },
    svg("polyline", { points: points.join(" ") }),
    points.map(([cx, cy]) => svg("circle", { cx, cy, r: 2 })),
  );
  return html("figure", { class: "plot" }, chart, html("figcaption", {}, html("small", {}, caption)));
}

/** @param {string} old @param {() => unknown} onDone */
function askNewName(old, onDone, value = old) {
  const input = html("input", {
    name: "name",
    value,
    required: true,
    maxlength: LONGEST_NAME,
    "aria-label": t("players.new_name"),
  });
  const picker = namePicker(knownNames(), (picked) => askNewName(old, onDone, picked));
  const renaming = form(
    async ({ name }) => {
      if (!(await post("/page/players/rename", { body: { old, new: name } }))) return;
      draft.players = draft.players.map((each) => (each === old ? name : each));
      closeDialog();
      onDone();
    },
    html("div", { class: "row" }, input, picker),
    submitButton(t("round.save")),
  );
  showDialog(t("players.rename_title", { name: old }), html("p", {}, t("players.rename_help")), renaming);
}

/** @param {[label: string, figure: string][]} pairs */
function figures(pairs) {
  const rows = pairs.map(([label, figure]) =>
    html("tr", {}, html("th", { scope: "row" }, label), html("td", {}, figure)),
  );
  return html("table", {}, rows);
}

/** @param {RecordView} record @param {() => unknown} onChange */
function recordCard(record, onChange) {
  const { player, game, matches, practice } = record;
  const dates = record.form.map(([date]) => date);
  return html(
    "article",
    {},
    html("h3", {}, player, " ", html("small", {}, games[game]?.title)),
    matches && [html("small", {}, [...new Set([dates[0], ...dates.slice(-1)])].map(day).join(" – ")), figures(matches)],
    dates.length > 1 && plot(record),
    practice && html("details", { open: !matches }, html("summary", {}, t("players.practice")), figures(practice)),
    button(t("players.rename"), () => askNewName(player, onChange), { class: "quiet" }),
  );
}

/** @param {HTMLElement} screen */
export function showPlayers(screen) {
  const [cards, undoPlace] = [html("div", { class: "records" }), list()];
  const download = html("a", { class: "button", download: "" }, "CSV");

  /** @returns {Promise<void>} */
  async function load() {
    const { records = [], last_change } = (await get("/page/players", period)) ?? {};
    download.href = address("/page/players/csv", period);
    const undo = async () => last_change && (await post("/page/players/undo", { body: last_change })) && load();
    fill(undoPlace, last_change && button(t("players.undo", last_change), undo));
    fill(cards, records.length ? records.map((each) => recordCard(each, load)) : t("matches.none"));
  }

  /** @param {keyof typeof period} end */
  const periodField = (end) =>
    field(t(`players.${end}`), {
      type: "date",
      value: period[end],
      onchange: (event) => {
        period[end] = event.currentTarget.value || undefined;
        load();
      },
    });
  const dates = buttonRow(periodField("first"), periodField("last"), download);
  fill(screen, html("h2", {}, t("page.players")), html("small", {}, t("players.help")), dates, undoPlace, cards);
  load();
}
