// The form for who plays what.

/** @import { MatchView, NewMatch, Option, PairToSeat, RoundRobin, SetupView, StateView } from "./schema" */
/** @import { Child } from "./types" */
/** @typedef {SetupView & { game: string | null }} Lineup */
import { get, isBusy, post, state, whileBusy } from "./api.js";
import { games, table } from "./config.js";
import { choose, closeDialog, showDialog } from "./dialog.js";
import {
  addressAt,
  button,
  buttonRow,
  checkbox,
  field,
  fill,
  form,
  go,
  html,
  select,
  submitButton,
  toast,
} from "./dom.js";
import {
  chosenRules,
  draft,
  draftLike,
  draftNames,
  keepTargetsFor,
  PLAYERS_IN_TEAMS,
  rememberHandicaps,
  rotated,
  seatPlayer,
  setPlayerCount,
  sideKey,
  sideNames,
  sideTargets,
  targetOf,
  usualName,
} from "./draft.js";
import { dotted, t } from "./text.js";

export const LONGEST_NAME = 60;
export const MOST_POINTS = 9999;

/** A label whose name follows what is typed for that side. @param {string} label @param {number} side */
export const withSideName = (label, side) =>
  html("span", {}, `${label}: `, html("span", { "data-side": side }, sideNames()[side]));

export function showSideNames() {
  for (const each of document.querySelectorAll("[data-side]")) {
    each.textContent = sideNames()[Number(each.getAttribute("data-side"))];
  }
}

/** @param {number | null} number that the referee has found for a match */
export function goToTable(number, screen = "") {
  if (number) location.href = number === table ? `#${screen}` : addressAt(number, screen);
}

/** When a match is under way at this one. @param {string} label @param {() => unknown} here @param {() => unknown} elsewhere */
export const askWhichTable = (label, here, elsewhere) =>
  choose(t("lineup.under_way"), [
    [label, here],
    [t("tables.another"), elsewhere],
  ]);

/**
 * Asks whether this is the match that the two still owe a competition.
 * @param {string} game @param {string[]} players
 * @param {(competition_id: string) => unknown} forCompetition @param {() => unknown} friendly
 */
export async function asFixtureOrFriendly(game, players, forCompetition, friendly) {
  if (isBusy()) return;
  /** @param {RoundRobin} competition @returns {[string, () => unknown]} */
  const choiceOf = ({ id, name, entrants }) => [
    dotted(
      t("paper.for_competition", { name }),
      ...entrants.map(({ name, target }) => target && `${name} (${target})`),
    ),
    () => forCompetition(id),
  ];
  const awaiting = (await whileBusy(get("/page/competitions/awaiting", { game, players }))) ?? [];
  if (!awaiting.length) return friendly();
  choose(t("paper.is_fixture"), [...awaiting.map(choiceOf), [t("paper.friendly"), friendly]]);
}

/** @param {string} competition_id @param {PairToSeat} body */
export const playFixture = async (competition_id, body) =>
  goToTable(await post("/page/competitions/{competition_id}/play", { competition_id, body }));

/** @param {Omit<NewMatch, "current">} match @param {Pick<StateView, "current" | "is_taken">} seen */
export function startMatch(match, { current, is_taken } = state) {
  const { game, players = [], by_hand } = match;
  /** @param {() => unknown} here @param {() => unknown} elsewhere */
  const seat = (here, elsewhere) => (is_taken ? askWhichTable(t("lineup.start"), here, elsewhere) : here());
  const friendly = () =>
    seat(
      async () => (await post("/page/matches", { body: { ...match, current } })) && go(""),
      async () => game && goToTable(await post("/page/tables/start", { body: { ...match, game } })),
    );
  /** @param {string} id */
  const fixture = (id) =>
    seat(
      () => playFixture(id, { players, by_hand, here: { current } }),
      () => playFixture(id, { players, by_hand }),
    );
  return game ? asFixtureOrFriendly(game, players, fixture, friendly) : friendly();
}

export const knownNames = async () => (await get("/page/names"))?.known ?? [];

/**
 * A button that opens the list, for beside a field. It shows only if there are names.
 * @param {Promise<string[]>} known @param {(name: string) => unknown} act
 */
export function namePicker(known, act) {
  const place = html("span");
  known.then((names) => {
    const open = () =>
      choose(
        t("names.pick"),
        names.toSorted().map((name) => [name, () => act(name)]),
      );
    fill(place, names.length > 0 && button("▾", open, { "aria-label": t("names.pick") }));
  });
  return place;
}

/**
 * Calls back once the players have said what they meant by each name that is nearly a known one.
 * @param {string[]} typed @param {(names: string[]) => unknown} act
 */
