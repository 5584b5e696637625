// The page's language. Its catalogue comes from the referee, with all else that never changes.

const asked = new URLSearchParams(location.search).get("language") ?? localStorage.language ?? navigator.language;
export const language = asked.startsWith("nl") ? "nl" : "en";
document.documentElement.lang = language;

export const table = Number(new URLSearchParams(location.search).get("table") ?? 1);

export const { catalogue, games, plan, is_owner: isOwner } = await (await fetch(`/page/basics?language=${language}&table=${table}`)).json();

export const t = (code, values = {}) => catalogue[code].replaceAll(/\{\{(\w+)\}\}/g, (_, name) => values[name]);

/** "Shot 3", or "Round 3" where the players entered a whole one. */
export const nameOf = (match, call) => t(`unit.${call.unit}`, { number: match.calls.indexOf(call) + 1 });

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function clock(seconds) {
  const time = new Date(1000 * Math.max(seconds, 0)).toISOString();
  return time.slice(11, 19).replace(/^00:/, "").replace(/^0/, "");
}

/** From "2026-12-31". */
export const day = (date) => new Date(`${date}T12:00`).toLocaleDateString(language, { dateStyle: "medium" });

export const today = () => new Date().toLocaleDateString("sv"); // which writes dates as a date field does

export function switchLanguage() {
  localStorage.language = language === "nl" ? "en" : "nl";
  const address = new URL(location);
  address.searchParams.delete("language");
  history.replaceState(null, "", address);
  location.reload();
}
