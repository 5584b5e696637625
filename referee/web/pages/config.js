// What stays the same while the page is open: its table and language, and what the referee was started with.

import { askUntilAnswered } from "./network.js";

const query = new URLSearchParams(location.search);
const preferred = query.get("language") ?? localStorage.getItem("language") ?? navigator.language;
export const language = preferred.startsWith("nl") ? "nl" : "en";
export const table = Number(query.get("table") ?? 1);
document.documentElement.lang = language;

const answer = await askUntilAnswered(`/page/config?language=${language}&table=${table}`);
if (answer.status === 404) location.replace(location.pathname); // there is no such table

/** @type {import("./schema").ConfigView} */
export const config = answer.content;
export const { games, is_owner: isOwner } = config;

export function switchLanguage() {
  localStorage.setItem("language", language === "nl" ? "en" : "nl");
  const address = new URL(location.href);
  address.searchParams.delete("language");
  history.replaceState(null, "", address);
  location.reload();
}
