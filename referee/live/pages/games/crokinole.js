import { circle, diagram as drawn, label, line } from "../diagram.js";
import { html } from "../dom.js";
import { capitalised, t, translated } from "../language.js";
import { word } from "../referee.js";

const VALUES = [0, 5, 10, 15];
const MOST_TWENTIES = 2; // in one shot
const DITCH_MM = 26;
const DISC_RADIUS_MM = 15.9;
const HOLE_RADIUS_MM = 17.5;
const PEG_RADIUS_MM = 5;

export const title = "Crokinole";
export const lengthsMm = [];
export const handles = [
  [0.5, 0.2],
  [0.7, 0.5],
  [0.5, 0.8],
  [0.3, 0.5],
];
export const handlesHelp = () => t("Drag the handles onto the outer ring, a quarter turn apart.");
export const opening = () => t("The first disc that is shot sets the colours.");
export const options = () => ({
  house_rules: t("House rule: direct shots only"),
  tournament: t("Tournament: four rounds, for 2, 1 or 0 points"),
});

const foul = (called) => word("foul", { called });
const twenties = (counts, side, count) => word("twenties", { counts: counts.with(side, count) });
const letter = (place) => String.fromCharCode("A".charCodeAt(0) + place);

export function facts({ standing, setup, next_side }, side) {
  const player = setup.players.length > 2 && side === next_side && standing.next_player;
  return [player, standing.colours[side] && capitalised(translated(standing.colours[side]))].filter(Boolean);
}

export const upcoming = ({ standing }) => `${t("This round")} ${standing.round_points.join(" – ")}`;

export function standing({ standing, sides, status }) {
  const row = (name, cells, kind) =>
    html(
      "tr",
      { class: kind },
      html("th", { scope: "row" }, name),
      cells.map((cell, side) => html("td", { class: `side-${side}` }, cell)),
    );
  const discs = (count) =>
    html(
      "span",
      { class: "discs" },
      count,
      html(
        "span",
        {},
        Array.from({ length: count }, () => html("i", { class: "made" })),
      ),
    );
  const result = ({ points, awarded }) =>
    points.map((each, side) => [each, awarded[side] > 0 && html("b", {}, `+${awarded[side]}`)]);
  const headings = sides.map((name, side) => html("th", { class: `side-${side}`, scope: "col" }, name));
  const isOn = status === "playing";
  return html(
    "table",
    { class: "rounds" },
    html("tr", {}, html("th", {}, isOn && t("Round {}", standing.rounds.length + 1)), headings),
    isOn && row(t("This round"), standing.round_points, "now"),
    isOn && row(t("Twenties"), standing.twenties, "now"),
    isOn && row(t("Discs left"), standing.discs_left.map(discs), "now"),
    standing.rounds.map((round, place) => row(t("Round {}", place + 1), result(round), "past")).reverse(),
  );
}

export function tell({ sides }, call) {
  const sunk = call.twenties.flatMap((count, side) =>
    count
      ? [(side === call.side ? t("Twenty") : t("Twenty for {}", sides[side])) + (count > 1 ? ` × ${count}` : "")]
      : [],
  );
  const lifts = call.to_lift.flatMap((count, side) => (count ? [t("{} of {}’s", count, sides[side])] : []));
  return {
    kind: call.valid ? "good" : "bad",
    headline: call.valid ? sunk.join(", ") || t("Valid") : [t("Foul"), ...sunk].join(". "),
    detail: `${capitalised(translated(call.reason))}. ${lifts.length ? t("Lift off: {}.", lifts.join(", ")) : ""}`,
  };
}

export const answers = (match, { valid }) => [
  { label: valid ? t("It was a foul") : t("It was valid"), words: [foul(valid)] },
];

export function corrections({ sides, calls, standing }, call, drawing) {
  const endsRound = call.round < (calls[calls.indexOf(call) + 1]?.round ?? standing.rounds.length);
  const either = (yes, no, isYes, said) => [
    { label: yes, chosen: isYes, words: [said(true)] },
    { label: no, chosen: !isYes, words: [said(false)] },
  ];
  const sunk = (name, side) => ({
    title: t("Twenties for {}", name),
    choices: Array.from({ length: MOST_TWENTIES + 1 }, (_, count) => ({
      label: count,
      chosen: count === call.twenties[side],
      words: [twenties(call.twenties, side, count)],
    })),
  });
  const worth = (disc, place) => ({
    title: t("Disc {}, of {}", letter(place), sides[disc.side]),
    choices: VALUES.map((value) => ({
      label: value,
      chosen: value === disc.value,
      words: [word("disc_value", { disc: disc.id, value })],
    })),
  });
  return [
    { title: t("The call"), choices: either(t("Valid"), t("Foul"), call.valid, (valid) => foul(!valid)) },
    ...sides.map(sunk),
    ...played(drawing).map(worth),
    {
      title: t("The round"),
      choices: either(t("Ends here"), t("Goes on"), endsRound, (over) => word("round_over", { over })),
    },
  ];
}

export const missedShots = (match, side) => [
  { label: t("Valid"), words: [foul(false)] },
  { label: t("Twenty"), words: [foul(false), twenties([0, 0], side, 1)] },
  { label: t("Foul"), words: [foul(true)] },
];

/** The discs that this shot moved. They are lettered, so that players can say what each is worth. */
const played = (drawing) => drawing?.discs.filter((disc) => disc.played) ?? [];

/** In its real colour, with a rim in its side's. */
function disc(place, side, colourName) {
  const shape = circle(place, DISC_RADIUS_MM, "piece", `side-${side}`);
  const colour = colourName?.replace(" ", "").replace("natural", "wheat");
  if (CSS.supports("color", colour)) shape.style.fill = colour;
  return shape;
}

export function diagram({ surface, turn_deg, standing }, drawing) {
  const { rings_mm, edge_mm, pegs_mm, quadrant_lines_deg } = surface;
  const at = (radius, degrees) => [Math.cos, Math.sin].map((part) => radius * part((degrees * Math.PI) / 180));
  const { trails = [], contacts = [], discs = [], sides = {} } = drawing ?? {};
  return drawn(
    [edge_mm + DITCH_MM, edge_mm + DITCH_MM],
    turn_deg,
    [
      circle([0, 0], edge_mm + DITCH_MM, "rail"),
      circle([0, 0], edge_mm, "wood"),
      circle([0, 0], HOLE_RADIUS_MM, "rail"),
    ],
    rings_mm.map((radius) => circle([0, 0], radius, "ring")),
    quadrant_lines_deg.map((degrees) => line([at(rings_mm[1], degrees), at(rings_mm[2], degrees)], "ring")),
    pegs_mm.map((peg) => circle(peg, PEG_RADIUS_MM, "peg")),
    trails.map(({ piece, points_mm }) => line(points_mm, "trail", `side-${sides[piece]}`)),
    contacts.map(({ place_mm }) => circle(place_mm, PEG_RADIUS_MM, "contact")),
    discs.map(({ place_mm, side, lift }) => [
      lift && circle(place_mm, 1.7 * DISC_RADIUS_MM, "lift"),
      disc(place_mm, side, standing.colours[side]),
    ]),
    played(drawing).map(({ place_mm }, place) => label(place_mm, turn_deg, letter(place))),
  );
}
