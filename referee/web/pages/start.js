// The start page: the ways to have a match refereed.

/** @import { ListingView } from "./schema" */
import { get, keepDrawn, post, state } from "./api.js";
import { games, isOwner } from "./config.js";
import { choose } from "./dialog.js";
import { button, fill, go, html, list, toast } from "./dom.js";
import { goToTable, lineupForm, startMatch } from "./lineup.js";
import { t } from "./text.js";
import { unscoredVideos } from "./upload.js";

/** @param {number} number */
async function useCamera(number) {
  if (await post("/page/cameras/{number}", { number })) go(state.is_counting ? "" : "setup");
}

async function chooseCamera() {
  const cameras = Object.entries((await get("/page/cameras")) ?? {});
  if (cameras.length === 0) return toast(t("start.no_camera"));
  if (cameras.length === 1) return useCamera(Number(cameras[0][0]));
  choose(
    t("start.which_camera"),
    cameras.map(([number, name]) => [name, () => useCamera(Number(number))]),
  );
}

/** For a match that has lost its camera, or whose camera was set up for another surface. */
export function restoreCamera() {
  if (state.camera) go("setup");
  else if (!isOwner) go("phone");
  else
    choose(t("start.which_camera"), [
      [t("start.camera"), chooseCamera],
      [t("start.phone"), () => go("phone")],
    ]);
}

function unfinishedMatches() {
  const place = list();

  /** @param {ListingView} match */
  const playOn = async ({ id }) => goToTable(await post("/page/tables/play-on/{match_id}", { match_id: id }));

  /** @param {ListingView} match */
  const offer = (match) =>
    button([t("start.go_on", match), html("small", {}, games[match.game]?.title)], () => playOn(match), {
      class: "main",
    });
  if (isOwner)
    keepDrawn(
      place,
      () => get("/page/unfinished"),
      (matches) => fill(place, matches?.map(offer)),
    );
  return place;
}

/** @param {string} title @param {string} help @param {() => unknown} act */
const choice = (title, help, act) => button([html("strong", {}, title), html("small", {}, help)], act);

/** @param {HTMLElement} screen */
export function showStart(screen) {
  const choices = [
    state.camera && choice(t("start.same"), t("start.same_help"), () => go("setup")),
    isOwner && choice(t("start.camera"), t("start.camera_help"), chooseCamera),
    choice(t("start.phone"), t("start.phone_help"), () => go("phone")),
    choice(t("start.photo"), t("start.photo_help"), () => go("photo")),
    choice(t("start.video"), t("start.video_help"), () => go("video")),
    choice(t("start.hand"), t("start.hand_help"), () => go("hand")),
    state.current != null && choice(t("tables.another"), t("tables.another_help"), () => go("tables")),
  ];
  fill(
    screen,
    html("h2", {}, t("start.title")),
    unfinishedMatches(),
    unscoredVideos(),
    html("div", { class: ["list", "choices"] }, choices),
  );
}

/** @param {string[]} offered */
const formWithoutCamera = (offered) =>
  lineupForm({ offered, label: t("lineup.start"), act: (lineup) => startMatch({ ...lineup, by_hand: true }) });

/** @param {HTMLElement} screen */
export function showByHand(screen) {
  fill(screen, html("h2", {}, t("start.hand")), formWithoutCamera(Object.keys(games)));
}

/** @param {HTMLElement} screen */
export function showByPhoto(screen) {
  const offered = Object.keys(games).filter((name) => games[name].surface === "crokinole");
  fill(screen, html("h2", {}, t("start.photo")), formWithoutCamera(offered));
}
