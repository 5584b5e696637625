// A fit drawn on the camera's picture, and the advice that goes with it.

import { fill, html, svg } from "./dom.js";
import { t } from "./language.js";

export function drawFit(layer, { fit, size }) {
  layer.ownerSVGElement.setAttribute("viewBox", [-0.5, -0.5, ...size].join(" "));
  fill(
    layer,
    fit?.lines.map((points) => svg("polyline", { points: points.join(" ") })),
    fit?.marks.map(({ pixel: [cx, cy], radius_px }) => svg("circle", { cx, cy, r: 1.5 * radius_px })),
  );
}

export function drawAdvice(list, { fit, advice }) {
  const isGood = fit && !advice.length;
  fill(list, isGood && html("li", { class: "good" }, t("fit.good")), advice.map((text) => html("li", {}, text)));
}
