// The second half of a double tap lands on whatever has just taken the place of the button, so it is ignored.

const DOUBLE_TAP_MS = 450;
const SAME_PLACE_PX = 32;
let last = null;
let spent = null;

/** Says that the last tap has done something that must not be done twice. */
export const spendTap = () => (spent = last);

addEventListener(
  "click",
  (event) => {
    const tap = event.detail > 0 ? { at: event.timeStamp, x: event.clientX, y: event.clientY } : null;
    if (tap && spent && tap.at - spent.at < DOUBLE_TAP_MS && Math.hypot(tap.x - spent.x, tap.y - spent.y) < SAME_PLACE_PX) {
      event.preventDefault();
      event.stopPropagation();
    } else last = tap;
  },
  { capture: true },
);
