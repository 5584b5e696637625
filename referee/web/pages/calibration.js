// The live picture on the set-up page, and the controls by which its calibration is adjusted.

/** @import { CalibrationView } from "./schema" */
/** @import { Point } from "./types" */
import { get, getFile, post } from "./api.js";
import { config, games, isOwner, language } from "./config.js";
import { choose, closeDialog, deleteButton, showDialog } from "./dialog.js";
import {
  button,
  buttonRow,
  byId,
  changeDetector,
  checkbox,
  fill,
  find,
  html,
  list,
  pointIn,
  select,
  toast,
} from "./dom.js";
import { draft } from "./draft.js";
import { drawHandles } from "./handles.js";
import { sleep } from "./network.js";
import { drawAdvice, drawFit, pictureLayer } from "./picture.js";
import { capitalised, dotted, t } from "./text.js";

const PICTURE_POLL_MS = 100;
const FIT_POLL_MS = 1000;
const image = find("#picture img", HTMLImageElement);
const haveControlsChanged = changeDetector();

/** As the referee last told it. @type {CalibrationView | null} */
let view = null;
/** By the players. @type {string | null} */
let chosenSurface = config.game && games[config.game].surface;
/** The handles, once the players have moved one. @type {Point[] | null} */
let dragged = null;
/** The piece whose colour the next tap gives. @type {string | null} */
let picking = null;
let snaps = true;
let isWatching = false;

/** The one chosen in the form, if that is played on the chosen or the fitted surface. */
function game() {
  const likeliest = view?.fit?.game ?? Object.keys(games)[0];
  const surface = chosenSurface ?? games[likeliest].surface;
  return [draft.game, likeliest, ...Object.keys(games)].find((name) => games[name]?.surface === surface) ?? likeliest;
}

/** @param {CalibrationView} view @returns {Point[]} */
function handles({ fit, size }) {
  const { surface, handles } = games[game()];
  if (dragged) return dragged;
  return fit && games[fit.game].surface === surface ? fit.handles : handles.map(([x, y]) => [x * size[0], y * size[1]]);
}

/** @param {Promise<true | null>} request */
async function adjust(request) {
  byId("working").hidden = false;
  if (await request) dragged = null;
  byId("working").hidden = true;
  picking = null;
  await refreshView();
}

/** @param {Point[]} handles */
const fitTo = (handles, length_mm = view?.length_mm) =>
  adjust(post("/page/setup/drag", { body: { game: game(), handles, length_mm, snap: snaps } }));

/** @param {number} [which] */
const search = (which, length_mm = view?.length_mm) =>
  adjust(
    post("/page/setup/search", {
      body: { game: chosenSurface || draft.game ? game() : null, length_mm, which },
    }),
  );

const goBack = () => adjust(post("/page/setup/back"));

/** Handles that were moved are not yet in the fit. @param {() => unknown} act that uses it */
export function withSettledFit(act) {
  const moved = dragged;
  if (!moved) return act();
  const leave = () => {
    dragged = null;
    draw();
    return act();
  };
  choose(t("fit.pending"), [
    [t("fit.apply"), () => fitTo(moved).then(() => dragged || toast(t("fit.check_first")))],
    [t("fit.leave"), leave],
  ]);
}

/** @param {string} name */
function chooseSurface(name) {
  [chosenSurface, dragged] = [name, null];
  draw();
}

/** @param {number | null} mm Null has it measured. */
const chooseLength = (mm) => (view?.fit ? fitTo(handles(view), mm) : search(undefined, mm));

/** @param {string} name */
function savedRow(name) {
  const use = () => {
    closeDialog();
    adjust(post("/page/setup/use", { body: { name } }));
  };
  const remove = () => adjust(post("/page/setup/remove", { body: { name } }));
  return html(
    "div",
    { class: "row" },
    button(name, use),
    isOwner && deleteButton(t("fit.remove_saved", { name }), remove),
  );
}

/** @param {[piece: string, colour: string]} swatch */
function swatchButton([piece, colour]) {
  const dot = html("i");
  dot.style.background = colour;
  const toggle = () => {
    picking = picking === piece ? null : piece;
    draw();
  };
  return button([dot, capitalised(t(`name.${piece}`))], toggle, { "aria-pressed": picking === piece });
}

