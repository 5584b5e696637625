// What every game's diagram has. Shapes are given in millimetres, with y up.

import { svg } from "./dom.js";
import { t } from "./language.js";

/** Turned by `turnDeg`, so that the surface lies as the camera sees it. */
export function diagram([halfWidth, halfHeight], turnDeg, ...shapes) {
  const viewBox = [-halfWidth, -halfHeight, 2 * halfWidth, 2 * halfHeight].join(" ");
  const world = svg("g", { transform: `scale(1 -1) rotate(${-turnDeg})` }, shapes);
  return svg("svg", { viewBox, role: "img", "aria-label": t("Diagram of the shot") }, world);
}

export const circle = ([cx, cy], r, ...classes) => svg("circle", { cx, cy, r, class: classes });

export const line = (points, ...classes) => svg("polyline", { points: points.join(" "), class: classes });

/** Upright, however the diagram is turned. */
export const label = ([x, y], turnDeg, text, ...classes) =>
  svg("text", { transform: `translate(${x} ${y}) rotate(${turnDeg}) scale(1 -1)`, class: classes }, text);
