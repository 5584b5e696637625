// The buttons with which the players have the last word.

/** @import { AnnotationData, CallView, MatchView } from "./schema" */
/** @import { Play } from "./scoreboard.js" */
import { address, post } from "./api.js";
import {
  addShot,
  annotate,
  annotateNext,
  annotation,
  following,
  playByHand,
  queueLength,
  undoOrRedo,
} from "./changes.js";
import { isOwner } from "./config.js";
import { chooseFromGroups, showDialog } from "./dialog.js";
import { button, form, go, html, list, submitButton, toast } from "./dom.js";
import { draftLike, PLAYERS_IN_TEAMS, rotated, targetOf, targetsOf } from "./draft.js";
import { askWhichTable, correctLineup, goToTable, MOST_POINTS, numberField, startMatch } from "./lineup.js";
import { askForVideo, showDetails } from "./matches.js";
import { correctBoardButton, enterRoundButton, photoButton } from "./rounds.js";
import { spendTap } from "./taps.js";
import { callName, day, dotted, t } from "./text.js";

/** In teams, each player. @param {MatchView} match @param {string | null} chosen player */
const shooters = ({ setup: { players }, sides }, chosen) =>
  players.map((name, seat) => {
    const second_partner = players.length > sides.length ? seat >= sides.length : null;
    const annotations = [annotation("shooter", { side: seat % sides.length, second_partner })];
    return { label: name, is_chosen: name === chosen, annotations };
  });

/** @param {MatchView} match @param {number} side */
const mostPoints = ({ setup }, side) => targetOf(setup, side) ?? MOST_POINTS;

/** The numbers of a run or a total. @param {MatchView} match @param {CallView} call @param {AnnotationData} typed */
function numbersForm(match, call, { kind, fields = {} }) {
  const inputs = Object.entries(fields).map(([name, value]) => {
    const [required, max] = [name !== "high_run", name === "innings" ? MOST_POINTS : mostPoints(match, call.side)];
    return numberField(t(`sheet.${name}`), { name, required, max, value: required || value ? String(value) : null });
  });
  /** @param {Record<string, string>} texts */
  const save = (texts) => {
    const numbers = Object.entries(texts).map(([name, text]) => [name, Number(text)]);
    annotate(match, call.number, [annotation(kind, Object.fromEntries(numbers))]);
  };
  return html("div", { class: "typed" }, form(save, inputs, submitButton(t("round.save"))));
}

/**
 * @param {MatchView} match @param {number} side @param {(...run: AnnotationData[]) => unknown} enter
 * @param {number} madeBefore it, if that is known
 */
function askForRun(match, side, enter, madeBefore = 0) {
  const run = form(
    ({ points }) => enter(annotation("run", { points: Number(points) }), annotation("foul", { called: false })),
    numberField(t("page.run_points"), { name: "points", max: mostPoints(match, side) - madeBefore, autofocus: true }),
    submitButton(t("round.save")),
  );
  showDialog(t("page.run_of", { name: match.sides[side].name }), run);
}

/** A run can take its place. @param {MatchView} match @param {CallView} call */
const isTappedMiss = (match, call) => match.takes_runs && call.is_added && call.unit === "shot" && call.tone !== "good";

/** @param {MatchView} match @param {CallView} call */
function correct(match, call) {
  const players = shooters(match, call.player);
  const isRound = call.unit === "round";
  const noShot = { label: t(isRound ? "page.no_round" : "page.no_shot"), annotations: [annotation("dismissed")] };
  const run = { label: t("page.run"), annotations: [] };
  const groups = [
    ...(match.shown?.corrections ?? []).map(({ title, choices }, place) => ({
      title,
      choices: isTappedMiss(match, call) && place === 0 ? [...choices, run] : choices,
    })),
    { title: t("page.who_shot"), choices: players.length > 1 && call.unit !== "total" ? players : [] },
    { title: t(isRound ? "choice.round" : "page.no_shot_help"), choices: call.unit === "total" ? [] : [noShot] },
  ];
  const title = t("page.correct_this", { name: callName(match, call) });
  /** @param {AnnotationData[]} said */
  const say = (...said) => annotate(match, call.number, said);
  chooseFromGroups(
    title,
    groups,
    (choice) => (choice === run ? askForRun(match, call.side, say) : say(...choice.annotations)),
    correctBoardButton(match),
    match.shown?.typed && numbersForm(match, call, match.shown.typed),
  );
}

