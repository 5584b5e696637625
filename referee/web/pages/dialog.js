// Asking the players to choose. One tap does it.

import { button, byId, fill, html } from "./dom.js";
import { t } from "./language.js";
import { spendTap } from "./taps.js";

const dialog = byId("dialog");
dialog.addEventListener("click", (event) => event.target === dialog && !dialog.querySelector(".editor") && dialog.close());

export const closeDialog = () => dialog.close();

export function showDialog(title, ...content) {
  spendTap();
  const close = button(t("page.close"), closeDialog, { class: "quiet" });
  fill(dialog, html("div", {}, html("header", {}, html("h2", {}, title), close), content));
  dialog.ariaLabel = title;
  if (!dialog.open) dialog.showModal();
}

/** `groups` are { title, choices: [{ label, is_chosen }] }. */
export function choose(title, groups, act, ...more) {
  const offer = (choice) => button(choice.label, () => act(choice), { "aria-pressed": choice.is_chosen });
  const group = ({ title, choices }) =>
    html("fieldset", {}, title && html("legend", {}, title), html("div", { class: "buttons" }, choices.map(offer)));
  showDialog(title, groups.filter(({ choices }) => choices.length).map(group), more);
}

export const confirm = (question, label, act) => choose(question, [{ choices: [{ label }] }], () => (closeDialog(), act()));
