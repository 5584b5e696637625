// Who is about to play what. What has been typed outlives a change of screen.

/** @import { SetupView } from "./schema" */
import { config, games } from "./config.js";
import { t } from "./text.js";

export const PLAYERS_IN_TEAMS = 4;
const USUAL_NAMES = /^(Player|Speler) \d$/;

/** @param {SetupView} setup */
export const targetsOf = ({ rules }) => (Array.isArray(rules.target) ? rules.target : []);

/** One target holds for all sides. @param {SetupView} setup @param {number} side @returns {number | undefined} */
export const targetOf = (setup, side) => targetsOf(setup)[side] ?? targetsOf(setup)[0];

/** @template Item @param {Item[]} items @param {number} first */
export const rotated = (items, first) => [...items.slice(first), ...items.slice(0, first)];

/** A target of 0 is one that was left empty. */
export const draft = {
  game: "",
  players: [""],
  rules: { ...config.setup.rules },
  targets: [0],
};

let targetsGame = "";
/** Unequal targets that have been played to, by side. @type {Map<string, number>} */
const handicaps = new Map();

/** Targets mean nothing in another game. @param {string} game */
export function keepTargetsFor(game) {
  if (targetsGame && game !== targetsGame) {
    draft.targets = [];
    handicaps.clear();
  }
  targetsGame = game;
}

/** @param {number} seat */
export const usualName = (seat) => t("lineup.player", { number: seat + 1 });

export const draftNames = () => draft.players.map((name, seat) => name.trim() || usualName(seat));

export const sideNames = (names = draftNames()) =>
  names.length === PLAYERS_IN_TEAMS ? [0, 1].map((side) => `${names[side]} & ${names[side + 2]}`) : names;

export const sideTargets = () => sideNames().map((_, side) => draft.targets[side] || draft.targets[0] || 0);

/** @param {number} side */
export const sideKey = (side, names = draftNames()) =>
  sideNames(names)[side].toLowerCase().split(" & ").toSorted().join();

export function rememberHandicaps() {
  const targets = sideTargets();
  for (const [side, target] of targets.entries()) {
    if (target) handicaps.set(sideKey(side), new Set(targets).size > 1 ? target : 0);
  }
}

/** @param {string} game @param {SetupView} setup */
export function draftLike(game, setup) {
  keepTargetsFor(game);
  const players = setup.players.map((name) => name.replace(USUAL_NAMES, ""));
  Object.assign(draft, { game, players, targets: [...targetsOf(setup)] });
  rememberHandicaps();
}

draftLike(config.game ?? "", config.setup);

/** @param {string} game @returns {SetupView["rules"]} */
export function chosenRules(game) {
  const isSame = new Set(sideTargets()).size === 1;
  const targets = isSame ? sideTargets().slice(0, 1).filter(Boolean) : sideTargets();
  const options = games[game]?.options ?? [];
  return Object.fromEntries(
    options.map(({ name, kind }) => [name, kind === "count by side" ? targets : draft.rules[name]]),
  );
}

/** A handicap comes and goes with its player. @param {number} seat @param {string} name */
export function seatPlayer(seat, name) {
  const side = seat % sideNames().length;
  const leaving = handicaps.get(sideKey(side));
  draft.players[seat] = name;
  const kept = draft.targets[side] === leaving ? 0 : draft.targets[side];
  draft.targets[side] = kept || handicaps.get(sideKey(side)) || 0;
}

/** @param {number} count */
export function setPlayerCount(count) {
  draft.players = Array.from({ length: count }, (_, seat) => draft.players[seat] ?? "");
  draft.targets = draft.targets.slice(0, sideNames().length);
}
