// The second half of a double tap lands on whatever has just taken the place of the button, so it is ignored.

import { toast } from "./dom.js";
import { t } from "./language.js";

const DOUBLE_TAP_MS = 450;
const QUICKEST_REPEAT_MS = 250; // on a button that is meant to be tapped again and again
const SAME_PLACE_PX = 32;
let last = null;
let spent = null;

/** Says that the last tap has done something that must not be done twice. */
export const spendTap = () => (spent = last);

addEventListener(
  "click",
  (event) => {
    const repeats = event.target.closest?.("[data-repeats]")?.dataset.repeats;
    const tap = event.detail > 0 ? { at: event.timeStamp, x: event.clientX, y: event.clientY, repeats } : null;
    const isRepeat = repeats && repeats === spent?.repeats;
    const isSoon = tap && spent && tap.at - spent.at < (isRepeat ? QUICKEST_REPEAT_MS : DOUBLE_TAP_MS);
    if (isSoon && Math.hypot(tap.x - spent.x, tap.y - spent.y) < SAME_PLACE_PX) {
      event.preventDefault();
      event.stopPropagation();
      if (isRepeat) toast(t("page.counted_once"));
    } else {
      last = tap;
      if (repeats) spendTap();
    }
  },
  { capture: true },
);

const LONGEST_TOUCH_MS = 1500;
const UNTIL_CLICK_MS = 100;
let touchEndsAt = 0;
addEventListener("pointerdown", () => (touchEndsAt = performance.now() + LONGEST_TOUCH_MS), { capture: true });
for (const name of ["pointerup", "pointercancel"]) {
  addEventListener(name, () => (touchEndsAt = performance.now() + UNTIL_CLICK_MS), { capture: true });
}
addEventListener("click", () => (touchEndsAt = 0));

/** Nothing may change under a finger. */
export const isTouching = () => performance.now() < touchEndsAt;
