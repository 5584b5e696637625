// Talking to the referee.

import { toast } from "./dom.js";
import { language, t } from "./language.js";
import { spendTap } from "./taps.js";

const ASK_EVERY_MS = 200;
const PATIENCE_MS = 5000;

/** What this screen looks at. Without a match, it is the one on the scoreboard; without a call, the last. */
export const wanted = { match: null, call: null };
let state = {};
let onState = () => {};
let [asked, answered] = [0, 0];

export const shown = () => state.match;

export function address(path, values = {}) {
  const given = Object.entries({ ...values, language }).filter(([, value]) => value != null);
  return `/page/${path}?${new URLSearchParams(given)}`;
}

/** The response, or null if there is none or the referee refused. */
export async function get(path, values) {
  const response = await fetch(address(path, values)).catch(() => null);
  return response?.ok ? response : null;
}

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
  if (turn < answered) return;
  answered = turn;
  onState((state = { ...state, ...news }));
}

/** Calls back with the whole state, several times a second. `state.connected` says whether it is current. */
export async function follow(callback) {
  onState = callback;
  for (;;) {
    await refresh().catch(reportError);
    await new Promise((resolve) => setTimeout(resolve, ASK_EVERY_MS));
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

export async function order(path, content = {}) {
  const headers = { "content-type": "application/json" };
  document.body.ariaBusy = true;
  const answer = await send(path, { method: "POST", headers, body: JSON.stringify(content) });
  await refresh();
  document.body.ariaBusy = false;
  return answer;
}

/** Something that players say, in the form in which it is stored. */
export const word = (kind, fields = {}) => ({ kind, fields });
