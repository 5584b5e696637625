// One round robin: its standings, and who still has to play whom.

import { confirm } from "./dialog.js";
import { button, fill, html, link, toast } from "./dom.js";
import { day, games, isOwner, t, today } from "./language.js";
import { startAtFreeTable } from "./lineup.js";
import { enterForCompetition } from "./paper.js";
import { address, getJson, order, screenAt } from "./referee.js";

function standings([headings, ...rows]) {
  const cell = (text, place) => html(place === 1 ? "th" : "td", { scope: place === 1 && "row" }, text);
  const head = html("tr", {}, headings.map((text) => html("th", { scope: "col" }, text)));
  return html("div", { class: "standings" }, html("table", {}, head, rows.map((row) => html("tr", {}, row.map(cell)))));
}

/** Another screen may have started it since this one was drawn. */
async function play({ id, game }, { players, rules }, showAgain) {
  const { fixtures = [] } = (await getJson(`competitions/${id}`)) ?? {};
  if (fixtures.some(({ setup, match }) => match && String(setup.players) === String(players))) return (toast(t("refusal.stale")), showAgain());
  return startAtFreeTable({ game, players, rules, competition: id });
}

function fixture(competition, { setup, match, is_played }, showAgain) {
  const names = setup.players.map((name, side) => (setup.rules.target.length ? `${name} (${setup.rules.target[side]})` : name)).join(" – ");
  const score = match?.sides.map((name, side) => `${name} ${match.scores[side]}`).join(" – ");
  const address = isOwner && match && `#match=${match.id}`;
  if (is_played) return link(address, score);
  if (match?.table) return link(screenAt(match.table), score, html("small", {}, t("tables.table", { number: match.table })));
  return html(
    "div",
    { class: "row" },
    match ? link(address, score, html("small", {}, t("outcome.playing"))) : button(`▶ ${names}`, () => play(competition, setup, showAgain)),
    isOwner && games[competition.game].in_innings && button(t("competition.paper"), () => enterForCompetition(competition.id, competition.game, setup)),
  );
}

export async function showCompetition(sheet, state, id) {
  fill(sheet);
  const competition = await getJson(`competitions/${id}`);
  if (!competition) return (location.hash = "competitions");
  const listed = (code, isPlayed) => {
    const own = competition.fixtures.filter(({ is_played }) => is_played === isPlayed);
    return own.length > 0 && html("section", { class: "list" }, html("h3", {}, t(code)), own.map((each) => fixture(competition, each, () => showCompetition(sheet, state, id))));
  };
  const remove = async () => (await order(`competitions/${id}/delete`)) && (location.hash = "competitions");
  fill(
    sheet,
    html("h2", {}, competition.name),
    html("small", {}, `${games[competition.game].title} · ${day(today())}`),
    standings(competition.standings),
    html(
      "div",
      { class: "buttons" },
      button(t("competition.print"), () => print()),
      html("a", { class: "button", href: address(`competitions/${id}/csv`), download: "" }, "CSV"),
      isOwner && button(t("matches.delete"), () => confirm(t("competition.delete_it", competition), t("matches.delete"), remove)),
    ),
    listed("competition.to_play", false),
    listed("competition.played", true),
  );
}
