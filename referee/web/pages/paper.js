// Typing in a match that was written on paper: its runs, or only its totals.

/** @import { Lineup } from "./lineup.js" */
/** @import { SetupView } from "./schema" */
/** @import { Child } from "./types" */
import { post } from "./api.js";
import { games } from "./config.js";
import { button, buttonRow, fill, go, html, toast } from "./dom.js";
import { draft, draftOf, lineupForm, numberField, usualName } from "./lineup.js";
import { dateField } from "./matches.js";
import { t, today } from "./text.js";

let hasRuns = false;
/** That the next form is for. @type {string | null} */
let nextCompetition = null;

/** @param {string} id @param {string} game @param {SetupView} setup */
export function enterForCompetition(id, game, setup) {
  Object.assign(draft, draftOf(game, setup));
  nextCompetition = id;
  go("paper");
}

/** @param {number} playerCount */
function resultFields(playerCount) {
  const place = html("div", { class: "lineup" });
  const names = Array.from({ length: playerCount }, (_, side) => usualName(side));
  const runs = names.map((name, side) => {
    const input = html("input", { name: `runs${side}`, required: true, placeholder: "3 0 5 1" });
    return html("label", { class: "above" }, t("paper.runs_of", { name }), input);
  });
  const totals = names.map((name, side) => [
    numberField(`${t("sheet.points")}: ${name}`, { name: `points${side}` }),
    numberField(`${t("sheet.high_run")}: ${name}`, { name: `high${side}`, required: false }),
  ]);
  const innings = numberField(t("sheet.innings"), { name: "innings" });

  /** @param {boolean} withRuns */
  function draw(withRuns) {
    hasRuns = withRuns;
    const tabs = [false, true].map((each) =>
      button(t(each ? "paper.runs" : "paper.totals"), () => draw(each), { "aria-pressed": each === hasRuns }),
    );
    fill(place, buttonRow(tabs), hasRuns ? runs : [totals, innings]);
  }

  draw(hasRuns);
  return [dateField(today()), place];
}

/** Score sheets have a dash for an inning with no point. @param {string} text */
const parseRuns = (text) => (text.match(/[^\s,;.]+/g) ?? []).map((run) => (run === "-" ? 0 : Number(run)));

/** @param {Lineup} lineup @param {Record<string, string>} fields @param {string | null} competition */
async function save({ game, players, rules }, fields, competition) {
  const sides = [...players.keys()];
  const runs = hasRuns ? sides.map((side) => parseRuns(fields[`runs${side}`])) : [];
  const totals = (hasRuns ? [] : sides).map((side) => ({
    points: Number(fields[`points${side}`]),
    high_run: Number(fields[`high${side}`]),
    innings: Number(fields.innings),
  }));
  if (!runs.flat().every((run) => Number.isInteger(run) && run >= 0)) return toast(t("paper.no_runs"));
  const id =
    game &&
    (await post("/page/paper", { body: { game, players, rules, runs, totals, played: fields.played, competition } }));
  if (id) go(competition ? `competition=${competition}` : `match=${id}`);
}

/** @param {HTMLElement} screen */
export function showPaper(screen) {
  const competition = nextCompetition;
  nextCompetition = null;
  if (competition) addEventListener("hashchange", () => (draft.targets = []), { once: true });
  /** By the number of players, so that picking a name loses nothing. @type {Child[]} */
  const typed = [];
  const paperForm = lineupForm({
    offered: competition ? [draft.game] : Object.keys(games).filter((name) => games[name].in_innings),
    label: t("round.save"),
    act: (lineup, fields) => save(lineup, fields, competition),
    resultFields: (count) => (typed[count] ??= resultFields(count)),
  });
  fill(screen, html("h2", {}, t("start.paper")), paperForm);
}
