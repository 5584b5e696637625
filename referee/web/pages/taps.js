// The second half of a double tap lands on whatever has just taken the place of the button, so it is ignored.

/** @typedef {{ at: number, x: number, y: number, repeats?: string | null }} Tap */
import { toast } from "./dom.js";
import { t } from "./text.js";

const DOUBLE_TAP_MS = 450;
const QUICKEST_REPEAT_MS = 250; // on a button that is meant to be tapped again and again
const SAME_PLACE_PX = 32;
const LONGEST_TOUCH_MS = 1500;
const UNTIL_CLICK_MS = 100;
/** @type {Tap | null} */
let last = null;
/** @type {Tap | null} */
let spent = null;
let touchEndsAt = 0;

/** Says that the last tap has done something that must not be done twice. */
export function spendTap() {
  spent = last;
}

/** Nothing may change under a finger. */
export const isTouching = () => performance.now() < touchEndsAt;

/** @param {MouseEvent} event */
function dropDoubleTap(event) {
  const repeats =
    event.target instanceof Element ? event.target.closest("[data-repeats]")?.getAttribute("data-repeats") : null;
  const tap = event.detail > 0 ? { at: event.timeStamp, x: event.clientX, y: event.clientY, repeats } : null;
  const isRepeat = repeats && repeats === spent?.repeats;
  const soonMs = isRepeat ? QUICKEST_REPEAT_MS : DOUBLE_TAP_MS;
  if (tap && spent && tap.at - spent.at < soonMs && Math.hypot(tap.x - spent.x, tap.y - spent.y) < SAME_PLACE_PX) {
    event.preventDefault();
    event.stopPropagation();
    if (isRepeat) toast(t("page.counted_once"));
  } else {
    last = tap;
    if (repeats) spendTap();
  }
}

/** @param {number} ms */
const endTouchIn = (ms) => () => {
  touchEndsAt = performance.now() + ms;
};

addEventListener("click", dropDoubleTap, { capture: true });
addEventListener("pointerdown", endTouchIn(LONGEST_TOUCH_MS), { capture: true });
addEventListener("pointerup", endTouchIn(UNTIL_CLICK_MS), { capture: true });
addEventListener("pointercancel", endTouchIn(UNTIL_CLICK_MS), { capture: true });
addEventListener("click", endTouchIn(0));
