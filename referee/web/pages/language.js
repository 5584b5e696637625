// The page's language. Its catalogue comes from the referee, with all else that never changes.

const asked = new URLSearchParams(location.search).get("language") ?? localStorage.language ?? navigator.language;
export const language = asked.startsWith("nl") ? "nl" : "en";
document.documentElement.lang = language;

export const { catalogue, games, plan, is_owner: isOwner } = await (await fetch(`/page/basics?language=${language}`)).json();

export const t = (code, values = {}) => catalogue[code].replaceAll(/\{\{(\w+)\}\}/g, (_, name) => values[name]);

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function clock(seconds) {
  const time = new Date(1000 * Math.max(seconds, 0)).toISOString();
  return time.slice(11, 19).replace(/^00:/, "").replace(/^0/, "");
}

export function switchLanguage() {
  localStorage.language = language === "nl" ? "en" : "nl";
  const address = new URL(location);
  address.searchParams.delete("language");
  history.replaceState(null, "", address);
  location.reload();
}
