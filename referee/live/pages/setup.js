// The set-up page's forms: names and options, and saving the calibration.

import { button, byId, fill, html, whenChanged } from "./dom.js";
import { watchCamera } from "./fitting.js";
import { GAMES } from "./games/index.js";
import { t, translated } from "./language.js";
import { order, toast } from "./referee.js";

const MOST_PLAYERS = 4;
const LONGEST_NAME = 40;
let draft; // what has been typed, which outlives a change of game

const usualName = (place) => t("Player {}", place + 1);

function submitting(act) {
  return (event) => {
    event.preventDefault();
    act(event.target);
  };
}

function start(game) {
  const players = draft.players.map((name, place) => name.trim() || usualName(place));
  const chosen = Object.keys(GAMES[game].options()).map((option) => [option, draft[option]]);
  if (new Set(players.map((name) => name.toLowerCase())).size < players.length)
    toast(t("Give each player another name."));
  else order("start", { players, ...Object.fromEntries(chosen) });
}

function playersForm(game, counts) {
  const change = (players) => {
    draft.players = players;
    drawForms(game, counts, null);
  };
  const seat = (count) => change(Array.from({ length: count }, (_, place) => draft.players[place] ?? ""));
  const drawLots = () => {
    const names = draft.players.map((name, place) => name || usualName(place));
    const first = Math.floor(Math.random() * names.length);
    change([...names.slice(first), ...names.slice(0, first)]);
    toast(t("{} starts.", names[first]));
  };
  const inTeams = draft.players.length === MOST_PLAYERS;
  const name = (value, place) =>
    html("input", {
      value,
      class: `side-${inTeams ? place % 2 : place}`,
      maxlength: LONGEST_NAME,
      placeholder: usualName(place),
      "aria-label": usualName(place),
      oninput: (event) => (draft.players[place] = event.target.value),
    });
  const option = ([key, text]) =>
    html(
      "label",
      {},
      html("input", {
        type: "checkbox",
        checked: draft[key],
        onchange: (event) => (draft[key] = event.target.checked),
      }),
      text,
    );
  const count = (each) =>
    button(each === MOST_PLAYERS ? t("2 teams") : t("{} players", each), () => seat(each), {
      "aria-pressed": each === draft.players.length,
    });
  return html(
    "form",
    { onsubmit: submitting(() => start(game)) },
    html("h2", {}, t("Who is playing?")),
    html("div", { class: "buttons" }, counts.map(count)),
    draft.players.map(name),
    html(
      "small",
      {},
      inTeams ? t("In order of play: the first and third against the second and fourth.") : t("In order of play."),
    ),
    button(t("Draw lots for the start"), drawLots, { class: "quiet" }),
    game && Object.entries(GAMES[game].options()).map(option),
    html("button", { class: "main", disabled: !game }, t("Start the match")),
    html("small", {}, t("Shots before the start do not count.")),
  );
}

function profileForm(game, profile) {
  const save = async ({ elements }) => {
    byId("setup").classList.toggle("done", Boolean(profile));
    const isSaved = await order("setup/save", { name: elements.profile.value.trim() });
    if (!isSaved) byId("setup").classList.remove("done");
    else if (profile) fill(byId("starting"), html("h2", {}, t("Saved. You can close this page.")));
    else toast(t("Saved."));
  };
  return html(
    "form",
    { onsubmit: submitting(save) },
    html("input", {
      name: "profile",
      value: profile ?? "default",
      required: true,
      "aria-label": t("Name of the calibration"),
    }),
    html("button", { class: profile && "main", disabled: !game }, t("Save the calibration")),
  );
}

function drawForms(game, counts, profile) {
  const saving = profileForm(game, profile);
  if (profile) return fill(byId("starting"), html("h2", {}, t("Name of the calibration")), saving);
  fill(
    byId("starting"),
    playersForm(game, counts),
    html("details", {}, html("summary", {}, t("Keep this calibration")), saving),
  );
}

const showForms = whenChanged(drawForms);

export function showSetup({ camera, match, plan }) {
  const { players, ...options } = match?.setup ?? plan.setup;
  draft ??= { ...options, players: players.map((name, place) => (translated(name) === usualName(place) ? "" : name)) };
  showForms(camera.game, camera.player_counts, plan.profile);
  watchCamera();
}
