// Handles on the picture, which a pointer or the arrow keys move. A magnifier shows what a finger hides.

/** @import { Point } from "./types" */
import { byId, fill, find, pointIn, svg } from "./dom.js";
import { t } from "./text.js";

const RADIUS_CSS_PX = 22;
const MAGNIFIED_SHARE = 0.1; // of the picture's longer side
/** @type {Record<string, Point | undefined>} */
const KEY_STEPS_PX = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const image = find("#picture img", HTMLImageElement);
const magnifier = find("#picture canvas", HTMLCanvasElement);
const layer = find("#handles", SVGGElement);
const moved = new Set();
/** @type {Point[]} */
let pixels = [];
/** @type {Point} */
let size = [1, 1];
/** The handle under the pointer, and its offset from that. @type {{ index: number, offset: Point } | null} */
let held = null;
/** @type {(pixels: Point[], areAllMoved: boolean) => void} */
let onMoved = () => {};

/** One that lies outside the picture is shown at its edge, where it can be reached. @type {(pixel: Point) => Point} */
const reachable = ([x, y]) => [Math.min(Math.max(x, 0), size[0]), Math.min(Math.max(y, 0), size[1])];

/** @type {(point: Point, step: Point) => Point} */
const plus = ([x, y], [dx, dy]) => [x + dx, y + dy];

function magnify() {
  const pen = magnifier.getContext("2d");
  magnifier.hidden = !held;
  if (!(held && pen && image.naturalWidth)) return;
  const [x, y] = pixels[held.index].map((part) => ((part + 0.5) * image.naturalWidth) / size[0]);
  const [span, side] = [MAGNIFIED_SHARE * Math.max(image.naturalWidth, image.naturalHeight), magnifier.width];
  magnifier.classList.toggle("right", x < image.naturalWidth / 2);
  pen.clearRect(0, 0, side, side);
  pen.drawImage(image, x - span / 2, y - span / 2, span, span, 0, 0, side, side);
  pen.fillStyle = "#ff5cf4";
  pen.fillRect(side / 2 - 1, 0, 2, side);
  pen.fillRect(0, side / 2 - 1, side, 2);
}

function place() {
  const scale = 1 / (layer.getScreenCTM()?.a || 1);
  pixels.forEach((pixel, index) => {
    layer.children[index].setAttribute("transform", `translate(${reachable(pixel)}) scale(${scale})`);
    layer.children[index].classList.toggle("outside", String(reachable(pixel)) !== String(pixel));
  });
  magnify();
}

/** @param {number} index */
function handle(index) {
  const attributes = {
    class: "handle",
    tabindex: 0,
    role: "button",
    "aria-label": t("fit.handle", { number: index + 1 }),
  };
  const element = svg("g", attributes, svg("circle", { r: RADIUS_CSS_PX }), svg("circle", { r: 1.5 }));
  element.addEventListener("pointerdown", (event) => {
    const [x, y] = pointIn(layer, event);
    held = { index, offset: plus(reachable(pixels[index]), [-x, -y]) };
    element.setPointerCapture(event.pointerId);
    magnify();
  });
  element.addEventListener("pointermove", (event) => {
    if (held?.index !== index) return;
    pixels = pixels.with(index, plus(pointIn(layer, event), held.offset));
    place();
  });
  element.addEventListener("lostpointercapture", () => {
    if (held?.index !== index) return;
    held = null;
    magnify();
    onMoved(pixels, moved.add(index).size === pixels.length);
    if (moved.size === pixels.length) moved.clear();
  });
  element.addEventListener("keydown", (event) => {
    const step = KEY_STEPS_PX[event.key];
    if (!step) return;
    event.preventDefault();
    onMoved(pixels.with(index, plus(pixels[index], step)), false);
  });
  return element;
}

/** @param {Point[]} given @param {Point} pictureSize @param {typeof onMoved} callback for when a handle is let go */
export function drawHandles(given, pictureSize, callback) {
  if (held) return;
  if (String(given) !== String(pixels)) moved.clear();
  [pixels, size, onMoved] = [given, pictureSize, callback];
  if (layer.children.length !== given.length) fill(layer, [...given.keys()].map(handle));
  place();
}

// Browsers heed touch-action only on the picture as a whole, which would then no longer scroll the page.
byId("picture").addEventListener(
  "touchstart",
  (event) => event.target instanceof Element && event.target.closest(".handle") && event.preventDefault(),
  { passive: false },
);
