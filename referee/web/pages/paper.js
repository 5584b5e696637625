// Typing in a match that was written on paper: its runs, or only its totals.

import { button, field, fill, html, toast } from "./dom.js";
import { games, t, today } from "./language.js";
import { draft, lineupForm } from "./lineup.js";
import { order } from "./referee.js";

let hasRuns = false;
let competition = null;

export function enterForCompetition(id, game, { players, rules }) {
  Object.assign(draft, { game, players: [...players], rules: structuredClone(rules) });
  [competition, location.hash] = [id, "paper"];
}

const count = (name, label, required = true) => field(label, { type: "number", name, min: 0, max: 9999, required });

function figures(sideCount) {
  const place = html("div", { class: "lineup" });
  const sides = Array.from({ length: sideCount }, (_, side) => [side, t("lineup.player", { number: side + 1 })]);
  const runs = ([side, name]) => html("label", { class: "above" }, t("paper.runs_of", { name }), html("input", { name: `runs${side}`, required: true, placeholder: "3 0 5 1" }));
  const totals = ([side, name]) => [count(`points${side}`, `${t("sheet.points")}: ${name}`), count(`high${side}`, `${t("sheet.high_run")}: ${name}`, false)];
  const way = (code, isRuns) => button(t(code), () => ((hasRuns = isRuns), draw()), { "aria-pressed": hasRuns === isRuns });
  const draw = () =>
    fill(
      place,
      html("div", { class: "buttons" }, way("paper.totals", false), way("paper.runs", true)),
      hasRuns ? sides.map(runs) : [sides.map(totals), count("innings", t("sheet.innings"))],
    );
  draw();
  return [field(t("filing.played"), { type: "date", name: "played", value: today(), max: today(), required: true }), place];
}

async function enter(lineup, fields, id) {
  const number = (name) => fields[name].valueAsNumber || 0;
  const runs = (_, side) => fields[`runs${side}`].value.split(/[\s,;.]+/).filter(Boolean).map((run) => (run === "-" ? 0 : Number(run)));
  const total = (_, side) => ({ points: number(`points${side}`), high_run: number(`high${side}`), innings: number("innings") });
  const typed = hasRuns ? { runs: lineup.players.map(runs) } : { totals: lineup.players.map(total) };
  if (typed.runs?.flat().some((run) => !(Number.isInteger(run) && run >= 0))) return toast(t("paper.no_runs"));
  const answer = await order("paper", { ...lineup, ...typed, played: fields.played.value, competition: id });
  if (answer) location.hash = id ? `competition=${id}` : `match=${answer.id}`;
}

export function showPaper(sheet) {
  const [names, id] = [competition ? [draft.game] : Object.keys(games).filter((name) => games[name].in_innings), competition];
  competition = null;
  const act = (lineup, fields) => enter(lineup, fields, id);
  const typed = {}; // by the number of players, so that picking a name loses nothing
  if (id) addEventListener("hashchange", () => (draft.rules.target = []), { once: true });
  fill(sheet, html("h2", {}, t("door.paper")), lineupForm({ names, label: t("round.save"), act, fields: (count) => (typed[count] ??= figures(count)) }));
}
