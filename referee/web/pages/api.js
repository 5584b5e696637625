// Requests to the referee. Their routes, values and answers are checked against its OpenAPI schema.

/** @import { Address, Get, GetFile, Post, PutFile, State } from "./types" */
/** @typedef {Record<string, unknown>} Values for the route's path and its query */
import { language, table } from "./config.js";
import { byId, changeDetector, hideToast, toast } from "./dom.js";
import { askOnce, askUntilAnswered, NO_TOKEN, sleep } from "./network.js";
import { isTouching, spendTap } from "./taps.js";
import { t } from "./text.js";

const POLL_MS = 200;
const SCREEN_POLL_MS = 1000;
const TIMEOUT_MS = 5000;
const TOUCH_POLL_MS = 30;
const TRYING_TOAST_MS = 1500;
const STORAGE_FAULT = 503;
/** @type {Map<number | undefined, string>} */
const TROUBLES = new Map([
  [NO_TOKEN, "refusal.no_token"],
  [413, "page.too_large"],
]);

/** @param {string} route @param {Values} values */
function url(route, values = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries({ language, table, ...values })) {
    if (value == null || route.includes(`{${name}}`)) continue;
    for (const each of [value].flat()) query.append(name, String(each));
  }
  return `${route.replaceAll(/\{(\w+)\}/g, (_, name) => encodeURIComponent(String(values[name])))}?${query}`;
}

/** @param {string} route @param {Values} [values] */
async function read(route, values) {
  const { ok, status, content } = await askUntilAnswered(url(route, values));
  if (status === STORAGE_FAULT) toast(content.error);
  return ok ? content : null;
}

/** @param {string} route @param {Values} [values] */
async function readFile(route, values) {
  const response = await fetch(url(route, values)).catch(() => null);
  return response?.ok ? response.blob().catch(() => null) : null;
}

/** Of a request that the routes never got. @param {{ status: number } | null} answer */
const troubleWith = (answer) => t(TROUBLES.get(answer?.status) ?? "page.unreachable");

let lastRefusal = "";

/** @param {ReturnType<typeof askOnce>} asking */
async function withRefusalShown(asking) {
  spendTap();
  const answer = await asking.catch(() => null);
  if (answer?.ok) {
    if (byId("toast").textContent === lastRefusal) hideToast();
    return answer.content ?? true;
  }
  lastRefusal = answer?.content.error ?? troubleWith(answer);
  toast(lastRefusal);
  return null;
}

let unanswered = 0;
export const isBusy = () => unanswered > 0;

/** Shows the page as busy until this is done. @template T @param {Promise<T>} work */
export function whileBusy(work) {
  document.body.ariaBusy = String(++unanswered > 0);
  return work.finally(() => (document.body.ariaBusy = String(--unanswered > 0)));
}

/** By address and body: a second tap on Save, for want of an answer, is no second request. @type {Map<string, Promise<unknown>>} */
const posting = new Map();

/** @param {string} route @param {Values} options */
function sendJson(route, { body, ...values } = {}) {
  const [to, json] = [url(route, values), JSON.stringify(body)];
  const earlier = posting.get(to + json);
  if (earlier) return earlier;
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-"); // randomUUID needs HTTPS
  const request = {
    method: "POST",
    headers: { "content-type": "application/json", "idempotency-key": key },
    body: json,
  };
  const asking = askUntilAnswered(to, request, () => toast(t("page.trying_again"), TRYING_TOAST_MS));
  const answer = whileBusy(withRefusalShown(asking).finally(refresh)).finally(() => posting.delete(to + json));
  posting.set(to + json, answer);
  return answer;
}

export const address = /** @type {Address} */ (url);

// These try until the referee answers, and give null for a refusal. A post shows that, and gives true for no content.
export const get = /** @type {Get} */ (read);
export const post = /** @type {Post} */ (sendJson);

// Slow work is asked for once, and gives null if no answer comes. The last two say why.
export const getFile = /** @type {GetFile} */ (readFile);
export const ask = /** @type {Get} */ ((route, values) => withRefusalShown(askOnce(url(route, values))));
export const putFile = /** @type {PutFile} */ (
  (route, { body, ...values }) => withRefusalShown(askOnce(url(route, values), { method: "PUT", body }))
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
  const options = { signal: AbortSignal.timeout(TIMEOUT_MS) };
  const answer = await askOnce(address("/page/state", { ...selection, have: version }), options).catch(() => null);
  if (answer?.content.error) return { isConnected: true, refusal: answer.content.error };
  if (!answer?.ok) return { isConnected: false, trouble: troubleWith(answer) };
  /** @type {import("./schema").StateView} */
  const news = answer.content;
  return { ...news, match: news.version === version ? match : news.match, isConnected: true, refusal: null };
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

/**
 * Draws what `load` gives whenever that changes, for as long as `place` is on the screen.
 * @template View @param {HTMLElement} place @param {() => Promise<View>} load @param {(view: View) => unknown} draw
 */
export async function keepDrawn(place, load, draw) {
  const hasChanged = changeDetector();
  for (;;) {
    const view = await load();
    while (isTouching()) await sleep(TOUCH_POLL_MS);
    if (!place.isConnected || place.closest("[hidden]")) return;
    if (hasChanged(view)) draw(view);
    await sleep(SCREEN_POLL_MS);
  }
}

/** Calls back several times a second, with the state as it was before. @param {typeof onState} callback */
export async function follow(callback) {
  onState = callback;
  for (;;) {
    await refresh().catch(reportError);
    await sleep(POLL_MS);
  }
}
