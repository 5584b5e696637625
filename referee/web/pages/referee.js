// Talking to the referee.

import { toast } from "./dom.js";
import { language, t, table } from "./language.js";
import { isTouching, spendTap } from "./taps.js";

const ASK_EVERY_MS = 200;
const PATIENCE_MS = 5000;
const LOOK_AGAIN_MS = 30;

/** What this screen looks at. Without a match, it is the one on the scoreboard; without a call, the last. */
export const wanted = { match: null, call: null };
let state = {};
let onState = () => {};
let [asked, answered] = [0, 0];

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export const shown = () => state.match;

export function address(path, values = {}) {
  const pairs = Object.entries({ language, table, ...values }).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  const given = pairs.filter(([, value]) => value != null);
  return `/page/${path}?${new URLSearchParams(given)}`;
}

/** The response, or null if there is none or the referee refused. */
export async function get(path, values) {
  const response = await fetch(address(path, values)).catch(() => null);
  return response?.ok ? response : null;
}

export const getJson = async (path, values) => (await get(path, values))?.json();

export async function refresh() {
  const turn = ++asked;
  let news;
  try {
    const options = { signal: AbortSignal.timeout(PATIENCE_MS) };
    const { match, version } = state;
    const response = await fetch(address("state", { ...wanted, have: version }), options);
    news = { match, version, error: null, ...(await response.json()), connected: true };
  } catch {
    news = { connected: false };
  }
  while (isTouching()) await pause(LOOK_AGAIN_MS);
  if (turn < answered) return;
  answered = turn;
  onState((state = { ...state, ...news }));
}

/** Calls back with the whole state, several times a second. `state.connected` says whether it is current. */
export async function follow(callback) {
  onState = callback;
  for (;;) {
    await refresh().catch(reportError);
    await pause(ASK_EVERY_MS);
  }
}

/** The referee's answer, or null after telling the players why there is none. */
export async function send(path, request, values) {
  spendTap();
  try {
    const response = await fetch(address(path, values), request);
    if (response.ok) return (await response.json()) ?? {};
    toast(response.status === 413 ? t("page.too_large") : (await response.json()).error);
  } catch {
    toast(t("page.unreachable"));
  }
  return null;
}

export async function order(path, content = {}, values = {}) {
  const headers = { "content-type": "application/json" };
  document.body.ariaBusy = true;
  const answer = await send(path, { method: "POST", headers, body: JSON.stringify(content) }, values);
  await refresh();
  document.body.ariaBusy = false;
  return answer;
}

/** The address of a screen at a table. */
export function screenAt(number, screen = "") {
  const url = new URL(location);
  url.searchParams.set("table", number);
  return `${url.pathname}${url.search}#${screen}`;
}

/** Something that players say, in the form in which it is stored. */
export const annotation = (kind, fields = {}) => ({ kind, fields });
