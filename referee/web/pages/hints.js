// What this device needs from the players while a match is watched: a tap for its sound, or help to stay awake.
import { keepAwake } from "./awake.js";
import { showDialog } from "./dialog.js";
import { button, byId, fill, html, whenChanged } from "./dom.js";
import { t } from "./language.js";
import { wayToSecurePage } from "./secure.js";
import { isSoundLocked } from "./sound.js";

const explain = async () => showDialog(t("awake.keep_on"), await wayToSecurePage());

const draw = whenChanged((isSilent, screenMaySleep, computerMaySleep) =>
  fill(
    byId("hints"),
    isSilent && button(t("sound.tap"), null),
    screenMaySleep && (isSecureContext ? html("p", {}, t("awake.screen")) : button(t("awake.keep_on"), explain)),
    computerMaySleep && html("p", {}, t("awake.computer")),
  ),
);

export function showHints({ match, current, refereeing, may_sleep }, isScoreboard) {
  const isPlayed = isScoreboard && match.id === current && match.status === "playing" && !match.recorded;
  draw(isPlayed && refereeing && isSoundLocked(), keepAwake(isPlayed), isScoreboard && may_sleep);
}
