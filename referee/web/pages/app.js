// The page: its header, and which screen it shows.

/** @import { State } from "./types" */
import { follow, refresh, selection, state } from "./api.js";
import { keepAwake } from "./awake.js";
import { showClub, showTables } from "./club.js";
import { showCompetitionForm } from "./competition-form.js";
import { showCompetition, showCompetitions } from "./competitions.js";
import { config, games, isOwner, language, switchLanguage, table } from "./config.js";
import { closeDialog, isEditing, showDialog } from "./dialog.js";
import { button, byId, changeDetector, fill, go, html, list, scrollToTop, toast } from "./dom.js";
import { showMatches } from "./matches.js";
import { showPaper } from "./paper.js";
import { qrCodes, showPhoneCode, wayToSecurePage } from "./phones.js";
import { showPlayers } from "./players.js";
import { showScoreboard } from "./scoreboard.js";
import { showSetup } from "./setup.js";
import { isSoundLocked, soundLabel, switchSound } from "./sound.js";
import { restoreCamera, showByHand, showByPhoto, showStart } from "./start.js";
import { dotted, t } from "./text.js";
import { showUpload } from "./upload.js";

/** Besides the scoreboard and the set-up. `#name=id` shows one. @type {Record<string, (screen: HTMLElement, id: string) => unknown>} */
const SCREENS = {
  start: showStart,
  hand: showByHand,
  photo: showByPhoto,
  phone: showPhoneCode,
  video: (screen) => showUpload(screen),
  tables: showTables,
  competitions: showCompetitions,
  competition: showCompetition,
  ...(isOwner && {
    matches: showMatches,
    club: showClub,
    players: showPlayers,
    paper: showPaper,
    "plan-competition": showCompetitionForm,
  }),
};
const [hasMenuChanged, haveHintsChanged] = [changeDetector(), changeDetector()];
let shownScreen = "";

function wantedScreen() {
  const [asked] = location.hash.slice(1).split("=");
  if (Object.hasOwn(SCREENS, asked) || (asked === "setup" && state.camera)) return asked;
  return state.match ? "scoreboard" : state.camera ? "setup" : "start";
}

function drawMenu() {
  const [hasCamera, isHome] = [Boolean(state.camera), !location.hash.slice(1) || state.current == null];
  if (!hasMenuChanged(hasCamera, isHome, soundLabel())) return;
  const invite = async () =>
    showDialog(t("page.on_a_phone"), html("p", {}, t("invite.scan")), await qrCodes("scoreboard"));
  const isFull = !config.profile; // a page that only calibrates leads nowhere
  /** @type {[isShown: boolean, label: string, act: () => unknown][]} */
  const items = [
    [!isHome, t("page.scoreboard"), () => go("")],
    [isFull, t("page.new_match"), () => go("start")],
    [isFull && hasCamera, t("page.setup"), () => go("setup")],
    [isFull && isOwner, t("page.matches"), () => go("matches")],
    [isFull && isOwner, t("page.club"), () => go("club")],
    [isFull && !isOwner, t("page.competitions"), () => go("competitions")],
    [isFull, t("page.tables"), () => go("tables")],
    [isFull, t("page.on_a_phone"), invite],
    [isFull, soundLabel(), switchSound],
    [true, language === "nl" ? "English" : "Nederlands", switchLanguage],
  ];
  const buttons = () =>
    items.map(
      ([isShown, label, act]) =>
        isShown &&
        button(label, () => {
          closeDialog();
          act();
        }),
    );
  fill(
    byId("menu"),
    buttons(),
    button(t("page.menu"), () => showDialog(t("page.menu"), list(buttons())), { class: "menu" }),
  );
}

