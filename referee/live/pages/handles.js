// Handles on the picture, which a pointer or the arrow keys move.

import { svg } from "./dom.js";
import { t } from "./language.js";

const RADIUS_CSS_PX = 20;
const KEY_STEPS_PX = { ArrowLeft: [-4, 0], ArrowRight: [4, 0], ArrowUp: [0, -4], ArrowDown: [0, 4] };
let pixels, onMoved, held;
const moved = new Set();

export function pixelAt(layer, { clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(layer.getScreenCTM().inverse());
  return [x, y];
}

function place(layer) {
  const [outline, ...handles] = layer.children;
  outline.setAttribute("points", moved.size || held != null ? pixels.join(" ") : "");
  const scale = 1 / (layer.getScreenCTM()?.a || 1);
  handles.forEach((handle, n) => handle.setAttribute("transform", `translate(${pixels[n]}) scale(${scale})`));
}

function handle(layer, n) {
  const release = () => {
    if (held !== n) return;
    held = null;
    onMoved(pixels, moved.add(n).size === pixels.length);
    if (moved.size === pixels.length) moved.clear();
  };
  const attributes = {
    class: "handle",
    tabindex: 0,
    role: "button",
    "aria-label": t("Handle {}", n + 1),
    onpointerdown: (event) => ((held = n), event.currentTarget.setPointerCapture(event.pointerId)),
    onpointermove: (event) => held === n && ((pixels = pixels.with(n, pixelAt(layer, event))), place(layer)),
    onlostpointercapture: release,
    onkeydown: (event) => {
      const step = KEY_STEPS_PX[event.key];
      if (!step) return;
      event.preventDefault();
      onMoved(pixels.with(n, [pixels[n][0] + step[0], pixels[n][1] + step[1]]), false);
    },
  };
  return svg("g", attributes, svg("circle", { r: RADIUS_CSS_PX }), svg("circle", { r: 1.5 }));
}

/** Calls back with the handles' pixels when one is let go, and with whether each has now been dragged. */
export function drawHandles(layer, given, callback) {
  if (held != null) return;
  if (String(given) !== String(pixels)) moved.clear();
  [pixels, onMoved] = [given, callback];
  if (!layer.children.length) layer.append(svg("polygon"), ...given.map((_, n) => handle(layer, n)));
  place(layer);
}
