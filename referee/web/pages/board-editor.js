// A crokinole board on which the players add, remove, recolour and revalue discs. Places are in millimetres, with y up.

/** @import { BoardView, DiscView, MatchView, PhotoView, PositionView } from "./schema" */
/** @import { Point } from "./types" */
import { button, buttonRow, drawing, fill, html, pointIn, svg, useColours } from "./dom.js";
import { capitalised, t } from "./text.js";

const VALUES = [15, 10, 5]; // from the middle outwards
export const TWENTY = 20;
const FINGER_RADII = 1.7; // a tap this near a disc means that disc
const DRAWN_RADII = 1.15; // larger than life, so that its value can be read on a phone

export class BoardEditor {
  layer = svg("g");
  controls = html("div", { class: "controls" });
  lastSide = 0;
  addedCount = 0;

  /** @param {MatchView} match @param {BoardView} board @param {PositionView & Partial<Pick<PhotoView, "picture" | "fills">>} position */
  constructor(match, board, { discs, set_aside, picture, fills }) {
    this.match = match;
    this.board = board;
    this.discs = structuredClone(discs);
    this.sidesByColour = new Map(discs.map(({ id, side }) => [id, side]));
    this.setAside = [...set_aside];
    this.opened = this.result;
    this.fills = match.sides.map(({ colour }, side) => fills?.[side] ?? colour);
    this.chosen = this.discs.find(({ doubt }) => doubt);
    const diagram = drawing(board.diagram, t("board.title"));
    const [corner, size] = [-board.edge_mm, 2 * board.edge_mm];
    const photo = svg("image", { href: picture, x: corner, y: corner, width: size, height: size, class: "photo" });
    diagram.children[0].append(...(picture ? [photo] : []), this.layer);
    diagram.addEventListener("click", (event) => event instanceof MouseEvent && this.tap(pointIn(this.layer, event)));
    this.element = html("div", { class: "editor" }, diagram, this.controls);
    this.draw();
  }

  /** A disc is a twenty or on the board, never both. */
  get result() {
    const discs = this.discs.filter(({ value }) => VALUES.includes(value));
    const twenties = this.setAside.map((_, side) => this.twenties(side));
    return { discs: discs.map(({ id, side, value, place_mm }) => ({ id, side, value, place_mm })), twenties };
  }

  /** Whether the players left most discs to the side that their colour was taken for. */
  get followsColours() {
    const seen = this.discs.filter(({ id }) => this.sidesByColour.has(id));
    return 2 * seen.filter(({ id, side }) => side !== this.sidesByColour.get(id)).length <= seen.length;
  }

  get sideInHole() {
    return this.discs.find(({ value }) => value === TWENTY)?.side ?? null;
  }

  /** @param {number} side */
  sunk(side) {
    return this.discs.filter((disc) => disc.side === side && disc.value === TWENTY);
  }

  /** @param {number} side */
  twenties(side) {
    return this.setAside[side] + this.sunk(side).length;
  }

  /** @param {number} side */
  points(side) {
    return this.discs.reduce((sum, disc) => sum + (disc.side === side ? disc.value : 0), TWENTY * this.setAside[side]);
  }

  /** @param {Point} place */
  tap([x, y]) {
    /** @param {DiscView} disc */
    const distance = ({ place_mm }) => Math.hypot(place_mm[0] - x, place_mm[1] - y);
    const [nearest] = this.discs.toSorted((one, other) => distance(one) - distance(other));
    const zones_mm = [DRAWN_RADII * this.board.disc_radius_mm, ...this.board.rings_mm];
    const value = [TWENTY, ...VALUES][zones_mm.findIndex((radius) => Math.hypot(x, y) < radius)];
    if (nearest && distance(nearest) < FINGER_RADII * this.board.disc_radius_mm) this.choose(nearest);
    else if (value) {
      const id = `placed-${this.match.revision}-${this.addedCount++}`;
      this.discs.push({ id, side: this.lastSide, value, place_mm: [Math.round(x), Math.round(y)] });
      this.choose(this.discs.at(-1));
    }
  }

  /** @param {DiscView} [disc] */
  choose(disc) {
    this.chosen = disc;
    this.draw();
  }

  /** @param {Partial<DiscView>} changes */
  changeChosen(changes) {
    if (this.chosen) this.lastSide = Object.assign(this.chosen, changes, { doubt: null }).side;
    this.draw();
  }

  /** @param {DiscView} [disc] */
  remove(disc) {
    this.discs = this.discs.filter((each) => each !== disc);
    this.choose(this.chosen === disc ? this.discs.find(({ doubt }) => doubt) : this.chosen);
  }

  /** @param {number} side @param {number} count */
  addTwenties(side, count) {
    if (this.setAside[side] + count >= 0) this.setAside[side] += count;
    else this.remove(this.sunk(side)[0]);
    this.draw();
  }

  swapSides() {
    for (const disc of this.discs) disc.side = 1 - disc.side;
    for (const [id, side] of this.sidesByColour) this.sidesByColour.set(id, 1 - side);
    this.fills.reverse();
    this.draw();
  }

  /** @param {DiscView} disc */
  discShape(disc) {
    const r = DRAWN_RADII * this.board.disc_radius_mm;
    const transform = `translate(${disc.place_mm}) rotate(${this.board.turn_deg}) scale(1 -1)`;
    const states = [!disc.value && "out", disc.doubt && "doubted", disc === this.chosen && "chosen"];
    return svg(
      "g",
      { transform, class: ["disc", `side-${disc.side}`, ...states] },
      svg("circle", { r }),
      svg("text", { "font-size": 1.25 * r, dy: "0.36em" }, disc.value || "×"),
    );
  }

  /** @param {string} name @param {number} side */
  totalRow(name, side) {
    const twenties = this.twenties(side);
    return html(
      "div",
      { class: ["total", `side-${side}`], role: "group", "aria-label": name },
      html("strong", {}, html("i"), name),
      html("output", {}, this.points(side)),
      button("−", () => this.addTwenties(side, -1), { disabled: !twenties, "aria-label": t("board.fewer") }),
      html("span", {}, `${twenties} × ${TWENTY}`),
      button("+", () => this.addTwenties(side, 1), { "aria-label": t("board.more") }),
    );
  }

  draw() {
    const { chosen, discs } = this;
    const [names, disabled] = [this.match.sides.map(({ name }) => name), !chosen];
    const sides = names.map((name, side) =>
      button([html("i"), name], () => this.changeChosen({ side }), {
        "aria-pressed": chosen?.side === side,
        disabled,
        class: `side-${side}`,
      }),
    );
    const values = [...VALUES.toReversed(), TWENTY].map((value) =>
      button(value, () => this.changeChosen({ value }), { "aria-pressed": chosen?.value === value, disabled }),
    );
    const doubts = discs.map(
      (disc) =>
        disc.doubt &&
        button(capitalised(disc.doubt), () => this.choose(disc), { class: "unsure", "aria-current": disc === chosen }),
    );
    const [shapes, totals] = [
      discs.map((disc) => this.discShape(disc)),
      names.map((name, side) => this.totalRow(name, side)),
    ];
    const remove = button(t("board.remove"), () => this.remove(chosen), { disabled });
    useColours(this.element, this.fills);
    fill(this.layer, shapes);
    fill(
      this.controls,
      doubts,
      buttonRow(sides),
      buttonRow(values, remove),
      totals,
      html("small", {}, t("board.help")),
    );
  }
}
