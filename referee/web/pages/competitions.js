// Round robins: their list, and the standings and fixtures of each.

/** @import { CompetitionView, FixtureView, RoundRobin } from "./schema" */
import { address, get, keepDrawn, post } from "./api.js";
import { games, isOwner } from "./config.js";
import { deleteButton } from "./dialog.js";
import { addressAt, button, buttonRow, fill, go, html, link, list } from "./dom.js";
import { targetsOf } from "./draft.js";
import { playFixture } from "./lineup.js";
import { enterForCompetition } from "./paper.js";
import { day, dotted, t, today } from "./text.js";

/** @param {HTMLElement} screen */
export async function showCompetitions(screen) {
  const place = list();
  const create = isOwner && button(t("competition.new"), () => go("plan-competition"), { class: "main" });
  fill(screen, html("h2", {}, t("page.competitions")), create, place);
  const links = (await get("/page/competitions"))?.map(({ id, name, game }) =>
    link(`#competition=${id}`, html("strong", {}, name), html("small", {}, games[game]?.title)),
  );
  fill(place, links);
}

/** @param {string[][]} standings */
function standingsTable([headings, ...rows]) {
  const head = headings.map((text) => html("th", { scope: "col" }, text));
  const body = rows.map(([place, name, ...figures]) => [
    html("td", {}, place),
    html("th", { scope: "row" }, name),
    figures.map((text) => html("td", {}, text)),
  ]);
  const lines = [head, ...body].map((cells) => html("tr", {}, cells));
  return html("div", { class: "standings" }, html("table", {}, lines));
}

/** With the targets, since the lower score may have won. @param {FixtureView} fixture */
function resultLink({ setup, match, winners }) {
  const targets = targetsOf(setup);
  const sides = match?.sides.map((name, side) => [
    side > 0 && " – ",
    `${name} ${match.scores[side]}`,
    targets.length > 0 && `/${targets[side]}`,
    winners.length === 1 && winners[0] === side && " ★",
  ]);
  return link(isOwner && match ? `#match=${match.id}` : null, sides);
}

/** @param {RoundRobin} competition @param {FixtureView} fixture */
function fixtureRow({ id, game }, fixture) {
  if (fixture.is_played) return resultLink(fixture);
  const { setup, match, table, goes_on, is_under_way, busy } = fixture;
  const { players } = setup;
  const play = () => playFixture(id, { players });
  const targets = targetsOf(setup);
  const names = players.map((name, side) => (targets.length ? `${name} (${targets[side]})` : name)).join(" – ");
  const score = match?.sides.map((name, side) => `${name} ${match.scores[side]}`).join(" – ");
  const isAtTable = table && goes_on;
  const mayBeTyped = isOwner && games[game].in_innings && !(table && is_under_way);
  const wait = busy.length > 0 && html("small", {}, t("competition.busy", { names: busy.join(", ") }));
  return html(
    "div",
    { class: "row" },
    isAtTable
      ? link(addressAt(table), score, html("small", {}, t("tables.table", { number: table })))
      : button([html("span", { class: "unprinted" }, "▶ "), goes_on ? t("start.go_on", { score }) : names, wait], play),
    mayBeTyped && button(t("competition.paper"), () => enterForCompetition(id, players, names), { class: "unprinted" }),
  );
}

/** @param {CompetitionView} competition */
function competitionPage({ plan, standings, fixtures }) {
  const [competition_id, isOver] = [plan.id, fixtures.every(({ is_played }) => is_played)];
  const sections = [false, true].map((isPlayed) => {
    const rows = fixtures.filter(({ is_played }) => is_played === isPlayed).map((each) => fixtureRow(plan, each));
    const heading = html("h3", {}, t(isPlayed ? "competition.played" : "competition.to_play"));
    return rows.length > 0 && html("section", { class: ["list", "fixtures"] }, heading, rows);
  });
  const remove = async () =>
    (await post("/page/competitions/{competition_id}/delete", { competition_id })) && go("competitions");
  const csv = address("/page/competitions/{competition_id}/csv", { competition_id });
  return [
    html("h2", {}, plan.name),
    html("small", {}, dotted(games[plan.game].title, day(today()), isOver && t("competition.final"))),
    standingsTable(standings),
    buttonRow(
      button(t("competition.print"), () => print()),
      html("a", { class: "button", href: csv, download: "" }, "CSV"),
      isOwner && button(t("competition.edit"), () => go(`plan-competition=${competition_id}`)),
      isOwner && deleteButton(t("competition.delete_it", plan), remove),
    ),
    sections,
  ];
}

/** @param {HTMLElement} screen @param {string} competition_id */
export function showCompetition(screen, competition_id) {
  const place = html("div", { class: "contents" });
  fill(screen, place);
  keepDrawn(
    place,
    () => get("/page/competitions/{competition_id}", { competition_id }),
    (competition) => (competition ? fill(place, competitionPage(competition)) : go("competitions")),
  );
}
