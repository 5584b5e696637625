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