/** @param {number | null} mm */
const sizeLabel = (mm) => (mm ? `${Math.round(mm)} × ${Math.round(mm / 2)} mm` : t("fit.as_measured"));

/** @param {CalibrationView} view */
function drawControls({ fit, can_go_back, saved, length_mm }) {
  const { swatches = {}, which = null, in_view = 0 } = fit ?? {};
  const shown = [game(), Boolean(dragged), picking, swatches, which, in_view, can_go_back, saved, length_mm];
  if (!haveControlsChanged(...shown)) return;
  const { surface, lengths_mm, handles_help } = games[game()];
  const surfaces = [...new Set(Object.values(games).map((each) => each.surface))];
  const numbers = Array.from({ length: in_view }, (_, index) => index + 1);
  fill(
    byId("adjusting"),
    html("p", {}, picking ? t("fit.tap_ball") : `${t("fit.off")} ${handles_help}`),
    buttonRow(
      button(t("fit.apply"), () => dragged && fitTo(dragged), { disabled: !dragged, class: dragged && "main" }),
      button(t("fit.search"), () => search()),
      can_go_back && button(t("fit.back"), goBack),
      saved.length > 0 && button(t("fit.saved"), () => showDialog(t("fit.saved"), list(saved.map(savedRow)))),
      Object.entries(swatches).map(swatchButton),
    ),
    buttonRow(
      checkbox(t("fit.snap"), snaps, (isOn) => (snaps = isOn)),
      select(t("fit.surface"), surfaces, (name) => capitalised(t(`surface.${name}`)), surface, chooseSurface),
      lengths_mm.length > 0 && select(t("fit.table"), [null, ...lengths_mm], sizeLabel, length_mm, chooseLength),
      in_view > 1 && select(t("fit.several"), numbers, (number) => t("fit.from_left", { number }), which, search),
    ),
  );
}

/** @param {CalibrationView} view */
function measures({ fit, size, rate_fps, dropped }) {
  return dotted(
    fit?.error_mm && t("fit.error", { mm: fit.error_mm.toLocaleString(language, { maximumFractionDigits: 1 }) }),
    fit?.length_mm && sizeLabel(fit.length_mm),
    t("fit.pixels", { size: size.join(" × ") }),
    rate_fps && t("fit.rate", { rate: Math.round(rate_fps) }),
    dropped && t("fit.dropped", { count: dropped }),
  );
}

function draw() {
  if (!view) return;
  drawFit(view);
  pictureLayer.classList.toggle("picking", Boolean(picking));
  drawHandles(handles(view), view.size, (moved, areAllMoved) => {
    dragged = moved;
    if (areAllMoved) fitTo(moved);
    else draw();
  });
  byId("measures").textContent = measures(view);
  drawAdvice(view);
  drawControls(view);
}

async function refreshView() {
  const latest = (await get("/page/setup")) ?? view;
  // It may have been fitted on another screen.
  if (latest?.fit && latest.fit_count !== view?.fit_count) [chosenSurface, dragged] = [null, null];
  view = latest;
  draw();
}

async function refreshPicture() {
  const picture = await getFile("/page/setup/picture");
  if (!picture) return;
  URL.revokeObjectURL(image.src);
  image.src = URL.createObjectURL(picture);
}

/**
 * Asks only while somebody can see the answer, for each costs the referee time.
 * @param {() => Promise<void>} refresh @param {number} waitMs
 */
async function poll(refresh, waitMs) {
  for (;;) {
    if (!byId("setup").hidden && !document.hidden) await refresh().catch(reportError);
    await sleep(waitMs);
  }
}

export function watchCamera() {
  if (isWatching) return;
  isWatching = true;
  pictureLayer.addEventListener("click", (event) => {
    if (picking) adjust(post("/page/setup/pick", { body: { piece: picking, pixel: pointIn(pictureLayer, event) } }));
  });
  new ResizeObserver(draw).observe(image);
  poll(refreshPicture, PICTURE_POLL_MS);
  poll(refreshView, FIT_POLL_MS);
}