/** What is needed first: a camera, a tap for the sound, or help to stay awake. More would hide the score. @param {boolean} isScoreboard */
function drawHints(isScoreboard) {
  const { match } = state;
  const isPlayed = isScoreboard && match?.id === state.current && match.status === "playing" && !match.is_recorded;
  const isSilent = isPlayed && state.is_refereeing && isSoundLocked();
  const [screenMaySleep, computerMaySleep] = [keepAwake(isPlayed), isScoreboard && state.may_sleep];
  const isUnwatched = isPlayed && match.by_camera && !state.is_refereeing;
  const unwatched = isUnwatched && t(state.camera ? "page.other_surface" : "page.connect_camera");
  const needsPhone = isPlayed && Boolean(state.camera?.phone && state.camera.trouble);
  if (!haveHintsChanged(unwatched, needsPhone, isSilent, screenMaySleep, computerMaySleep)) return;
  const explain = async () => showDialog(t("awake.keep_on"), await wayToSecurePage());
  const hints = [
    unwatched && button(unwatched, restoreCamera, { class: "warned" }),
    needsPhone && button(t("page.phone_again"), () => go("phone")),
    isSilent && button(t("sound.tap")),
    screenMaySleep && (isSecureContext ? html("p", {}, t("awake.screen")) : button(t("awake.keep_on"), explain)),
    computerMaySleep && html("p", {}, t("awake.computer")),
  ];
  fill(byId("hints"), hints.find(Boolean));
}

/** @param {State} state */
function status({ camera, match, current, is_refereeing, is_paused, isConnected }) {
  if (!isConnected) return ["bad", t("status.not_connected")];
  if (match?.is_recorded) return ["idle", t("status.review")];
  if (match && match.id !== current) return ["idle", t("status.past")];
  if (match && match.status !== "playing") return ["idle", t("status.over")];
  if (match && !is_refereeing) return ["idle", t("status.by_hand")];
  if (!camera) return ["idle", ""];
  if (match && is_paused) return ["unsure", t("status.paused")];
  if (camera.trouble) return ["bad", t("status.no_view")];
  if (camera.has_ended) return ["idle", t("status.ended")];
  if (!camera.game) return ["unsure", t("status.looking")];
  if (!match) return ["idle", t("status.warm_up")];
  return ["good", camera.is_busy ? t("status.following") : t("status.watching")];
}

/** @param {string} screen */
function drawAlerts(screen) {
  const { camera, match } = state;
  const trouble = state.trouble ?? (screen === "setup" || state.is_refereeing ? camera?.trouble : null);
  const isPaused = state.is_refereeing && state.is_paused && match?.id === state.current && match.status === "playing";
  [byId("status").className, byId("status").textContent] = status(state);
  byId("trouble").textContent = trouble ?? "";
  byId("pause").textContent = isPaused ? t("page.paused") : "";
}

function draw() {
  const screen = wantedScreen();
  const match = screen === "scoreboard" && state.match;
  drawAlerts(screen);
  if (!state.version) return;
  const title = match ? games[match.game].title : t("page.title");
  byId("title").textContent = dotted(table > 1 && t("tables.table", { number: table }), title);
  byId("setup").hidden = screen !== "setup";
  byId("scoreboard").hidden = !match;
  byId("screen").hidden = !SCREENS[screen];
  drawMenu();
  drawHints(Boolean(match));
  if (match) showScoreboard(match);
  else if (screen === "setup") showSetup();
  else if (screen !== shownScreen) SCREENS[screen](byId("screen"), location.hash.split("=")[1]);
  if (screen !== shownScreen) scrollToTop();
  shownScreen = screen;
}

function selectMatch() {
  const found = /^#match=(\d+)$/.exec(location.hash);
  const match = found && Number(found[1]);
  if (match !== selection.match) Object.assign(selection, { match, call: null });
}

selectMatch();
let shownHash = location.hash;
addEventListener("hashchange", () => {
  if (isEditing()) return go(shownHash);
  shownHash = location.hash;
  selectMatch();
  closeDialog();
  refresh();
});
follow((before) => {
  // A calibration page's referee stops once it has saved.
  if (!state.isConnected && byId("setup").classList.contains("done")) return;
  const isBack = before.camera?.trouble && !state.camera?.trouble;
  const isNew = state.camera?.phone !== before.camera?.phone;
  const hasPhoneCome = shownScreen === "phone" && state.camera?.phone && (isNew || isBack);
  const hasBegun = shownScreen === "setup" && state.current != null && state.current !== before.current;
  if (state.refusal) {
    toast(state.refusal);
    closeDialog();
    go(isOwner ? "matches" : "");
  } else if (hasPhoneCome) go(state.is_counting ? "" : "setup");
  else if (hasBegun) go("");
  draw();
});
