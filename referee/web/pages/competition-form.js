// The form for a new round robin, or for changing one.

/** @import { Entrant } from "./schema" */
import { get, post } from "./api.js";
import { games } from "./config.js";
import { button, buttonRow, field, fill, form, html, leaveFor, select, submitButton, toast } from "./dom.js";
import { draft } from "./draft.js";
import { knownNames, LONGEST_NAME, MOST_POINTS, optionFields, withMeantNames } from "./lineup.js";
import { spendTap } from "./taps.js";
import { t } from "./text.js";

const USUAL_INNINGS = 25;

/** @param {string} name @param {string} label */
const nameInput = (name, label, more = {}) =>
  html("input", { name, maxlength: LONGEST_NAME, placeholder: label, "aria-label": label, ...more });

/** @param {HTMLElement} screen @param {string} [id] of one that is to be changed */
export async function showCompetitionForm(screen, id) {
  const place = html("div", { class: "lineup" });
  fill(screen, html("h2", {}, t(id ? "competition.edit" : "competition.new")), place);
  const [known, competitions] = await Promise.all([knownNames(), get("/page/competitions")]);
  const before = competitions?.find((each) => each.id === id);
  const rules = { ...before?.rules };
  const [players, options] = [html("div", { class: "lineup" }), html("div", { class: "lineup" })];
  const newName = nameInput("player", t("competition.other_name"));
  /** With any target that was typed, or null if it was left empty. @type {Map<string, number | null | undefined>} */
  const entrants = new Map(before?.entrants.map(({ name, target }) => [name, target ?? null]));
  /** @type {Record<string, number>} */
  let usualTargets = {};
  let wantsTargets = !before || before.entrants.some(({ target }) => target);
  let [game, innings] = [before?.game ?? (draft.game || "libre"), USUAL_INNINGS];
  const hasTargets = () => games[game].options.some(({ name }) => name === "target");
  const offeredOptions = () => games[game].options.filter(({ name }) => !["target", "practice"].includes(name));
  /** @param {string} name @returns {Entrant} */
  function entrant(name) {
    const [target = wantsTargets && usualTargets[name]] = [entrants.get(name)];
    return { name, target: (hasTargets() && target) || null };
  }

  /** @param {string} name */
  function toggle(name) {
    spendTap();
    if (!entrants.delete(name)) entrants.set(name, undefined);
    drawPlayers();
  }

  function addTyped(wasForgotten = false) {
    if (!newName.value.trim()) return;
    withMeantNames([newName.value.trim()], ([name]) => {
      if (!known.includes(name)) known.push(name);
      newName.value = "";
      if (!entrants.has(name)) toggle(name);
      if (wasForgotten) toast(t("competition.added", { name }));
    });
  }

  function drawPlayers() {
    const names = [...new Set([...known, ...entrants.keys()])]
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
    const adding = html(
      "div",
      { class: "row" },
      newName,
      button(t("competition.add"), () => addTyped()),
    );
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
        wantsTargets = true;
        for (const [name, target] of entrants) entrants.set(name, target ?? undefined);
        suggestTargets();
      },
    });
    fill(
      options,
      offeredOptions().map((option) => optionFields(option, rules)),
      games[game].in_innings && inningsField,
    );
    suggestTargets();
  }

  /** @param {Record<string, string>} fields */
  async function save({ title, win, draw }) {
    if (newName.value.trim()) return addTyped(true);
    const body = {
      before,
      name: title,
      game,
      entrants: [...entrants.keys()].map(entrant),
      rules: Object.fromEntries(offeredOptions().map(({ name }) => [name, rules[name] ?? null])),
      win_points: Number(win),
      draw_points: Number(draw),
    };
    const saved = await post("/page/competitions", { body });
    if (saved) leaveFor(`competition=${saved}`);
  }

  newName.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    addTyped();
  };
  const points = Object.entries({ win: before?.win_points ?? 2, draw: before?.draw_points ?? 1 }).map(([name, value]) =>
    field(t(`competition.${name}`), { type: "number", name, value, min: 0, max: 99, required: true }),
  );
  const whole = form(
    save,
    nameInput("title", t("competition.name"), { required: true, value: before?.name }),
    before
      ? html("small", {}, t("competition.edit_help"))
      : select(t("lineup.game"), Object.keys(games), (name) => games[name].title, game, chooseGame),
    options,
    points,
    html("h3", {}, t("page.players")),
    players,
    submitButton(t("round.save")),
  );
  fill(place, whole);
  chooseGame(game);
}
