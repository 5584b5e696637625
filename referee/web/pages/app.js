// The page: its header, and which screen it shows. The address's fragment says that, so each screen has its own.

import { showClub } from "./club.js";
import { showCompetition } from "./competition.js";
import { showCompetitions, showNewCompetition } from "./competitions.js";
import { closeDialog, showDialog } from "./dialog.js";
import { button, byId, fill, html, toast, whenChanged } from "./dom.js";
import { showByHand, showByPhoto, showDoor } from "./door.js";
import { showHints } from "./hints.js";
import { showInvitation, showPhoneCode } from "./inviting.js";
import { games, isOwner, language, plan, switchLanguage, t, table } from "./language.js";
import { showMatches } from "./matches.js";
import { showPaper } from "./paper.js";
import { showPlayers } from "./players.js";
import { follow, refresh, wanted } from "./referee.js";
import { showScoreboard } from "./scoreboard.js";
import { showSetup } from "./setup.js";
import { soundLabel, switchSound } from "./sound.js";
import { showTables } from "./tables.js";
import { showUpload } from "./upload.js";

const SHEETS = {
  door: showDoor,
  hand: showByHand,
  photo: showByPhoto,
  phone: showPhoneCode,
  video: (sheet) => showUpload(sheet),
  tables: showTables,
  competitions: showCompetitions,
  competition: showCompetition,
  ...(isOwner && {
    matches: showMatches,
    club: showClub,
    players: showPlayers,
    paper: showPaper,
    "new-competition": showNewCompetition,
  }),
};
let state, shownScreen;

const go = (screen) => (location.hash = screen);

function screen({ camera, match }) {
  const [asked] = location.hash.slice(1).split("=");
  if (Object.hasOwn(SHEETS, asked) || (asked === "setup" && camera)) return asked;
  return match ? "scoreboard" : camera ? "setup" : "door";
}

const showMenu = whenChanged((hasCamera, isHome, sound) => {
  const items = [
    !isHome && [t("page.scoreboard"), () => go("")],
    !plan.profile && [t("page.new_match"), () => go("door")],
    !plan.profile && hasCamera && [t("page.setup"), () => go("setup")],
    !plan.profile && isOwner && [t("page.matches"), () => go("matches")],
    !plan.profile && isOwner && [t("page.club"), () => go("club")],
    !plan.profile && !isOwner && [t("page.competitions"), () => go("competitions")],
    !plan.profile && [t("page.tables"), () => go("tables")],
    !plan.profile && [t("page.on_a_phone"), showInvitation],
    !plan.profile && [sound, switchSound],
    [language === "nl" ? "English" : "Nederlands", switchLanguage],
  ].filter(Boolean);
  const buttons = () => items.map(([label, act]) => button(label, () => (closeDialog(), act())));
  const open = () => showDialog(t("page.menu"), html("div", { class: "list" }, buttons()));
  fill(byId("menu"), buttons(), button(t("page.menu"), open, { class: "menu" }));
});

function status({ camera, match, current, refereeing, paused, connected }) {
  if (!connected) return ["bad", t("status.not_connected")];
  if (match?.recorded) return ["idle", t("status.review")];
  if (match && match.id !== current) return ["idle", t("status.past")];
  if (match && match.status !== "playing") return ["idle", t("status.over")];
  if (match && !refereeing) return ["idle", t("status.by_hand")];
  if (!camera) return ["idle", ""];
  if (match && paused) return ["unsure", t("status.paused")];
  if (camera.trouble) return ["bad", t("status.no_view")];
  if (camera.ended) return ["idle", t("status.ended")];
  if (!camera.game) return ["unsure", t("status.looking")];
  if (!match) return ["idle", t("status.warm_up")];
  return ["good", camera.busy ? t("status.following") : t("status.watching")];
}

function show() {
  const { camera, match, trouble, connected } = state;
  const shown = screen(state);
  const needsCamera = shown === "setup" || state.refereeing;
  [byId("status").className, byId("status").textContent] = status(state);
  byId("trouble").textContent = connected ? (trouble ?? (needsCamera ? camera?.trouble : "") ?? "") : t("page.unreachable");
  const isPaused = state.refereeing && state.paused && match?.id === state.current && match.status === "playing";
  byId("pause").textContent = isPaused ? t("page.paused") : "";
  if (!state.version) return;
  byId("title").textContent = shown === "scoreboard" ? games[match.game].title : t("page.title");
  if (table > 1) byId("title").append(` · ${t("tables.table", { number: table })}`);
  byId("setup").hidden = shown !== "setup";
  byId("scoreboard").hidden = shown !== "scoreboard";
  byId("sheet").hidden = !SHEETS[shown];
  showMenu(Boolean(camera), !location.hash.slice(1) || state.current == null, soundLabel());
  showHints(state, shown === "scoreboard");
  if (shown === "setup") showSetup(() => state);
  else if (shown === "scoreboard") showScoreboard(state);
  else if (shown !== shownScreen) SHEETS[shown](byId("sheet"), () => state, location.hash.split("=")[1]);
  if (shown !== shownScreen) for (const each of [document.scrollingElement, byId("board")]) each.scrollTop = 0;
  shownScreen = shown;
}

function readAddress() {
  const match = /^#match=(\d+)$/.exec(location.hash)?.[1] ?? null;
  if (match !== wanted.match) Object.assign(wanted, { match, call: null });
}

readAddress();
addEventListener("hashchange", () => (readAddress(), closeDialog(), refresh()));
follow((latest) => {
  // A calibration page's referee stops once it has saved.
  if (!latest.connected && byId("setup").classList.contains("done")) return;
  const isWaitingForPhone = shownScreen === "phone" && latest.camera?.phone && latest.camera.phone !== state.camera?.phone;
  const hasBegun = shownScreen === "setup" && latest.current != null && latest.current !== state.current;
  state = latest;
  if (latest.error) (toast(latest.error), go(isOwner ? "matches" : ""));
  else if (isWaitingForPhone) go(latest.counting ? "" : "setup");
  else if (hasBegun) go("");
  show();
});
