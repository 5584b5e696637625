// The live picture with its fit, and the handles and colours by which that is adjusted.

import { closeDialog, confirm, showDialog } from "./dialog.js";
import { button, byId, checkbox, fill, html, pointIn, select, svg, whenChanged } from "./dom.js";
import { drawAdvice, drawFit } from "./fit.js";
import { drawHandles } from "./handles.js";
import { capitalised, games, isOwner, language, plan, t } from "./language.js";
import { draft } from "./lineup.js";
import { get, getJson, order } from "./referee.js";

const PICTURE_MS = 100;
const VIEW_MS = 1000;
const [image, layer] = byId("picture").children;
const [fitLayer, handleLayer] = [svg("g"), svg("g")];
layer.append(fitLayer, handleLayer);

let view; // as the referee last told it
let chosenSurface = games[plan.game]?.surface; // by the players
let dragged = null; // the handles, once the players have moved one
let picking = null; // the piece whose colour the next tap gives
let lengthMm = null;
let snaps = true;
let isWatching = false;

const surface = () => chosenSurface ?? games[view.fit?.game ?? Object.keys(games)[0]].surface;

/** The one chosen in the form, if that is played on this surface. */
const game = () => [draft.game, view.fit?.game, ...Object.keys(games)].find((name) => games[name]?.surface === surface());

async function adjust(path, content) {
  byId("working").hidden = false;
  if (await order(`setup/${path}`, content)) dragged = null;
  byId("working").hidden = true;
  picking = null;
  await refreshView();
}

const apply = () => adjust("drag", { game: game(), handles: dragged, length_mm: lengthMm, snap: snaps });
const search = (which) => adjust("search", { game: chosenSurface || draft.game ? game() : null, length_mm: lengthMm, which });

function handles() {
  const usual = games[game()].handles.map(([x, y]) => [x * view.size[0], y * view.size[1]]);
  return dragged ?? (games[view.fit?.game]?.surface === surface() ? view.fit.handles : usual);
}

function chooseSurface(name) {
  [chosenSurface, dragged] = [name, null];
  draw();
}

function chooseLength(value) {
  [lengthMm, dragged] = [Number(value) || null, view.fit && handles()];
  if (dragged) apply();
  else search();
}

function chooseSaved(names) {
  const act = (path, name) => (closeDialog(), adjust(path, { name }));
  const remove = (name) => confirm(t("fit.remove_saved", { name }), t("matches.delete"), () => act("remove", name));
  const row = (name) =>
    html("div", { class: "row" }, button(name, () => act("use", name)), isOwner && button(t("matches.delete"), () => remove(name)));
  showDialog(t("fit.saved"), html("div", { class: "list" }, names.map(row)));
}

function swatch([piece, colour]) {
  const dot = html("i");
  dot.style.background = colour;
  const choose = () => ((picking = picking === piece ? null : piece), draw());
  return button([dot, capitalised(t(`name.${piece}`))], choose, { "aria-pressed": picking === piece });
}

const drawControls = whenChanged((game, isDragged, picking, swatches, which, inView, canGoBack, saved) => {
  const places = Array.from({ length: inView }, (_, n) => [String(n + 1), t("fit.from_left", { number: n + 1 })]);
  const surfaces = [...new Set(Object.values(games).map((each) => each.surface))];
  const lengths = games[game].lengths_mm.map((length) => [String(length), `${length} × ${length / 2} mm`]);
  fill(
    byId("adjusting"),
    html("p", {}, picking ? t("fit.tap_ball") : `${t("fit.off")} ${games[game].handles_help}`),
    html(
      "div",
      { class: "buttons" },
      button(t("fit.apply"), apply, { disabled: !isDragged, class: isDragged && "main" }),
      button(t("fit.search"), () => search()),
      canGoBack && button(t("fit.back"), () => ((lengthMm = null), adjust("back"))),
      saved.length > 0 && button(t("fit.saved"), () => chooseSaved(saved)),
      Object.entries(swatches).map(swatch),
    ),
    html(
      "div",
      { class: "buttons" },
      checkbox(t("fit.snap"), snaps, (isOn) => (snaps = isOn)),
      select(t("fit.surface"), surfaces.map((name) => [name, capitalised(t(`surface.${name}`))]), surface(), chooseSurface),
      lengths.length > 0 && select(t("fit.table"), [["", t("fit.as_measured")], ...lengths], lengthMm, chooseLength),
      inView > 1 && select(t("fit.several"), places, which, search),
    ),
  );
});

function measures({ fit, size, rate_fps, dropped }) {
  const rounded = (value, digits) => value.toLocaleString(language, { maximumFractionDigits: digits, useGrouping: false });
  return [
    fit?.error_mm != null && t("fit.error", { mm: rounded(fit.error_mm, 1) }),
    fit?.table && `${fit.table.replace("x", " × ")} mm`,
    t("fit.pixels", { size: size.join(" × ") }),
    rate_fps && t("fit.rate", { rate: rounded(rate_fps, 0) }),
    dropped && t("fit.dropped", { count: dropped }),
  ];
}

function draw() {
  const { fit } = view;
  drawFit(fitLayer, view);
  layer.classList.toggle("picking", Boolean(picking));
  drawHandles(handleLayer, handles(), view.size, (moved, areAllMoved) => {
    dragged = moved;
    if (areAllMoved) apply();
    else draw();
  });
  byId("measures").textContent = measures(view).filter(Boolean).join(" · ");
  drawAdvice(byId("advice"), view);
  drawControls(game(), Boolean(dragged), picking, fit?.swatches ?? {}, fit?.which, fit?.in_view ?? 0, view.can_go_back, view.saved);
}

async function refreshView() {
  const latest = (await getJson("setup")) ?? view;
  if (latest?.fit && latest.fits !== view?.fits) [chosenSurface, dragged] = [null, null]; // it may have been fitted on another screen
  view = latest;
  lengthMm ??= view?.length_mm;
  if (view) draw();
}

async function refreshPicture() {
  const picture = await (await get("setup/picture"))?.blob();
  if (!picture) return;
  URL.revokeObjectURL(image.src);
  image.src = URL.createObjectURL(picture);
}

/** Asks only while somebody can see the answer, for each costs the referee time. */
async function repeat(refresh, waitMs) {
  if (!byId("setup").hidden && !document.hidden) await refresh().catch(reportError);
  setTimeout(() => repeat(refresh, waitMs), waitMs);
}

export function watchCamera() {
  if (isWatching) return;
  isWatching = true;
  layer.addEventListener("click", (event) => picking && adjust("pick", { piece: picking, pixel: pointIn(layer, event) }));
  new ResizeObserver(() => view && draw()).observe(image);
  repeat(refreshPicture, PICTURE_MS);
  repeat(refreshView, VIEW_MS);
}