/** @param {MatchView} match @param {CallView} [call] */
function addMissedShot(match, call, isBefore = false) {
  const { players } = match.setup;
  /** Ahead of the first shot it is the seat before, so that all later shots keep their players. @param {number} side */
  const partner = (side) =>
    isBefore && call === match.calls[0] && players.length === PLAYERS_IN_TEAMS
      ? (players.indexOf(call.player) + (side === call.side ? 0 : 3)) % PLAYERS_IN_TEAMS >= 2
      : null;
  const groups = match.sides.map(({ name, missed_shots }, side) => {
    /** @param {AnnotationData[]} said */
    const add = (...said) =>
      addShot(match, [annotation("shooter", { side, second_partner: partner(side) }), ...said], call?.number, isBefore);
    const shots = missed_shots.map(({ label, annotations }) => ({ label, act: () => add(...annotations) }));
    /** @type {typeof add} */
    const addRun = (...said) =>
      call?.side === side && !isBefore && isTappedMiss(match, call) ? annotate(match, call.number, said) : add(...said);
    const runs = match.takes_runs ? [{ label: t("page.run"), act: () => askForRun(match, side, addRun) }] : [];
    return { title: name, choices: [...shots, ...runs] };
  });
  const number = call && match.calls.indexOf(call) + 1;
  const [before, after] = [t("page.add_before", { number }), t("page.add_after", { number })];
  chooseFromGroups(
    call ? (isBefore ? before : after) : t("page.add_shot"),
    groups,
    ({ act }) => act(),
    call && button(isBefore ? after : before, () => addMissedShot(match, call, !isBefore), { class: "quiet" }),
  );
}

/** The shot that is being played may be called while the players choose. It keeps its number. @param {MatchView} match */
function callFoul(match) {
  const lastCalls = match.sides.flatMap((_, side) => match.calls.findLast((call) => call.side === side) ?? []);
  const choices = [
    { label: t("page.shot_now", { name: match.next_player }), number: match.next_number },
    ...lastCalls.map((call) => ({
      label: `${callName(match, call)}, ${call.player}: ${call.headline}`,
      number: call.number,
    })),
  ];
  chooseFromGroups(t("page.which_foul"), [{ choices }], ({ number }) =>
    annotate(match, number, [annotation("foul")], number !== match.next_number),
  );
}

/** It is refused if a shot is called meanwhile, which would then lie beyond the end. @param {MatchView} match */
function endNow(match) {
  const { title, choices } = match.endings;
  chooseFromGroups(title, [{ choices }], ({ about, annotations }) => annotate(match, about ?? 0, annotations, true));
}

/** @param {MatchView} match */
function giveTurn(match) {
  const choices = shooters(match, match.next_player);
  chooseFromGroups(t("page.whose_turn_is_it"), [{ choices }], ({ annotations }) => annotateNext(match, annotations));
}

/** @param {MatchView} match */
function showDownloads({ id, downloads }) {
  const links = downloads.toReversed().map((name) => {
    const href = address("/page/matches/{match_id}/download/{name}", { match_id: id, name });
    const onclick = () => name === "video" && toast(t("download.wait"));
    return html("a", { href, download: "", onclick }, t(`download.${name}`));
  });
  showDialog(t("page.downloads"), list(links));
}

/** @param {MatchView} match @param {Play} play */
function playOn({ id }, { current, is_taken }) {
  const act = async () =>
    (await post("/page/matches/{match_id}/play-on", { match_id: id, body: { current } })) && go("");
  const elsewhere = async () => goToTable(await post("/page/tables/play-on/{match_id}", { match_id: id }));
  if (!is_taken || id === current) return act();
  askWhichTable(t("page.play_on"), act, elsewhere);
}

/** The next player starts. @param {MatchView} match @param {Play} play */
function rematch({ game, setup }, play) {
  const rules = setup.rules.target ? { ...setup.rules, target: rotated(targetsOf(setup), 1) } : setup.rules;
  startMatch({ game, players: rotated(setup.players, 1), rules, by_hand: !play.isWatched }, play);
}

/** @param {MatchView} match @param {Play} play */
function nextPlayers({ game, setup }, { isWatched }) {
  draftLike(game, setup);
  go(isWatched ? "setup" : "hand");
}

