// Stored matches: their list, and the details of one that do not bear on its score.

/** @import { ListingView, MatchView } from "./schema" */
import { get, post } from "./api.js";
import { games } from "./config.js";
import { closeDialog, deleteButton, showDialog } from "./dialog.js";
import { button, checkbox, field, fill, form, html, link, list, submitButton } from "./dom.js";
import { day, dotted, t, today } from "./text.js";

/** Opening a match shows it on this screen only. @param {ListingView} match @param {() => unknown} onDeleted */
function matchRow({ id, score, outcome, game, competition, played, video }, onDeleted) {
  const facts = dotted(outcome, games[game]?.title, competition, day(played), video, `#${id}`);
  const remove = async () => (await post("/page/matches/{match_id}/delete", { match_id: id })) && onDeleted();
  return html(
    "div",
    { class: "row" },
    link(`#match=${id}`, html("strong", {}, score), html("small", {}, facts)),
    deleteButton(t("matches.delete_it", { score }), remove),
  );
}

/** @param {HTMLElement} screen */
export function showMatches(screen) {
  const [place, label] = [list(), t("matches.search")];
  const input = html("input", { type: "search", placeholder: label, "aria-label": label, oninput: () => load() });

  /** @param {ListingView[]} shown @returns {Promise<void>} */
  async function load(shown = []) {
    const search = input.value;
    const found = await get("/page/matches", { search, skip: shown.length });
    if (!found || search !== input.value) return;
    const all = [...shown, ...found.matches];
    const more = found.has_more && button(t("matches.more"), () => load(all));
    fill(place, all.length ? all.map((match) => matchRow(match, () => load())) : t("matches.none"), more);
  }

  fill(screen, html("h2", {}, t("page.matches")), input, place);
  load();
}

/** @param {string} value */
export const dateField = (value) =>
  field(t("details.played"), { type: "date", name: "played", value, max: today(), required: true });

/** @param {MatchView} match */
export function showDetails(match) {
  let counts = match.counts_override;
  const details = form(
    async ({ played }) =>
      (await post("/page/matches/{match_id}/details", { match_id: match.id, body: { played, counts } })) &&
      closeDialog(),
    dateField(match.played),
    checkbox(t("details.counts"), match.counts, (isOn) => (counts = isOn)),
    match.counted_instead && html("small", {}, t("details.counted_instead", { number: match.counted_instead })),
    submitButton(t("round.save")),
  );
  showDialog(t("details.title"), details);
}

/** @param {MatchView} match */
export function askForVideo({ id, lost_video }) {
  const whereabouts = form(
    async ({ path }) =>
      (await post("/page/matches/{match_id}/video", { match_id: id, body: { path } })) && location.reload(),
    html("input", { name: "path", required: true, "aria-label": t("details.place") }),
    submitButton(t("round.save")),
  );
  showDialog(t("details.find_video"), html("p", {}, t("details.lost", { name: lost_video })), whereabouts);
}
