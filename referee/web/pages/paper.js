// Typing in a match that was written on paper: its runs, or only its totals.

/** @import { Lineup } from "./lineup.js" */
/** @import { Child } from "./types" */
import { post } from "./api.js";
import { games } from "./config.js";
import { closeDialog, showDialog } from "./dialog.js";
import { button, buttonRow, fill, form, html, leaveFor, select, submitButton, toast } from "./dom.js";
import { rotated } from "./draft.js";
import { asFixtureOrFriendly, lineupForm, numberField, showSideNames, withSideName } from "./lineup.js";
import { dateField } from "./matches.js";
import { t, today } from "./text.js";

let hasRuns = false;

/** @param {number} playerCount @param {(label: string, side: number) => Child} withName */
function resultFields(playerCount, withName) {
  const [place, sides] = [html("div", { class: "lineup" }), [...Array(playerCount).keys()]];
  const runs = sides.map((side) => {
    const input = html("input", { name: `runs${side}`, required: true, placeholder: "3 0 5 1" });
    return html("label", { class: "above" }, withName(t("paper.runs_by_inning"), side), input);
  });
  const totals = sides.map((side) => [
    numberField(withName(t("sheet.points"), side), { name: `points${side}` }),
    numberField(withName(t("sheet.high_run"), side), { name: `high${side}`, required: false }),
  ]);
  const innings = numberField(t("sheet.innings"), { name: "innings" });

  /** @param {boolean} withRuns */
  function draw(withRuns) {
    hasRuns = withRuns;
    const tabs = [false, true].map((each) =>
      button(t(each ? "paper.runs" : "paper.totals"), () => draw(each), { "aria-pressed": each === hasRuns }),
    );
    fill(place, buttonRow(tabs), hasRuns ? runs : [totals, innings]);
    showSideNames();
  }

  draw(hasRuns);
  /** @param {string} value @param {Child} label */
  const ending = (value, label) =>
    html("label", {}, html("input", { type: "radio", name: "ending", value, checked: value === "whole" }), label);
  const givingUp = playerCount === 2 && sides.map((side) => ending(`side${side}`, withName(t("fact.gave_up"), side)));
  return [
    dateField(today()),
    place,
    ending("whole", t("paper.played_out")),
    ending("stopped", t("paper.stopped")),
    givingUp,
  ];
}

/** Phones put a full stop for a second space. */
const BETWEEN_RUNS = / *[,;\t] *|\.? +/;

/** Score sheets have a dash for an inning with no point. An empty cell may be no inning. @param {string} text */
const parseRuns = (text) =>
  text
    .replace(/^ +|[. ]+$/g, "")
    .split(BETWEEN_RUNS)
    .map((run) => (run === "-" ? 0 : Number(run || Number.NaN)));

/** Null if it cannot be read. @param {number[]} sides in order of play @param {Record<string, string>} fields */
function resultIn(sides, fields) {
  const runs = hasRuns ? sides.map((side) => parseRuns(fields[`runs${side}`])) : [];
  const totals = (hasRuns ? [] : sides).map((side) => ({
    points: Number(fields[`points${side}`]),
    high_run: Number(fields[`high${side}`]),
    innings: Number(fields.innings),
  }));
  const given_up_by = /** @type {const} */ ([0, 1]).find((place) => fields.ending === `side${sides[place]}`);
  const result = { runs, totals, played: fields.played, was_stopped: fields.ending === "stopped", given_up_by };
  if (runs.flat().every((run) => Number.isInteger(run) && run >= 0)) return result;
  toast(t("paper.no_runs"));
  return null;
}

/** The targets are the competition's. @param {string} competition_id @param {string[]} players @param {string} title */
export function enterForCompetition(competition_id, players, title) {
  let first = 0;
  /** @param {Record<string, string>} fields */
  async function save(fields) {
    const result = resultIn(rotated([0, 1], first), fields);
    const body = result && { ...result, players: rotated(players, first) };
    if (body && (await post("/page/competitions/{competition_id}/paper", { competition_id, body }))) closeDialog();
  }
  const paperForm = form(
    save,
    select(
      t("paper.who_started"),
      [0, 1],
      (side) => players[side],
      first,
      (side) => (first = side),
    ),
    resultFields(players.length, (label, side) => `${label}: ${players[side]}`),
    submitButton(t("round.save")),
  );
  showDialog(title, html("div", { class: ["lineup", "typed"] }, paperForm));
}

/** Whoever is named first started. @param {Lineup} lineup @param {Record<string, string>} fields */
async function save({ game, players, rules }, fields) {
  const result = resultIn([...players.keys()], fields);
  if (!game || !result) return;
  const saveFriendly = async () => {
    const id = await post("/page/paper", { body: { game, players, rules, ...result } });
    if (id) leaveFor(`match=${id}`);
  };
  /** @param {string} competition_id */
  const saveFixture = async (competition_id) =>
    (await post("/page/competitions/{competition_id}/paper", { competition_id, body: { ...result, players } })) &&
    leaveFor(`competition=${competition_id}`);
  return asFixtureOrFriendly(game, players, saveFixture, saveFriendly);
}

/** @param {HTMLElement} screen */
export function showPaper(screen) {
  /** By the number of players, so that picking a name loses nothing. @type {Child[]} */
  const typed = [];
  const paperForm = lineupForm({
    offered: Object.keys(games).filter((name) => games[name].in_innings),
    label: t("round.save"),
    act: save,
    resultFields: (count) => (typed[count] ??= resultFields(count, withSideName)),
  });
  fill(screen, html("h2", {}, t("start.paper")), paperForm);
}
