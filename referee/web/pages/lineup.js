// The form for who plays what. What has been typed outlives a change of game or screen.

import { confirm } from "./dialog.js";
import { button, checkbox, fill, form, html, select, toast } from "./dom.js";
import { games, plan, t } from "./language.js";
import { get, order } from "./referee.js";

const MOST_PLAYERS = 4;
const LONGEST_NAME = 40;
const USUAL_NAMES = /^(Player|Speler) \d$/;
const { players, ...rules } = plan.setup;
export const draft = { game: plan.game, rules, players: players.map((name) => name.replace(USUAL_NAMES, "")) };

const usualName = (place) => t("lineup.player", { number: place + 1 });
const names = () => draft.players.map((name, place) => name.trim() || usualName(place));

export function start({ current, counting }, lineup) {
  const begin = async () => (await order("start", { ...lineup, current })) && (location.hash = "");
  return counting ? confirm(t("lineup.under_way"), t("lineup.start"), begin) : begin();
}

function knownNames() {
  const list = html("datalist", { id: "names" });
  get("players").then(async (response) => {
    const known = new Set((await response?.json())?.map(({ player }) => player));
    fill(list, [...known].filter((name) => !USUAL_NAMES.test(name)).map((value) => html("option", { value })));
  });
  return list;
}

function option({ name, kind, label }) {
  const { rules } = draft;
  if (kind === "switch") return checkbox(t(label), rules[name], (isOn) => (rules[name] = isOn));
  const count = (value, text, set) =>
    html("input", { type: "number", min: 1, max: 9999, value, "aria-label": text, oninput: ({ target }) => set(Number(target.value) || null) });
  if (kind === "count") return html("label", {}, t(label), count(rules[name], t(label), (value) => (rules[name] = value)));
  const own = (_, side) => {
    const text = `${t(label)}: ${usualName(side)}`;
    const field = count(rules[name][side], text, (value) => (rules[name][side] = value));
    if (side) field.placeholder = t("lineup.same");
    return html("label", {}, text, field);
  };
  return draft.players.map(own);
}

function chosenRules(game) {
  const bySide = ([first, ...others]) => (first || others[0] ? [first ?? 0, ...others.filter(Boolean)] : []); // 0 is refused
  const value = ({ name, kind }) =>
    kind === "count by side" ? bySide(draft.rules[name].slice(0, draft.players.length)) : draft.rules[name];
  return Object.fromEntries((games[game]?.options ?? []).map((each) => [each.name, value(each)]));
}

/** `names` are the games on offer, where "" leaves it to the picture. `act` gets { game, players, rules }. */
export function lineupForm({ names: offered, label, act, usual = offered[0], isReady = true }, ...more) {
  const [place, known] = [html("div", { class: "lineup" }), knownNames()];

  function draw() {
    const game = offered.includes(draft.game) ? draft.game : usual;
    const counts = games[game]?.player_counts ?? [1, 2, 3, 4];
    const seat = (count) => (draft.players = Array.from({ length: count }, (_, n) => draft.players[n] ?? ""));
    if (!counts.includes(draft.players.length)) seat(2);
    const inTeams = draft.players.length === MOST_PLAYERS;
    const countLabel = (count) => ({ 1: t("lineup.alone"), 4: t("lineup.teams") })[count] ?? t("lineup.count", { count });
    const name = (value, n) =>
      html("input", {
        value,
        list: "names",
        autocomplete: "off",
        maxlength: LONGEST_NAME,
        placeholder: usualName(n),
        "aria-label": usualName(n),
        oninput: (event) => (draft.players[n] = event.target.value),
      });
    const drawLots = () => {
      const [all, first] = [names(), Math.floor(Math.random() * draft.players.length)];
      draft.players = [...all.slice(first), ...all.slice(0, first)];
      toast(t("lineup.starts", { name: all[first] }));
      draw();
    };
    const titles = offered.map((each) => [each, games[each]?.title ?? t("lineup.any_game")]);
    fill(
      place,
      offered.length > 1 && select(t("lineup.game"), titles, game, (chosen) => ((draft.game = chosen), draw())),
      form(
        () => act({ game: game || null, players: names(), rules: chosenRules(game) }),
        html(
          "div",
          { class: "buttons" },
          counts.map((n) => button(countLabel(n), () => (seat(n), draw()), { "aria-pressed": n === draft.players.length })),
        ),
        draft.players.map(name),
        known,
        draft.players.length > 1 && [
          html("small", {}, inTeams ? t("lineup.team_order") : t("lineup.order")),
          button(t("lineup.lots"), drawLots, { class: "quiet" }),
        ],
        games[game]?.options.map(option),
        html("button", { class: "main", disabled: !isReady }, label),
        more,
      ),
    );
  }

  draw();
  return place;
}
