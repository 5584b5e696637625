// Making elements. Strings only ever become text, so a player's name is never markup.

/** @import { Attributes, Child, Point } from "./types" */

const TOAST_MS = 6000;
const LIGHT_LEVEL = 130;

/** @template {Element} Found @param {string} selector @param {new () => Found} type */
export function find(selector, type) {
  const found = document.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`The page has no ${selector}`);
}

/** @param {string} id */
export const byId = (id) => find(`#${id}`, HTMLElement);

/** @param {Child} child @returns {(Node | string)[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (typeof child === "number") return [String(child)];
  return child ? [child] : [];
}

/** @template {Element} Made @param {Made} element @param {Record<string, unknown>} attributes @param {Child} children */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name === "class") element.classList.add(...[value].flat().filter(Boolean).map(String));
    else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
    else element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes<HTMLElementTagNameMap[Tag]>} attributes @param {Child[]} children
 */
export const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Child} label @param {() => unknown} [onclick] @param {Attributes} attributes */
export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

/** @param {string} label */
export const submitButton = (label) => html("button", { class: "main" }, label);

/** @param {Child[]} children */
export const buttonRow = (...children) => html("div", { class: "buttons" }, children);

/** @param {Child[]} children */
export const list = (...children) => html("div", { class: "list" }, children);

/** @param {Child} text */
export const notice = (text) => html("p", { class: "question" }, text);

/** @param {string | null} href @param {Child[]} children */
export const link = (href, ...children) => html("a", { href }, children);

/** @param {Child} label @param {Attributes<HTMLInputElement>} attributes */
export const field = (label, attributes) => html("label", {}, label, html("input", attributes));

/** @param {string} label @param {boolean} checked @param {(isOn: boolean) => unknown} act */
export function checkbox(label, checked, act) {
  const box = html("input", { type: "checkbox", checked, onchange: (event) => act(event.currentTarget.checked) });
  return html("label", {}, box, label);
}

/**
 * @template Value
 * @param {string} label @param {Value[]} values @param {(value: Value) => string} textOf
 * @param {Value | null} chosen @param {(value: Value) => unknown} act
 */
export function select(label, values, textOf, chosen, act) {
  const options = values.map((value) => html("option", { value, selected: value === chosen }, textOf(value)));
  const menu = html("select", { "aria-label": label }, options);
  menu.onchange = () => act(values[menu.selectedIndex]);
  return html("label", {}, label, menu);
}

/** It can be given the same file twice. @param {Attributes} attributes @param {(...files: File[]) => unknown} act */
export function fileInput(attributes, act) {
  const input = html("input", { type: "file", ...attributes });
  input.onchange = () => {
    if (input.files?.length) act(...input.files);
    input.value = "";
  };
  return input;
}

/** @param {(fields: Record<string, string>) => unknown} act @param {Child[]} children */
export function form(act, ...children) {
  const element = html("form", {}, children);
  element.onsubmit = (event) => {
    event.preventDefault();
    act(Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, String(value)])));
  };
  return element;
}

/** A diagram as the referee drew it. @param {string} markup @param {string} label */
export function drawing(markup, label) {
  const template = html("template");
  template.innerHTML = markup;
  return build(template.content.children[0], { "aria-label": label }, []);
}

/**
 * Replaces an element's children. The keyboard's focus passes to the button that has the same text.
 * @param {Element} element @param {Child[]} children
 */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement?.textContent;
  element.replaceChildren(...nodes(children));
  const successor = [...element.querySelectorAll("button")].find((each) => each.textContent === focused);
  successor?.focus({ preventScroll: true });
}

/**
 * Gives a test of whether some values differ from those before. A button that is drawn again under a finger loses the tap.
 * @returns {(...values: unknown[]) => boolean}
 */
export function changeDetector() {
  let last = "";
  return (...values) => {
    const before = last;
    last = JSON.stringify(values);
    return last !== before;
  };
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text, forMs = TOAST_MS) {
  const element = byId("toast");
  element.textContent = text;
  element.togglePopover?.(false); // so that it comes above a dialog that has opened since
  element.togglePopover?.(true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hideToast, forMs);
}

export function hideToast() {
  byId("toast").togglePopover?.(false);
  byId("toast").replaceChildren();
}

/** @param {SVGGraphicsElement} layer @param {MouseEvent} event @returns {Point} */
export function pointIn(layer, { clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(layer.getScreenCTM()?.inverse());
  return [x, y];
}

/**
 * Each side has the colour of its ball or discs, which may be as dark as the page.
 * @param {HTMLElement} element @param {string[]} colours
 */
export function useColours({ style }, colours) {
  colours.forEach((colour, side) => {
    const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
    const isLight = 0.3 * red + 0.59 * green + 0.11 * blue > LIGHT_LEVEL;
    style.setProperty(`--side-${side}`, colour);
    style.setProperty(`--on-side-${side}`, isLight ? "var(--night)" : "#fff");
    style.setProperty(`--name-${side}`, isLight ? colour : `color-mix(in srgb, ${colour} 45%, #fff)`);
  });
}

/** The address's fragment names the screen. @param {string} screen */
export function go(screen) {
  location.hash = screen;
}

/** From a form that has been saved, to which Back should not lead. @param {string} screen */
export const leaveFor = (screen) => location.replace(`#${screen}`);

/** @param {number} number of a table */
export function addressAt(number, screen = "") {
  const url = new URL(location.href);
  url.searchParams.set("table", String(number));
  return `${url.pathname}${url.search}#${screen}`;
}

export function scrollToTop() {
  for (const each of [document.documentElement, byId("board")]) each.scrollTop = 0;
}