/** @param {MatchView} match */
export function handButtons(match) {
  if (match.board) return [photoButton(match, match.board), enterRoundButton(match, match.board)];
  const needsFigure = match.panel.some(({ announces }) => announces.length) && !match.upcoming;
  const side = match.next_side ?? 0;
  const enterRun = () => askForRun(match, side, (run) => playByHand(match, [run]), match.sides[side].score);
  const waiting = html("b");
  const showWaiting = () =>
    (waiting.textContent = queueLength > 1 ? ` ${t("page.taps_waiting", { taps: queueLength })}` : "");
  const buttons = match.by_hand.map(({ label, annotations }, place) => {
    const play = () => {
      spendTap();
      playByHand(following(match), annotations).then(showWaiting);
      showWaiting();
    };
    const isPointOfARun = match.takes_runs && place === 0; // after any other, it is somebody else's turn
    return button(label, play, { "data-repeats": isPointOfARun && `${label} ${match.next_player}` });
  });
  return [
    html("p", {}, t(needsFigure ? "page.tap_figure" : "page.how_did_it_go", { name: match.next_player }), waiting),
    buttons,
    match.takes_runs && button(t("page.run"), enterRun),
  ];
}

/** @param {MatchView} match @param {Play} play */
const hasJustEnded = (match, play) => play.isCurrent && !play.isOn && !match.is_recorded;

/** They stay in reach on a phone. @param {MatchView} match @param {Play} play @param {CallView} [call] */
export function mainActions(match, play, call) {
  /** @param {"undo" | "redo"} way @param {string} key */
  const undoButton = (way, key) =>
    button([t(`page.${way}`), match[way] && html("small", {}, match[way])], () => undoOrRedo(match, way), {
      disabled: !match[way],
      "aria-keyshortcuts": key,
    });
  const pause = () => post("/page/matches/{match_id}/pause", { match_id: match.id });
  const onward = match.competition
    ? button(t("competition.standings"), () => go(`competition=${match.competition}`), { class: "main" })
    : button(t("page.rematch"), () => rematch(match, play), { class: "main" });
  return [
    button(t("page.correct"), () => call && correct(match, call), { disabled: !call, "aria-keyshortcuts": "c" }),
    undoButton("undo", "u"),
    match.redo && undoButton("redo", "y"),
    play.isOn && play.isWatched && !play.isPaused && button(t("page.pause"), pause, { "aria-keyshortcuts": "p" }),
    (play.isPaused || (play.isOn && !play.isCurrent)) &&
      button(t("page.play_on"), () => playOn(match, play), { class: "main", "aria-keyshortcuts": "p" }),
    hasJustEnded(match, play) && onward,
  ];
}

/** @param {MatchView} match @param {Play} play @param {CallView} [call] */
export function moreActions(match, play, call) {
  const { warnings, next_is_foul } = match;
  const isOn = play.isOn && play.isCurrent;
  const foul = next_is_foul ? t("page.foul_ahead", { name: match.next_player }) : t("call.foul");
  const details = dotted(day(match.played), !match.counts && t("details.does_not_count"));
  const paragraphs = warnings.map((text) => html("p", {}, text));
  return [
    hasJustEnded(match, play) && button(t("page.next_players"), () => nextPlayers(match, play)),
    isOn &&
      play.isWatched &&
      button(foul, () => callFoul(match), { "aria-pressed": next_is_foul || null, "aria-keyshortcuts": "f" }),
    isOn && match.sides.length > 1 && button(t("page.whose_turn"), () => giveTurn(match), { "aria-keyshortcuts": "t" }),
    (match.by_camera || match.is_recorded || !match.board) &&
      (call ? call.unit !== "total" : play.isOn || match.is_recorded) &&
      button(t("page.add_shot"), () => addMissedShot(match, call), { "aria-keyshortcuts": "a" }),
    isOn && match.endings.choices.length > 0 && button(t("page.end_match"), () => endNow(match)),
    !match.competition && button(t("lineup.correct"), () => correctLineup(match)),
    button(t("page.downloads"), () => showDownloads(match)),
    isOwner && !isOn && button(details, () => showDetails(match)),
    isOwner && match.lost_video && button(t("details.find_video"), () => askForVideo(match), { class: "warned" }),
    warnings.length > 0 &&
      button(`${t("page.warnings")} (${warnings.length})`, () => showDialog(t("page.warnings"), paragraphs), {
        class: "warned",
      }),
  ];
}
