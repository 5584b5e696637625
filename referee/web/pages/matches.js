// The list of stored matches. Opening one shows it on this screen only.

import { confirm } from "./dialog.js";
import { button, fill, html } from "./dom.js";
import { day, games, t } from "./language.js";
import { getJson, order } from "./referee.js";

function row(match, onDeleted) {
  const facts = [match.outcome, games[match.game]?.title, day(match.played), match.video, `#${match.id}`];
  const { score } = match;
  const remove = async () => (await order(`matches/${match.id}/delete`)) && onDeleted();
  return html(
    "div",
    { class: "row" },
    html("a", { href: `#match=${match.id}` }, html("strong", {}, score), html("small", {}, facts.filter(Boolean).join(" · "))),
    button(t("matches.delete"), () => confirm(t("matches.delete_it", { score }), t("matches.delete"), remove)),
  );
}

export function showMatches(sheet) {
  const list = html("div", { class: "list" });
  const search = html("input", { type: "search", placeholder: t("matches.search"), "aria-label": t("matches.search"), oninput: () => load([]) });

  async function load(shown) {
    const asked = search.value;
    const found = await getJson("matches", { search: asked, skip: shown.length });
    if (!found || asked !== search.value) return;
    const all = [...shown, ...found.matches];
    const more = found.has_more && button(t("matches.more"), () => load(all));
    fill(list, all.length ? all.map((match) => row(match, () => load([]))) : t("matches.none"), more);
  }

  fill(sheet, html("h2", {}, t("page.matches")), search, list);
  load([]);
}