export async function withMeantNames(typed, act) {
  if (isBusy()) return;
  const meant = (await whileBusy(get("/page/names", { typed })))?.meant ?? [];

  /** @param {string[]} names @param {number} seat @returns {unknown} */
  function askFrom(names, seat) {
    if (seat === names.length) return act(names);
    const name = meant[seat];
    if (!name || names.includes(name)) return askFrom(names, seat + 1);
    choose(t("names.did_you_mean", { name }), [
      [t("names.yes", { name }), () => askFrom(names.with(seat, name), seat + 1)],
      [t("names.new", { name: names[seat] }), () => askFrom(names, seat + 1)],
    ]);
  }

  askFrom(typed, 0);
}

/** @param {Child} label @param {Parameters<typeof field>[1]} attributes */
export const numberField = (label, attributes) =>
  field(label, { type: "number", min: 0, max: MOST_POINTS, required: true, ...attributes });

/** @param {Child} label @param {unknown} value @param {(count: number) => unknown} act */
const countField = (label, value, act, more = {}) =>
  field(label, {
    type: "number",
    min: 1,
    max: MOST_POINTS,
    value: value || null,
    oninput: (event) => act(Number(event.currentTarget.value)),
    ...more,
  });

/** @param {Option} option @param {SetupView["rules"]} rules that it changes */
export function optionFields({ name, kind, label }, rules) {
  if (kind === "switch") return checkbox(t(label), Boolean(rules[name]), (isOn) => (rules[name] = isOn));
  if (kind === "count") return countField(t(label), rules[name], (count) => (rules[name] = count || null));
  return sideNames().map((_, side) =>
    countField(withSideName(t(label), side), draft.targets[side], (count) => (draft.targets[side] = count), {
      name: name + side,
      placeholder: side ? t("lineup.same") : null,
    }),
  );
}

/** For a name, a target or an option that was wrong from the start. @param {MatchView} match */
export function correctLineup({ id, game, setup, sides, is_recorded }) {
  const rules = { ...setup.rules };
  let typed = [...setup.players];
  const handicaps = sides.map((_, side) => ({
    key: sideKey(side, typed),
    target: targetOf(setup, side),
  }));
  const [names, options] = [html("div", { class: "lineup" }), html("div", { class: "lineup" })];

  /** It goes with its player. A new name takes over one that is left. @param {number} side */
  function handicapOf(side) {
    const keys = sides.map((_, each) => sideKey(each, typed));
    const nearest = rotated(handicaps, side);
    return (
      nearest.find(({ key }) => key === keys[side]) ?? nearest.find(({ key }) => !keys.includes(key)) ?? nearest[0]
    );
  }

  /** @param {Option} option */
  const fields = (option) =>
    option.kind === "count by side"
      ? sideNames(typed).map((name, side) =>
          countField(
            `${t(option.label)}: ${name}`,
            handicapOf(side).target,
            (count) => (handicapOf(side).target = count),
          ),
        )
      : optionFields(option, rules);
  const drawOptions = () => fill(options, games[game].options.map(fields));

  /** @param {number} seat @param {string} name */
  function rename(seat, name) {
    typed[seat] = name.trim();
    drawOptions();
  }

  /** @param {string} value @param {number} seat */
  const nameField = (value, seat) =>
    field(usualName(seat), {
      value,
      required: true,
      maxlength: LONGEST_NAME,
      autocomplete: "off",
      oninput: (event) => rename(seat, event.currentTarget.value),
    });

  /** Singles and doubles have the same two sides. @param {number} count */
  function drawPlayers(count) {
    typed = Array.from({ length: count }, (_, seat) => typed[seat] ?? setup.players[seat] ?? "");
    const mayChange = sides.length === 2 && games[game].player_counts.includes(PLAYERS_IN_TEAMS);
    fill(names, mayChange && countButtons([2, PLAYERS_IN_TEAMS], count, drawPlayers), typed.map(nameField));
    drawOptions();
  }

  /** @param {string[]} players */
  async function save(players) {
    const targets = sides.map((_, side) => handicapOf(side).target);
    const any = targets.find(Boolean);
    if (any || rules.target) rules.target = any ? targets.map((each) => each || any) : [];
    const joined = await post("/page/matches/{match_id}/lineup", {
      match_id: id,
      body: { players, rules, seen: setup },
    });
    if (joined && setup.players.every((name) => draftNames().includes(name))) draftLike(game, { players, rules });
    if (joined || JSON.stringify(state.match?.setup) !== JSON.stringify(setup)) closeDialog();
    if (joined && joined !== id) go(`match=${joined}`);
  }

  const note = is_recorded && html("small", {}, t("lineup.whole_recording"));
  drawPlayers(typed.length);
  showDialog(
    t("lineup.correct"),
    form(() => withMeantNames(typed, save), note, names, options, submitButton(t("round.save"))),
  );
}

