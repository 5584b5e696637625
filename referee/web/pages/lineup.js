// The form for who plays what. What has been typed outlives a change of game or screen.

import { choose, closeDialog } from "./dialog.js";
import { button, checkbox, fill, form, html, select, toast } from "./dom.js";
import { games, plan, t, table } from "./language.js";
import { knownNames, namePicker, withMeantNames } from "./names.js";
import { getJson, order, screenAt } from "./referee.js";

const MOST_PLAYERS = 4;
const LONGEST_NAME = 60;
const USUAL_NAMES = /^(Player|Speler) \d$/;
const { players, rules } = plan.setup;
export const draft = { game: plan.game, rules: { target: [], ...rules }, players: players.map((name) => name.replace(USUAL_NAMES, "")) };

const usualName = (place) => t("lineup.player", { number: place + 1 });
const names = () => draft.players.map((name, place) => name.trim() || usualName(place));

export function start({ current, taken }, lineup) {
  const begin = async () => (await order("start", { ...lineup, current })) && (location.hash = "");
  if (!taken) return begin();
  const choices = [{ label: t("lineup.start"), act: begin }, { label: t("tables.another"), act: () => startAtFreeTable(lineup) }];
  choose(t("lineup.under_way"), [{ choices }], ({ act }) => (closeDialog(), act()));
}

/** At one whose camera sees the game's surface, or else by hand. This table comes first. */
export async function startAtFreeTable(lineup) {
  const { tables = [], has_room } = (await getJson("tables")) ?? {};
  const all = [...tables, { is_free: has_room }].map((each, place) => ({ ...each, number: place + 1 }));
  const free = [all[table - 1], ...all].filter((each) => each?.is_free);
  const watched = !lineup.by_hand && free.find(({ surface }) => surface && surface === games[lineup.game]?.surface);
  const chosen = watched || (free.find(({ surface }) => !surface) ?? free[0]);
  if (!chosen) return toast(t("tables.none_free"));
  const content = { ...lineup, by_hand: !watched, current: chosen.match?.id ?? null };
  if (await order("start", content, { table: chosen.number })) location.href = chosen.number === table ? "#" : screenAt(chosen.number);
}

export function option({ name, kind, label }) {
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

export function chosenRules(game) {
  const bySide = ([first, ...others]) => (first || others[0] ? [first ?? 0, ...others.filter(Boolean)] : []); // 0 is refused
  const value = ({ name, kind }) =>
    kind === "count by side" ? bySide(draft.rules[name].slice(0, draft.players.length)) : draft.rules[name];
  return Object.fromEntries((games[game]?.options ?? []).map((each) => [each.name, value(each)]));
}

/** `names` are the games on offer, where "" leaves it to the picture. `act` gets { game, players, rules }, and the form's fields. */
export function lineupForm({ names: offered, label, act, usual = offered[0], isReady = true, fields }, ...more) {
  const [place, known] = [html("div", { class: "lineup" }), knownNames()];

  function draw() {
    const game = offered.includes(draft.game) ? draft.game : usual;
    const counts = games[game]?.player_counts ?? [1, 2, 3, 4];
    const seat = (count) => (draft.players = Array.from({ length: count }, (_, n) => draft.players[n] ?? ""));
    if (!counts.includes(draft.players.length)) seat(2);
    const inTeams = draft.players.length === MOST_PLAYERS;
    const countLabel = (count) => ({ 1: t("lineup.alone"), 4: t("lineup.teams") })[count] ?? t("lineup.count", { count });
    const typedName = (value, n) =>
      html("input", {
        value,
        autocomplete: "off",
        maxlength: LONGEST_NAME,
        placeholder: usualName(n),
        "aria-label": usualName(n),
        oninput: (event) => (draft.players[n] = event.target.value),
      });
    const name = (value, n) => html("div", { class: "row" }, typedName(value, n), namePicker(known, (picked) => ((draft.players[n] = picked), draw())));
    const drawLots = () => {
      const [all, first] = [names(), Math.floor(Math.random() * draft.players.length)];
      const turned = (list) => [...list.slice(first), ...list.slice(0, first)];
      draft.rules.target = turned(all.map((_, side) => draft.rules.target[side] ?? draft.rules.target[0] ?? null));
      draft.players = turned(all);
      toast(t("lineup.starts", { name: all[first] }));
      draw();
    };
    const titles = offered.map((each) => [each, games[each]?.title ?? t("lineup.any_game")]);
    fill(
      place,
      offered.length > 1 && select(t("lineup.game"), titles, game, (chosen) => ((draft.game = chosen), draw())),
      form(
        (fields) => withMeantNames(names(), (players) => act({ game: game || null, players, rules: chosenRules(game) }, fields)),
        html(
          "div",
          { class: "buttons" },
          counts.map((n) => button(countLabel(n), () => (seat(n), draw()), { "aria-pressed": n === draft.players.length })),
        ),
        draft.players.map(name),
        draft.players.length > 1 && [
          html("small", {}, inTeams ? t("lineup.team_order") : t("lineup.order")),
          !fields && button(t("lineup.lots"), drawLots, { class: "quiet" }),
        ],
        games[game]?.options.map(option),
        fields?.(names().length),
        html("button", { class: "main", disabled: !isReady }, label),
        more,
      ),
    );
  }

  draw();
  return place;
}
