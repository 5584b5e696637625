// Players' names: picking a known one, and catching one that is nearly known.

import { choose, closeDialog } from "./dialog.js";
import { button, fill, html } from "./dom.js";
import { t } from "./language.js";
import { getJson } from "./referee.js";

export const knownNames = async () => (await getJson("names"))?.known ?? [];

/** A button that opens the list, for beside a field. It shows only if there are names. */
export function namePicker(known, act) {
  const place = html("span");
  const open = (names) => choose(t("names.pick"), [{ choices: names.toSorted().map((label) => ({ label })) }], ({ label }) => (closeDialog(), act(label)));
  known.then((names) => fill(place, names.length > 0 && button("▾", () => open(names), { "aria-label": t("names.pick") })));
  return place;
}

/** Calls back with the names, once the players have said for each near one what they meant. */
export async function withMeantNames(typed, act) {
  if (document.body.ariaBusy === "true") return;
  document.body.ariaBusy = true;
  const meant = (await getJson("names", { typed }))?.meant ?? [];
  document.body.ariaBusy = false;
  const ask = (names, from) => {
    const place = meant.findIndex((name, n) => n >= from && name && !names.includes(name));
    if (place < 0) return act(names);
    const choices = [meant[place], names[place]].map((name, isNew) => ({ name, label: t(isNew ? "names.new" : "names.yes", { name }) }));
    choose(t("names.did_you_mean", { name: meant[place] }), [{ choices }], ({ name }) => (closeDialog(), ask(names.with(place, name), place + 1)));
  };
  ask(typed, 0);
}
