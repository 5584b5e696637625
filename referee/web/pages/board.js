// A crokinole board on which the players add, remove, recolour and revalue discs. Places are in millimetres, with y up.

import { useColours } from "./colours.js";
import { button, drawing, fill, html, pointIn, svg } from "./dom.js";
import { capitalised, t } from "./language.js";

const VALUES = [15, 10, 5]; // from the middle outwards
const TWENTY = 20;
const FINGER_RADII = 1.7; // a tap this near a disc means that disc
const DRAWN_RADII = 1.15; // larger than life, so that its value can be read on a phone

export class BoardEditor {
  /** `discs` are { id, side, value, place_mm, doubt }, and `aside` counts each side's twenties that are off the board. */
  constructor({ board, sides, seen }, { discs, aside, plan, fills }) {
    Object.assign(this, { board, sides, seen, discs: structuredClone(discs), aside: [...aside], lastSide: 0, added: 0 });
    this.fills = sides.map(({ colour }, side) => fills?.[side] ?? colour);
    this.chosen = this.discs.find(({ doubt }) => doubt);
    const diagram = drawing(board.empty, t("board.title"));
    const [edge, world] = [board.edge_mm, diagram.firstChild];
    if (plan) world.append(svg("image", { href: plan, x: -edge, y: -edge, width: 2 * edge, height: 2 * edge, class: "plan" }));
    world.append((this.layer = svg("g")));
    diagram.addEventListener("click", (event) => this.tap(pointIn(world, event)));
    this.controls = html("div", { class: "controls" });
    this.element = html("div", { class: "editor" }, diagram, this.controls);
    this.draw();
  }

  /** A disc is a twenty or on the board, never both. */
  get result() {
    const discs = this.discs.filter(({ value }) => VALUES.includes(value));
    const twenties = this.aside.map((_, side) => this.twenties(side));
    return { discs: discs.map(({ id, side, value, place_mm }) => ({ id, side, value, place_mm })), twenties };
  }

  sunk = (side) => this.discs.filter((disc) => disc.side === side && disc.value === TWENTY);
  twenties = (side) => this.aside[side] + this.sunk(side).length;
  points = (side) => this.discs.reduce((sum, disc) => sum + (disc.side === side ? disc.value : 0), TWENTY * this.aside[side]);

  tap(place) {
    const away = ({ place_mm }) => Math.hypot(place_mm[0] - place[0], place_mm[1] - place[1]);
    const nearest = this.discs.toSorted((one, other) => away(one) - away(other))[0];
    const value = VALUES[this.board.rings_mm.findIndex((radius) => Math.hypot(...place) < radius)];
    if (nearest && away(nearest) < FINGER_RADII * this.board.disc_radius_mm) this.chosen = nearest;
    else if (value) {
      this.chosen = { id: `placed-${this.seen}-${this.added++}`, side: this.lastSide, value, place_mm: place.map(Math.round) };
      this.discs.push(this.chosen);
    }
    this.draw();
  }

  set(changes) {
    this.lastSide = Object.assign(this.chosen, changes, { doubt: null }).side;
    this.draw();
  }

  remove(disc) {
    this.discs = this.discs.filter((each) => each !== disc);
    if (this.chosen === disc) this.chosen = this.discs.find(({ doubt }) => doubt);
    this.draw();
  }

  count(side, by) {
    if (this.aside[side] + by >= 0) this.aside[side] += by;
    else this.remove(this.sunk(side)[0]);
    this.draw();
  }

  swapSides() {
    for (const disc of this.discs) disc.side = 1 - disc.side;
    this.draw();
  }

  disc(disc) {
    const r = DRAWN_RADII * this.board.disc_radius_mm;
    const transform = `translate(${disc.place_mm}) rotate(${this.board.turn_deg}) scale(1 -1)`;
    return svg(
      "g",
      { transform, class: ["disc", `side-${disc.side}`, !disc.value && "out", disc.doubt && "doubted", disc === this.chosen && "chosen"] },
      svg("circle", { r }),
      svg("text", { "font-size": 1.25 * r, dy: "0.36em" }, disc.value || "×"),
    );
  }

  draw() {
    const { chosen, sides } = this;
    const choice = (label, name, value, attributes) =>
      button(label, () => this.set({ [name]: value }), { "aria-pressed": chosen?.[name] === value, disabled: !chosen, ...attributes });
    const doubt = (disc) => button(capitalised(disc.doubt), () => ((this.chosen = disc), this.draw()), { class: "unsure", "aria-current": disc === chosen });
    const totals = ({ name }, side) =>
      html(
        "div",
        { class: ["total", `side-${side}`], role: "group", "aria-label": name },
        html("strong", {}, html("i"), name),
        html("output", {}, this.points(side)),
        button("−", () => this.count(side, -1), { disabled: !this.twenties(side), "aria-label": t("board.fewer") }),
        html("span", {}, `${this.twenties(side)} × 20`),
        button("+", () => this.count(side, 1), { "aria-label": t("board.more") }),
      );
    useColours(this.element, this.fills);
    fill(this.layer, this.discs.map((disc) => this.disc(disc)));
    fill(
      this.controls,
      html("div", { class: "buttons" }, sides.map(({ name }, side) => choice([html("i"), name], "side", side, { class: `side-${side}` }))),
      html(
        "div",
        { class: "buttons" },
        [...VALUES.toReversed(), TWENTY].map((value) => choice(value, "value", value)),
        button(t("board.remove"), () => this.remove(chosen), { disabled: !chosen }),
      ),
      this.discs.filter(({ doubt }) => doubt).map(doubt),
      sides.map(totals),
      html("small", {}, t("board.help")),
    );
  }
}
