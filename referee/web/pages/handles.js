// Handles on the picture, which a pointer or the arrow keys move. A magnifier shows what a finger hides.

import { byId, fill, pointIn, svg } from "./dom.js";
import { t } from "./language.js";

const RADIUS_CSS_PX = 22;
const MAGNIFIED_SHARE = 0.1; // of the picture's longer side
const KEY_STEPS_PX = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const [image, , magnifier] = byId("picture").children;
const moved = new Set();
let pixels, size, onMoved, held, grip;

/** One that lies outside the picture is shown at its edge, where it can be reached. */
const reachable = (pixel) => pixel.map((part, axis) => Math.min(Math.max(part, 0), size[axis]));

function magnify() {
  magnifier.hidden = held == null;
  if (held == null || !image.naturalWidth) return;
  const [x, y] = pixels[held].map((part) => ((part + 0.5) * image.naturalWidth) / size[0]);
  const [span, side] = [MAGNIFIED_SHARE * Math.max(image.naturalWidth, image.naturalHeight), magnifier.width];
  const pen = magnifier.getContext("2d");
  magnifier.classList.toggle("right", pixels[held][0] < size[0] / 2);
  pen.clearRect(0, 0, side, side);
  pen.drawImage(image, x - span / 2, y - span / 2, span, span, 0, 0, side, side);
  pen.fillStyle = "#ff5cf4";
  pen.fillRect(side / 2 - 1, 0, 2, side);
  pen.fillRect(0, side / 2 - 1, side, 2);
}

function place(layer) {
  const scale = 1 / (layer.getScreenCTM()?.a || 1);
  [...layer.children].forEach((handle, n) => {
    handle.setAttribute("transform", `translate(${reachable(pixels[n])}) scale(${scale})`);
    handle.classList.toggle("outside", String(reachable(pixels[n])) !== String(pixels[n]));
  });
  magnify();
}

function handle(layer, n) {
  const take = (event) => {
    held = n;
    grip = pointIn(layer, event).map((part, axis) => reachable(pixels[n])[axis] - part);
    event.currentTarget.setPointerCapture(event.pointerId);
    magnify();
  };
  const drag = (event) => {
    if (held !== n) return;
    pixels = pixels.with(n, pointIn(layer, event).map((part, axis) => part + grip[axis]));
    place(layer);
  };
  const release = () => {
    if (held !== n) return;
    held = null;
    magnify();
    onMoved(pixels, moved.add(n).size === pixels.length);
    if (moved.size === pixels.length) moved.clear();
  };
  const nudge = (event) => {
    const step = KEY_STEPS_PX[event.key];
    if (!step) return;
    event.preventDefault();
    onMoved(pixels.with(n, [pixels[n][0] + step[0], pixels[n][1] + step[1]]), false);
  };
  const attributes = {
    class: "handle",
    tabindex: 0,
    role: "button",
    "aria-label": t("fit.handle", { number: n + 1 }),
    onpointerdown: take,
    onpointermove: drag,
    onlostpointercapture: release,
    onkeydown: nudge,
  };
  return svg("g", attributes, svg("circle", { r: RADIUS_CSS_PX }), svg("circle", { r: 1.5 }));
}

/** Calls back with the handles' pixels when one is let go, and with whether each has now been dragged. */
export function drawHandles(layer, given, pictureSize, callback) {
  if (held != null) return;
  if (String(given) !== String(pixels)) moved.clear();
  [pixels, size, onMoved] = [given, pictureSize, callback];
  if (layer.children.length !== given.length) fill(layer, given.map((_, n) => handle(layer, n)));
  place(layer);
}

// Browsers heed touch-action only on the picture as a whole, which would then no longer scroll the page.
byId("picture").addEventListener("touchstart", (event) => event.target.closest(".handle") && event.preventDefault(), {
  passive: false,
});
