// The list of competitions, and the form for a new one.

import { button, field, fill, form, html, link, select } from "./dom.js";
import { games, isOwner, t } from "./language.js";
import { chosenRules, draft, option } from "./lineup.js";
import { knownNames, withMeantNames } from "./names.js";
import { getJson, order } from "./referee.js";

const USUAL_INNINGS = 25;

export async function showCompetitions(sheet) {
  const list = html("div", { class: "list" });
  fill(sheet, html("h2", {}, t("page.competitions")), isOwner && button(t("competition.new"), () => (location.hash = "new-competition"), { class: "main" }), list);
  const row = ({ id, name, game }) => link(`#competition=${id}`, html("strong", {}, name), html("small", {}, games[game]?.title));
  fill(list, (await getJson("competitions"))?.map(row));
}

export async function showNewCompetition(sheet) {
  const entrants = []; // { name, target }, where a target that was typed stands
  const [known, players, options] = [await knownNames(), html("div", { class: "lineup" }), html("div", { class: "lineup" })];
  const newName = html("input", { maxlength: 60, placeholder: t("competition.other_name"), "aria-label": t("competition.other_name") });
  let [game, innings, usual] = [games[draft.game] ? draft.game : "libre", USUAL_INNINGS, {}];
  const hasTargets = () => games[game].options.some(({ name }) => name === "target");
  const targetOf = ({ name, target }) => (hasTargets() && (target ?? usual[name])) || null;

  function drawPlayers() {
    const toggle = (name) => {
      const place = entrants.findIndex((each) => each.name === name);
      place < 0 ? entrants.push({ name }) : entrants.splice(place, 1);
      drawPlayers();
    };
    const add = () => newName.value.trim() && withMeantNames([newName.value.trim()], ([name]) => {
      if (!known.includes(name)) known.push(name);
      newName.value = "";
      if (!entrants.some((each) => each.name === name)) toggle(name);
    });
    newName.onkeydown = (event) => event.key === "Enter" && (event.preventDefault(), add());
    const target = (each) =>
      field(`${t("option.target")}: ${each.name}`, { type: "number", min: 1, max: 9999, value: targetOf(each), oninput: (event) => (each.target = event.target.valueAsNumber || null) });
    fill(
      players,
      html("div", { class: "buttons" }, known.toSorted().map((name) => button(name, () => toggle(name), { "aria-pressed": entrants.some((each) => each.name === name) }))),
      html("div", { class: "row" }, newName, button(t("competition.add"), add)),
      hasTargets() && entrants.map(target),
    );
  }

  async function suggestTargets() {
    usual = (games[game].in_innings && (await getJson("competitions/targets", { game, innings }))) || {};
    drawPlayers();
  }

  function drawOptions() {
    const setInnings = ({ target }) => ((innings = target.valueAsNumber || USUAL_INNINGS), suggestTargets());
    fill(
      options,
      games[game].options.filter(({ name }) => !["target", "practice"].includes(name)).map(option),
      games[game].in_innings && field(t("competition.innings"), { type: "number", min: 1, max: 9999, value: innings, onchange: setInnings }),
    );
    suggestTargets();
  }

  async function create({ title, win, draw }) {
    const answer = await order("competitions", {
      name: title.value,
      game,
      entrants: entrants.map((each) => ({ name: each.name, target: targetOf(each) })),
      rules: { ...chosenRules(game), target: [], practice: false },
      win_points: win.valueAsNumber,
      draw_points: draw.valueAsNumber,
    });
    if (answer) location.hash = `competition=${answer.id}`;
  }

  const points = (name, value) => field(t(`competition.${name}`), { type: "number", name, value, min: 0, max: 99, required: true });
  const titles = Object.entries(games).map(([name, { title }]) => [name, title]);
  const typed = form(
    create,
    html("input", { name: "title", required: true, maxlength: 60, placeholder: t("competition.name"), "aria-label": t("competition.name") }),
    select(t("lineup.game"), titles, game, (chosen) => ((game = chosen), drawOptions())),
    options,
    points("win", 2),
    points("draw", 1),
    html("h3", {}, t("page.players")),
    players,
    html("button", { class: "main" }, t("round.save")),
  );
  fill(sheet, html("h2", {}, t("competition.new")), html("div", { class: "lineup" }, typed));
  drawOptions();
}
