// Asking the players to choose. One tap does it.

import { button, byId, fill, html } from "./dom.js";
import { t } from "./language.js";

const dialog = byId("dialog");
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

export function showDialog(title, ...content) {
  const close = button(t("Close"), () => dialog.close(), { class: "quiet" });
  fill(dialog, html("div", {}, html("header", {}, html("h2", {}, title), close), content));
  dialog.ariaLabel = title;
  dialog.showModal();
}

/** `groups` are { title, choices: [{ label, chosen }] }. The dialog closes if `act(choice)` succeeds. */
export function choose(title, groups, act) {
  const offer = (choice) =>
    button(choice.label, async () => (await act(choice)) && dialog.close(), { "aria-pressed": choice.chosen });
  const group = ({ title, choices }) =>
    html("fieldset", {}, title && html("legend", {}, title), html("div", { class: "buttons" }, choices.map(offer)));
  showDialog(title, groups.filter(({ choices }) => choices.length).map(group));
}
