// English is the source. `dutch.json` gives the Dutch of each phrase, with {} for whatever is filled in.

const asked = new URLSearchParams(location.search).get("language") ?? localStorage.language ?? navigator.language;
export const language = asked.startsWith("nl") ? "nl" : "en";
document.documentElement.lang = language;

const phrases = new Map(language === "nl" ? Object.entries(await (await fetch("/pages/dutch.json")).json()) : []);

// The longest first, since "{} left" would also match "{} discs left".
const templates = [...phrases.keys()]
  .filter((phrase) => phrase.includes("{}"))
  .sort((one, other) => other.length - one.length)
  .map((phrase) => [phrase, new RegExp(`^${phrase.replace(/[.*+?^$()|[\]\\]/g, "\\$&").replaceAll("{}", "(.+?)")}$`)]);

export function t(phrase, ...values) {
  return (phrases.get(phrase) ?? phrase).replaceAll("{}", () => values.shift() ?? "{}");
}

/** Translates a sentence that the referee has filled in already. One that is not known stays English. */
export function translated(text) {
  if (language === "en" || phrases.has(text)) return t(text);
  if (/^-?\d+\.\d+$/.test(text)) return text.replace(".", ",");
  const clauses = text.split("; ");
  if (clauses.length > 1 && !text.endsWith(".")) return clauses.map(translated).join("; ");
  for (const [phrase, pattern] of templates) {
    const found = text.match(pattern);
    if (found) return t(phrase, ...found.slice(1).map(translated));
  }
  return text;
}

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
