// The page: its header, and whether it shows the set-up or the scoreboard.

import { button, byId, fill, whenChanged } from "./dom.js";
import { GAMES } from "./games/index.js";
import { language, switchLanguage, t, translated } from "./language.js";
import { showMatches } from "./matches.js";
import { follow } from "./referee.js";
import { showScoreboard } from "./scoreboard.js";
import { showSetup } from "./setup.js";
import { isSoundOn, switchSound } from "./sound.js";

let state;

const isUnderWay = ({ match, play }) => play.refereeing && !play.paused && match?.status === "playing";

const showMenu = whenChanged((hasCamera, hasMatch, inSetup, calibratesOnly, soundOn) =>
  fill(
    byId("menu"),
    hasCamera &&
      hasMatch &&
      button(inSetup ? t("Scoreboard") : t("Set-up"), () => (location.hash = inSetup ? "" : "setup")),
    !calibratesOnly && button(t("Matches"), () => showMatches(isUnderWay(state))),
    !calibratesOnly && button(soundOn ? t("Sound on") : t("Sound off"), () => (switchSound(), show())),
    button(language === "nl" ? "English" : "Nederlands", switchLanguage),
  ),
);

function status({ camera, match, play, connected }) {
  if (!connected) return ["bad", t("Not connected")];
  if (!camera || match?.recorded) return ["idle", t("Review")];
  if (camera.trouble) return ["bad", t("No view")];
  if (camera.ended) return ["idle", t("The video has ended")];
  if (!camera.game) return ["unsure", t("Looking for the table or board")];
  if (!match) return ["idle", t("Warm-up")];
  if (match.status !== "playing") return ["idle", t("Match over")];
  if (play.paused) return ["unsure", t("Paused")];
  return ["good", camera.busy ? t("Following the shot") : t("Watching")];
}

function trouble({ camera, play, connected }) {
  if (!connected) return t("The referee cannot be reached.");
  return translated(play.trouble ?? camera?.trouble ?? "");
}

function show() {
  [byId("status").className, byId("status").textContent] = status(state);
  byId("trouble").textContent = trouble(state);
  if (!state.plan) return;
  const { camera, match, plan } = state;
  const inSetup = Boolean(camera) && (!match || location.hash === "#setup");
  const game = GAMES[inSetup ? camera.game : match.game];
  byId("title").textContent = game?.title ?? t("Table referee");
  byId("setup").hidden = !inSetup;
  byId("scoreboard").hidden = inSetup;
  showMenu(Boolean(camera), Boolean(match), inSetup, Boolean(plan.profile), isSoundOn());
  if (inSetup) showSetup(state);
  if (match) showScoreboard(match, state.play);
}

follow((latest) => {
  // A calibration page's referee stops once it has saved.
  if (!latest.connected && byId("setup").classList.contains("done")) return;
  const isNewMatch = state?.plan && latest.match?.id !== state.match?.id;
  state = latest;
  if (isNewMatch) location.hash = "";
  show();
});
addEventListener("hashchange", show);
