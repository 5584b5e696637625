// What is drawn on and under the camera's picture, both on the set-up page and on a phone that is the camera.

/** @import { CalibrationView } from "./schema" */
import { byId, fill, find, html, svg } from "./dom.js";
import { t } from "./text.js";

export const pictureLayer = find("#picture svg", SVGSVGElement);

/** @param {CalibrationView | null} view */
export function drawFit(view) {
  if (view) pictureLayer.setAttribute("viewBox", [-0.5, -0.5, ...view.size].join(" "));
  fill(
    find("#fit", SVGGElement),
    view?.fit?.lines.map((points) => svg("polyline", { points: points.join(" ") })),
    view?.fit?.marks.map(({ pixel: [cx, cy], radius_px }) => svg("circle", { cx, cy, r: 1.5 * radius_px })),
  );
}

/** @param {CalibrationView | null} view */
export function drawAdvice(view) {
  const items = [...(view?.advice ?? []), ...(view?.fit?.advice ?? [])].map((text) => html("li", {}, text));
  fill(byId("advice"), items.length ? items : view?.fit && html("li", { class: "good" }, t("fit.good")));
}
