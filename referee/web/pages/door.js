// The front door: the ways to have a match refereed.

import { choose, closeDialog } from "./dialog.js";
import { button, fill, html, toast } from "./dom.js";
import { games, isOwner, t } from "./language.js";
import { lineupForm, start } from "./lineup.js";
import { get, getJson, order } from "./referee.js";
import { unscoredVideos } from "./upload.js";

export async function chooseCamera(state) {
  const use = async ({ number }) => {
    closeDialog();
    if (await order("camera", { number })) location.hash = state().counting ? "" : "setup";
  };
  const cameras = Object.entries((await getJson("cameras")) ?? {});
  const choices = cameras.map(([number, label]) => ({ number, label }));
  if (choices.length > 1) choose(t("door.which_camera"), [{ choices }], use);
  else if (choices.length) use(choices[0]);
  else toast(t("door.no_camera"));
}

function unfinishedMatches(state) {
  const list = html("div", { class: "list" });
  const goOn = async ({ id, by_camera }) => {
    if (!(await order(`matches/${id}/play-on`, { current: state().current }))) return;
    if (by_camera && !state().camera) (toast(t("door.camera_again")), list.remove(), (location.hash = "door"));
    else location.hash = "";
  };
  const offer = (match) => button([t("door.go_on", match), html("small", {}, games[match.game]?.title)], () => goOn(match), { class: "main" });
  if (isOwner && state().current == null) get("unfinished").then(async (response) => fill(list, (await response?.json())?.map(offer)));
  return list;
}

export function showDoor(sheet, state) {
  const way = (title, help, act) => button([html("strong", {}, title), html("small", {}, help)], act);
  const to = (screen) => () => (location.hash = screen);
  fill(
    sheet,
    html("h2", {}, t("door.title")),
    unfinishedMatches(state),
    unscoredVideos(),
    html(
      "div",
      { class: ["list", "ways"] },
      state().camera && way(t("door.same"), t("door.same_help"), to("setup")),
      isOwner && way(t("door.camera"), t("door.camera_help"), () => chooseCamera(state)),
      way(t("door.phone"), t("door.phone_help"), to("phone")),
      way(t("door.photo"), t("door.photo_help"), to("photo")),
      way(t("door.video"), t("door.video_help"), to("video")),
      way(t("door.hand"), t("door.hand_help"), to("hand")),
      state().current != null && way(t("tables.another"), t("tables.another_help"), to("tables")),
    ),
  );
}

function showWithoutCamera(sheet, state, title, names) {
  const act = (lineup) => start(state(), { ...lineup, by_hand: true });
  fill(sheet, html("h2", {}, title), lineupForm({ names, label: t("lineup.start"), act }));
}

export const showByHand = (sheet, state) => showWithoutCamera(sheet, state, t("door.hand"), Object.keys(games));

export function showByPhoto(sheet, state) {
  const names = Object.keys(games).filter((name) => games[name].surface === "crokinole");
  showWithoutCamera(sheet, state, t("door.photo"), names);
}