function drawLots() {
  const names = draftNames();
  const first = Math.floor(Math.random() * names.length);
  [draft.players, draft.targets] = [rotated(names, first), rotated(sideTargets(), first % sideNames().length)];
  toast(t("lineup.starts", { name: names[first] }));
}

/** @param {number} side @returns {HTMLInputElement | null} */
const targetInput = (side) => document.querySelector(`input[name=target${side}]`);

/** @param {number} seat @param {string} name */
function setPlayer(seat, name) {
  seatPlayer(seat, name);
  for (const side of sideNames().keys()) {
    const input = targetInput(side);
    if (input) input.value = String(draft.targets[side] || "");
  }
  showSideNames();
}

/** @param {number} count */
function countLabel(count) {
  if (count === 1) return t("lineup.alone");
  return count === PLAYERS_IN_TEAMS ? t("lineup.teams") : t("lineup.count", { count });
}

/** @param {number[]} counts @param {number} chosen @param {(count: number) => unknown} pick */
function countButtons(counts, chosen, pick) {
  return buttonRow(
    counts.map((count) => button(countLabel(count), () => pick(count), { "aria-pressed": count === chosen })),
  );
}

/**
 * @param {object} form
 * @param {string[]} form.offered games, where "" leaves it to the picture
 * @param {string} [form.usual] game
 * @param {string} form.label of the button
 * @param {(lineup: Lineup, fields: Record<string, string>) => unknown} form.act
 * @param {boolean} [form.isReady]
 * @param {(playerCount: number) => Child} [form.resultFields] for a match that has been played
 * @param {Child} [form.footer]
 */
export function lineupForm({ offered, usual = offered[0], label, act, isReady = true, resultFields, footer }) {
  const [place, known] = [html("div", { class: "lineup" }), knownNames()];

  /** @template {unknown[]} Values @param {(...values: Values) => unknown} change @returns {(...values: Values) => void} */
  const redrawing =
    (change) =>
    (...values) => {
      change(...values);
      draw();
    };

  /** @param {string} value @param {number} seat */
  function nameRow(value, seat) {
    /** @param {string} name */
    const setName = (name) => setPlayer(seat, name);
    const input = html("input", {
      value,
      autocomplete: "off",
      maxlength: LONGEST_NAME,
      placeholder: usualName(seat),
      "aria-label": usualName(seat),
      oninput: (event) => setName(event.currentTarget.value),
    });
    return html("div", { class: "row" }, input, namePicker(known, redrawing(setName)));
  }

  /** @param {string} game @param {string[]} players @param {Record<string, string>} fields */
  function submit(game, players, fields) {
    for (const [seat, name] of players.entries()) if (name !== draftNames()[seat]) setPlayer(seat, name);
    if (targetInput(0) && !draft.targets[0] && draft.targets.some(Boolean)) {
      targetInput(0)?.focus();
      return toast(t("lineup.no_target", { name: sideNames()[0] }));
    }
    rememberHandicaps();
    return act({ game: game || null, players, rules: chosenRules(game) }, fields);
  }

  function draw() {
    const game = draft.game && offered.includes(draft.game) ? draft.game : usual;
    if (game) keepTargetsFor(game);
    const counts = games[game]?.player_counts ?? [1, 2, 3, 4];
    if (!counts.includes(draft.players.length)) setPlayerCount(2);
    const playerCount = draft.players.length;
    /** @param {string} name */
    const title = (name) => games[name]?.title ?? t("lineup.any_game");
    fill(
      place,
      offered.length > 1 &&
        select(
          t("lineup.game"),
          offered,
          title,
          game,
          redrawing((chosen) => (draft.game = chosen)),
        ),
      form(
        (fields) => withMeantNames(draftNames(), (players) => submit(game, players, fields)),
        countButtons(counts, playerCount, redrawing(setPlayerCount)),
        draft.players.map(nameRow),
        playerCount > 1 &&
          html("small", {}, playerCount === PLAYERS_IN_TEAMS ? t("lineup.team_order") : t("lineup.order")),
        playerCount > 1 && !resultFields && button(t("lineup.lots"), redrawing(drawLots), { class: "quiet" }),
        games[game]?.options.map((option) => optionFields(option, draft.rules)),
        resultFields?.(playerCount),
        html("button", { class: "main", disabled: !isReady }, label),
        footer,
      ),
    );
    showSideNames();
  }

  draw();
  return place;
}
