// Messages, times and dates in the page's language.

/** @import { CallView, MatchView } from "./schema" */
import { config, language } from "./config.js";

/** @param {string} code @param {Record<string, unknown>} values */
export const t = (code, values = {}) =>
  config.catalogue[code].replaceAll(/\{\{(\w+)\}\}/g, (_, name) => `${values[name]}`);

/** "Shot 3", or "Round 3" where the players entered a whole one. @param {MatchView} match @param {CallView} call */
export const callName = (match, call) =>
  t(`unit.${call.unit}`, { number: call.own_number ?? match.calls.indexOf(call) + 1 });

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Those that are given, on one line. @param {unknown[]} facts */
export const dotted = (...facts) => facts.filter(Boolean).join(" · ");

/** @param {number} seconds */
export function clock(seconds) {
  const time = new Date(1000 * Math.max(seconds, 0)).toISOString();
  return time.slice(11, 19).replace(/^00:/, "").replace(/^0/, "");
}

/** @param {string} date such as "2026-12-31" */
export const day = (date) => new Date(`${date}T12:00`).toLocaleDateString(language, { dateStyle: "medium" });

export const today = () => new Date().toLocaleDateString("sv"); // which writes dates as a date field does
