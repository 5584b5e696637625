import { circle, diagram as drawn, label, line } from "../diagram.js";
import { button, html, svg } from "../dom.js";
import { capitalised, t, translated } from "../language.js";
import { say, word } from "../referee.js";

const FIGURES = {
  frog: t("Frog"),
  red_first: t("Red First"),
  direct: t("Direct"),
  one_cushion: t("One Cushion"),
  two_cushions: t("Two Cushions"),
  three_cushions: t("Three Cushions"),
  cushion_first: t("Cushion First"),
};
const MOST_OF_EACH = 5;
const RAIL_MM = 90;
const YELLOW_BESIDE_MM = 180;
const BALL_ENLARGED = 1.25; // to be seen across a room

export const title = "Kikkeren";
export const lengthsMm = [2840, 2540, 2300, 2100, 1900];
export const handles = [
  [0.2, 0.25],
  [0.8, 0.25],
  [0.8, 0.75],
  [0.2, 0.75],
];
export const handlesHelp = () => t("Drag a handle to each corner of the cushions.");
export const options = () => ({ house_rules: t("House rule: Frog ends at the second ball") });
export const opening = () => t("Tap a figure to announce it, then shoot with yellow.");

const announced = (figure) => word("announced", { figure });
const ruled = (figures) => [word("overruled", { figures }), word("foul", { called: false })];
const named = (figures) => figures.map((figure) => FIGURES[figure]).join(", ");
const eachFigure = (choice) => Object.entries(FIGURES).map(([figure, label]) => ({ label, ...choice(figure) }));

export const facts = ({ standing }, side) => [
  t("Turns left {}", standing.turns_left[side]),
  t("Bonus {}", standing.bonuses[side]),
];

export const upcoming = ({ standing }) => FIGURES[standing.announced];

/** The cards of all sides in one table. A figure's name is the button that announces it. */
export function standing(match, { call, onSaid }) {
  const { cards } = match.standing;
  const pips = (count) => Array.from({ length: MOST_OF_EACH }, (_, n) => html("i", { class: n < count && "made" }));
  const row = ([figure, name], place) => {
    const isRefused = match.recorded ? !call : (cards[match.next_side]?.[figure] ?? MOST_OF_EACH) >= MOST_OF_EACH;
    const announce = async () => (await say(call, announced(figure))) && onSaid();
    const choice = button([html("kbd", {}, place + 1), name], announce, {
      disabled: isRefused,
      "aria-pressed": figure === (call ?? match.standing).announced,
      "aria-keyshortcuts": place + 1,
    });
    const cell = (card, side) => html("td", { class: `side-${side}`, "aria-label": card[figure] }, pips(card[figure]));
    return html("tr", {}, html("th", { scope: "row" }, choice), cards.map(cell));
  };
  const headings = match.sides.map((name, side) => html("th", { class: `side-${side}`, scope: "col" }, name));
  const prompt = call ? t("Announced") : t("Announce");
  return html(
    "table",
    { class: "cards" },
    html("tr", {}, html("th", {}, prompt), headings),
    Object.entries(FIGURES).map(row),
  );
}

export function tell(match, { announced, figures, points, foul, touches }) {
  const path = capitalised(touches.map((touched) => t(touched)).join(" → ") || t("nothing hit"));
  const withFigure = (text) => (announced ? `${FIGURES[announced]}: ${text}` : capitalised(text));
  if (foul) return { kind: "bad", headline: withFigure(t("foul")), detail: capitalised(translated(foul)) };
  if (points > 1) return { kind: "good", headline: withFigure(t("point and bonus")), detail: path };
  if (points) return { kind: "good", headline: withFigure(t("point")), detail: path };
  if (!announced && figures.length) return { kind: "plain", headline: t("Fits {}", named(figures)), detail: path };
  const detail = figures.length ? `${path}. ${t("That was {}.", named(figures))}` : path;
  return { kind: "bad", headline: withFigure(t("miss")), detail };
}

const asPoint = (call) => ruled([...call.figures, call.announced]);
const asMiss = (call) => ruled(call.figures.filter((figure) => call.announced && figure !== call.announced));

export function answers(match, call) {
  if (call.points) return [{ label: t("It was a miss"), words: asMiss(call) }];
  if (call.announced) return [{ label: t("It was a point"), words: asPoint(call) }];
  return call.figures.map((figure) => ({ label: t("{} was announced", FIGURES[figure]), words: [announced(figure)] }));
}

export function corrections(match, call) {
  const results = [
    call.announced && { label: t("Point"), chosen: call.points > 0, words: asPoint(call) },
    { label: t("Miss"), chosen: !call.points && !call.foul, words: asMiss(call) },
    { label: t("Foul"), chosen: Boolean(call.foul), words: [word("foul")] },
  ];
  const late = eachFigure((figure) => ({ chosen: figure === call.announced, words: [announced(figure)] }));
  return [
    { title: t("The call"), choices: results.filter(Boolean) },
    { title: t("What was announced"), choices: late },
  ];
}

export const missedShots = () => [
  { label: t("Miss"), words: ruled([]) },
  ...eachFigure((figure) => ({ label: `✓ ${FIGURES[figure]}`, words: [announced(figure), ...ruled([figure])] })),
];

function openingTrails({ length_mm }) {
  const spots = { red: [length_mm / 4, 0], white: [-length_mm / 4, 0], yellow: [-length_mm / 4, -YELLOW_BESIDE_MM] };
  return Object.entries(spots).map(([piece, spot]) => ({ piece, points_mm: [spot] }));
}

export function diagram({ surface, turn_deg }, drawing) {
  const [x, y, radius] = [surface.length_mm / 2, surface.width_mm / 2, surface.ball_radius_mm * BALL_ENLARGED];
  const turn = 180 * Math.round(turn_deg / 180);
  const trails = drawing?.trails ?? openingTrails(surface);
  const contacts = drawing?.contacts.filter(({ piece, other }) => [piece, other].includes(drawing.cue_ball)) ?? [];
  const box = (beyond, name) =>
    svg("rect", {
      x: -x - beyond,
      y: -y - beyond,
      width: 2 * (x + beyond),
      height: 2 * (y + beyond),
      rx: beyond / 2,
      class: name,
    });
  return drawn(
    [x + RAIL_MM, y + RAIL_MM],
    turn,
    [box(RAIL_MM, "rail"), box(RAIL_MM / 2, "cushion"), box(0, "cloth")],
    trails.map(({ piece, points_mm }) => [
      line(points_mm, "trail", piece),
      circle(points_mm[0], radius, "origin", piece),
    ]),
    trails.map(({ piece, points_mm }) => circle(points_mm.at(-1), radius, "piece", piece)),
    contacts.map(({ place_mm }, place) => [circle(place_mm, radius, "contact"), label(place_mm, turn, place + 1)]),
  );
}
