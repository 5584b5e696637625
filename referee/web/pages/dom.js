// Making elements. Strings only ever become text, so a player's name is never markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function furnished(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") element.classList.add(...present([value]));
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export const html = (tag, attributes = {}, ...children) => furnished(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  furnished(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

/** Replaces an element's children. The keyboard's focus passes to the button that has the same text. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.textContent;
  element.replaceChildren(...present(children));
  [...element.querySelectorAll("button")].find((each) => each.textContent === focused)?.focus({ preventScroll: true });
}

/** Wraps `draw` so that it runs only for new values: a button that is replaced under a finger loses the tap. */
export function whenChanged(draw) {
  let last;
  return (...values) => {
    const now = JSON.stringify(values);
    if (now !== last) draw(...values);
    last = now;
  };
}

const TOAST_MS = 6000;
let toastTimer;

export function toast(text) {
  const element = byId("toast");
  element.textContent = text;
  element.togglePopover?.(false); // so that it comes above a dialog that has opened since
  element.togglePopover?.(true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.togglePopover?.(false), element.replaceChildren()), TOAST_MS);
}

/** A diagram as the referee drew it. */
export function drawing(markup, label) {
  const template = html("template");
  template.innerHTML = markup;
  template.content.firstChild.ariaLabel = label;
  return template.content.firstChild;
}

/** `choices` are pairs of a value and its text. */
export function select(label, choices, chosen, onchange) {
  const option = ([value, text]) => html("option", { value, selected: value === String(chosen ?? "") }, text);
  const attributes = { "aria-label": label, onchange: (event) => onchange(event.target.value) };
  return html("label", {}, label, html("select", attributes, choices.map(option)));
}

export const checkbox = (label, checked, onchange) =>
  html("label", {}, html("input", { type: "checkbox", checked, onchange: (event) => onchange(event.target.checked) }), label);

export const field = (label, attributes) => html("label", {}, label, html("input", attributes));

export const link = (href, ...children) => html("a", { href }, children);

export const form = (act, ...children) =>
  html("form", { onsubmit: (event) => (event.preventDefault(), act(event.target.elements)) }, children);

export function pointIn(layer, { clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(layer.getScreenCTM().inverse());
  return [x, y];
}
