// Requests to the referee. Their routes, values and answers are checked against its OpenAPI schema.

/** @import { Address, Get, GetFile, Post, PutFile, State } from "./types" */
/** @typedef {Record<string, unknown>} Values for the route's path and its query */
import { language, table } from "./config.js";
import { toast } from "./dom.js";
import { isTouching, spendTap } from "./taps.js";
import { t } from "./text.js";

const POLL_MS = 200;
const TIMEOUT_MS = 5000;
const TOUCH_POLL_MS = 30;

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {string} route @param {Values} values */
function url(route, values = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries({ language, table, ...values })) {
    if (value == null || route.includes(`{${name}}`)) continue;
    for (const each of [value].flat()) query.append(name, String(each));
  }
  return `${route.replaceAll(/\{(\w+)\}/g, (_, name) => encodeURIComponent(String(values[name])))}?${query}`;
}

/** @param {string} route @param {Values} [values] @param {"json" | "blob"} form */
async function read(route, values, form = "json") {
  const response = await fetch(url(route, values)).catch(() => null);
  return response?.ok ? response[form]().catch(() => null) : null;
}

/** @param {string} route @param {Values} [values] @param {RequestInit} [request] */
async function send(route, values, request) {
  spendTap();
  try {
    const response = await fetch(url(route, values), request);
    if (response.ok) return (await response.json()) ?? true;
    toast(response.status === 413 ? t("page.too_large") : (await response.json()).error);
  } catch {
    toast(t("page.unreachable"));
  }
  return null;
}

let unanswered = 0;
export const isBusy = () => unanswered > 0;

/** Shows the page as busy until this is done. @template T @param {Promise<T>} work */
export function whileBusy(work) {
  document.body.ariaBusy = String(++unanswered > 0);
  return work.finally(() => (document.body.ariaBusy = String(--unanswered > 0)));
}

/** @param {string} route @param {Values} options */
function sendJson(route, { body, ...values } = {}) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  return whileBusy(send(route, values, request).finally(refresh));
}

export const address = /** @type {Address} */ (url);

// These answer null if there is no answer, or a refusal.
export const get = /** @type {Get} */ (read);
export const getFile = /** @type {GetFile} */ ((route, values) => read(route, values, "blob"));

// So do these, after telling the players why. An answer with no content is true.
export const ask = /** @type {Get} */ (send);
export const post = /** @type {Post} */ (sendJson);
export const putFile = /** @type {PutFile} */ (
  (route, { body, ...values }) => send(route, values, { method: "PUT", body })
);

/**
 * What this screen looks at. Without a match, it is the one on the scoreboard; without a call, the last.
 * @type {{ match: number | null, call: number | null }}
 */
export const selection = { match: null, call: null };

/** The latest that is known. Its version is empty until the referee has answered. @type {State} */
export let state = {
  version: "",
  match: null,
  current: null,
  camera: null,
  is_refereeing: false,
  is_counting: false,
  is_taken: false,
  is_paused: false,
  heard: null,
  trouble: null,
  may_sleep: false,
  isConnected: false,
  refusal: null,
};
/** @type {(before: State) => void} */
let onState = () => {};
let [asked, answered] = [0, 0];

/** @returns {Promise<Partial<State>>} */
async function fetchState() {
  const { match, version } = state;
  try {
    const options = { signal: AbortSignal.timeout(TIMEOUT_MS) };
    const response = await fetch(address("/page/state", { ...selection, have: version }), options);
    /** @type {import("./schema").StateView | import("./schema").Refusal} */
    const answer = await response.json();
    if ("error" in answer) return { isConnected: true, refusal: answer.error };
    return { ...answer, match: answer.version === version ? match : answer.match, isConnected: true, refusal: null };
  } catch {
    return { isConnected: false };
  }
}

export async function refresh() {
  const turn = ++asked;
  const news = await fetchState();
  while (isTouching()) await sleep(TOUCH_POLL_MS);
  if (turn < answered) return;
  const before = state;
  [answered, state] = [turn, { ...state, ...news }];
  onState(before);
}

/** Calls back several times a second, with the state as it was before. @param {typeof onState} callback */
export async function follow(callback) {
  onState = callback;
  for (;;) {
    await refresh().catch(reportError);
    await sleep(POLL_MS);
  }
}
