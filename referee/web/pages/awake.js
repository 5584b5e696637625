// Keeping this screen on. A browser ends the lock whenever the page is hidden, and Safari grants it only at a tap.
let isWanted = false;
let lock = null;
let isRefused = false;

async function renew() {
  if (!isWanted || lock || document.hidden) return;
  lock = navigator.wakeLock?.request("screen").catch(() => null);
  const granted = await lock;
  granted?.addEventListener("release", () => (lock = null));
  isRefused = !granted;
  if (!granted) lock = null;
}

addEventListener("click", renew);
document.addEventListener("visibilitychange", renew);

/** Says whether the screen may fall asleep all the same. Browsers have no lock for a page that came over plain HTTP. */
export function keepAwake(wanted) {
  if (wanted !== isWanted) {
    isWanted = wanted;
    if (wanted) renew();
    else lock?.then((granted) => granted?.release());
  }
  return wanted && isRefused;
}
