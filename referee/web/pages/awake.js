// Keeping this screen on. A browser ends the lock whenever the page is hidden, and Safari grants it only at a tap.

/** @type {Promise<WakeLockSentinel | null> | null} */
let lock = null;
let isWanted = false;
let isRefused = false;

function forgetLock() {
  lock = null;
}

async function renew() {
  if (!isWanted || lock || document.hidden) return;
  lock = navigator.wakeLock?.request("screen").catch(() => null);
  const granted = await lock;
  isRefused = !granted;
  if (granted) granted.addEventListener("release", forgetLock);
  else forgetLock();
}

addEventListener("click", renew);
document.addEventListener("visibilitychange", renew);

/**
 * Says whether the screen may fall asleep all the same. Browsers have no lock for a page that came over plain HTTP.
 * @param {boolean} wanted
 */
export function keepAwake(wanted) {
  if (wanted !== isWanted) {
    isWanted = wanted;
    if (wanted) renew();
    else lock?.then((granted) => granted?.release());
  }
  return wanted && isRefused;
}
