// Round robins: their list, the form for a new one, and the standings and fixtures of each.

/** @import { CompetitionView, Entrant, FixtureView } from "./schema" */
import { address, get, post } from "./api.js";
import { games, isOwner } from "./config.js";
import { deleteButton } from "./dialog.js";
import {
  addressAt,
  button,
  buttonRow,
  field,
  fill,
  form,
  go,
  html,
  link,
  list,
  select,
  submitButton,
  toast,
} from "./dom.js";
import {
  chosenRules,
  draft,
  knownNames,
  LONGEST_NAME,
  MOST_POINTS,
  optionFields,
  startAtFreeTable,
  targetsOf,
  withMeantNames,
} from "./lineup.js";
import { enterForCompetition } from "./paper.js";
import { day, dotted, t, today } from "./text.js";

const USUAL_INNINGS = 25;

/** @param {HTMLElement} screen */
export async function showCompetitions(screen) {
  const place = list();
  const create = isOwner && button(t("competition.new"), () => go("new-competition"), { class: "main" });
  fill(screen, html("h2", {}, t("page.competitions")), create, place);
  const links = (await get("/page/competitions"))?.map(({ id, name, game }) =>
    link(`#competition=${id}`, html("strong", {}, name), html("small", {}, games[game]?.title)),
  );
  fill(place, links);
}

/** @param {string} name @param {string} label */
const nameInput = (name, label, required = false) =>
  html("input", { name, required, maxlength: LONGEST_NAME, placeholder: label, "aria-label": label });

/** @param {HTMLElement} screen */
export async function showNewCompetition(screen) {
  const known = await knownNames();
  const [players, options] = [html("div", { class: "lineup" }), html("div", { class: "lineup" })];
  const newName = nameInput("player", t("competition.other_name"));
  /** With any target that was typed. @type {Map<string, number | null>} */
  const entrants = new Map();
  /** @type {Record<string, number>} */
  let usualTargets = {};
  let [game, innings] = [draft.game || "libre", USUAL_INNINGS];
  const hasTargets = () => games[game].options.some(({ name }) => name === "target");
  /** @param {string} name @returns {Entrant} */
  const entrant = (name) => ({ name, target: (hasTargets() && (entrants.get(name) ?? usualTargets[name])) || null });

  /** @param {string} name */
  function toggle(name) {
    if (!entrants.delete(name)) entrants.set(name, null);
    drawPlayers();
  }

  function addTyped() {
    if (!newName.value.trim()) return;
    withMeantNames([newName.value.trim()], ([name]) => {
      if (!known.includes(name)) known.push(name);
      newName.value = "";
      if (!entrants.has(name)) toggle(name);
    });
  }

  function drawPlayers() {
    const names = known
      .toSorted()
      .map((name) => button(name, () => toggle(name), { "aria-pressed": entrants.has(name) }));
    const targets = [...entrants.keys()].map((name) =>
      field(`${t("option.target")}: ${name}`, {
        type: "number",
        min: 1,
        max: MOST_POINTS,
        value: entrant(name).target,
        oninput: (event) => entrants.set(name, event.currentTarget.valueAsNumber || null),
      }),
    );
    const adding = html("div", { class: "row" }, newName, button(t("competition.add"), addTyped));
    fill(players, buttonRow(names), adding, hasTargets() && targets);
  }

  async function suggestTargets() {
    usualTargets = (games[game].in_innings && (await get("/page/competitions/targets", { game, innings }))) || {};
    drawPlayers();
  }

  /** @param {string} chosen */
  function chooseGame(chosen) {
    game = chosen;
    const inningsField = field(t("competition.innings"), {
      type: "number",
      min: 1,
      max: MOST_POINTS,
      value: innings,
      onchange: (event) => {
        innings = event.currentTarget.valueAsNumber || USUAL_INNINGS;
        suggestTargets();
      },
    });
    const offered = games[game].options.filter(({ name }) => !["target", "practice"].includes(name));
    fill(options, offered.map(optionFields), games[game].in_innings && inningsField);
    suggestTargets();
  }

  /** @param {Record<string, string>} fields */
  async function create({ title, win, draw }) {
    const body = {
      name: title,
      game,
      entrants: [...entrants.keys()].map(entrant),
      rules: { ...chosenRules(game), target: [], practice: false },
      win_points: Number(win),
      draw_points: Number(draw),
    };
    const id = await post("/page/competitions", { body });
    if (id) go(`competition=${id}`);
  }

  newName.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    addTyped();
  };
  const points = Object.entries({ win: 2, draw: 1 }).map(([name, value]) =>
    field(t(`competition.${name}`), { type: "number", name, value, min: 0, max: 99, required: true }),
  );
  const whole = form(
    create,
    nameInput("title", t("competition.name"), true),
    select(t("lineup.game"), Object.keys(games), (name) => games[name].title, game, chooseGame),
    options,
    points,
    html("h3", {}, t("page.players")),
    players,
    submitButton(t("round.save")),
  );
  fill(screen, html("h2", {}, t("competition.new")), html("div", { class: "lineup" }, whole));
  chooseGame(game);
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

/** @param {CompetitionView} competition @param {FixtureView} fixture @param {() => unknown} showAgain */
function fixtureRow({ id, game }, { setup, match, table, is_played }, showAgain) {
  async function play() {
    // Another screen may have started it since this one was drawn.
    const latest = await get("/page/competitions/{competition_id}", { competition_id: id });
    const isBegun = latest?.fixtures.some((each) => each.match && String(each.setup.players) === String(setup.players));
    if (!isBegun) return startAtFreeTable({ ...setup, game, competition: id });
    toast(t("refusal.stale"));
    showAgain();
  }

  const targets = targetsOf(setup);
  const names = setup.players.map((name, side) => (targets.length ? `${name} (${targets[side]})` : name)).join(" – ");
  const score = match?.sides.map((name, side) => `${name} ${match.scores[side]}`).join(" – ");
  const href = isOwner && match ? `#match=${match.id}` : null;
  if (is_played) return link(href, score);
  if (table) return link(addressAt(table), score, html("small", {}, t("tables.table", { number: table })));
  return html(
    "div",
    { class: "row" },
    match ? link(href, score, html("small", {}, t("outcome.playing"))) : button(`▶ ${names}`, play),
    isOwner && games[game].in_innings && button(t("competition.paper"), () => enterForCompetition(id, game, setup)),
  );
}

/** @param {HTMLElement} screen @param {string} competition_id */
export async function showCompetition(screen, competition_id) {
  fill(screen);
  const competition = await get("/page/competitions/{competition_id}", { competition_id });
  if (!competition) return go("competitions");
  const sections = [false, true].map((isPlayed) => {
    const own = competition.fixtures.filter(({ is_played }) => is_played === isPlayed);
    const rows = own.map((each) => fixtureRow(competition, each, () => showCompetition(screen, competition_id)));
    const heading = html("h3", {}, t(isPlayed ? "competition.played" : "competition.to_play"));
    return rows.length > 0 && html("section", { class: "list" }, heading, rows);
  });
  const remove = async () =>
    (await post("/page/competitions/{competition_id}/delete", { competition_id })) && go("competitions");
  const csv = address("/page/competitions/{competition_id}/csv", { competition_id });
  fill(
    screen,
    html("h2", {}, competition.name),
    html("small", {}, dotted(games[competition.game].title, day(today()))),
    standingsTable(competition.standings),
    buttonRow(
      button(t("competition.print"), () => print()),
      html("a", { class: "button", href: csv, download: "" }, "CSV"),
      isOwner && deleteButton(t("competition.delete_it", competition), remove),
    ),
    sections,
  );
}
