// Talking to the referee.

import { byId } from "./dom.js";
import { t, translated } from "./language.js";

const TOAST_MS = 6000;
const RECONNECT_MS = 1000;
let toastTimer;

/** Calls back with the whole state whenever part of it changes. `state.connected` says whether it is current. */
export function follow(onState, state = {}) {
  const changes = new EventSource("/page/changes");
  changes.onmessage = (message) => onState((state = { ...state, ...JSON.parse(message.data), connected: true }));
  changes.onerror = () => {
    changes.close();
    onState({ ...state, connected: false });
    setTimeout(() => follow(onState, state), RECONNECT_MS);
  };
}

export function toast(text) {
  const element = byId("toast");
  element.textContent = text;
  element.togglePopover(true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.togglePopover(false), TOAST_MS);
}

/** The response, or null if there is none or the referee refused. */
export async function get(path) {
  const response = await fetch(`/page/${path}`).catch(() => null);
  return response?.ok ? response : null;
}

/** Whether it was done. If not, the players are told why. */
export async function order(path, content = {}) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(content) };
  try {
    const response = await fetch(`/page/${path}`, request);
    if (!response.ok) toast(translated((await response.json()).error));
    return response.ok;
  } catch {
    toast(t("The referee cannot be reached."));
    return false;
  }
}

/** Something that players say, in the form in which it is stored. */
export const word = (kind, fields = {}) => ({ kind, fields });

/** About a call, or without one about the next shot. */
export const say = (call, ...words) => order("say", { number: call?.number, words });
