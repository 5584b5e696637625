// Asking the players to choose. One tap does it.

/** @import { Child } from "./types" */
import { button, buttonRow, fill, find, html } from "./dom.js";
import { spendTap } from "./taps.js";
import { t } from "./text.js";

export const dialog = find("#dialog", HTMLDialogElement);

/** Back, a stray tap or a refusal must not throw away a board that is being edited, or a result that is being typed. */
export const isEditing = () => dialog.open && Boolean(dialog.querySelector(".editor, .typed"));

export const closeDialog = () => dialog.close();

dialog.addEventListener("click", (event) => event.target === dialog && !isEditing() && closeDialog());
dialog.addEventListener("cancel", (event) => event.target === dialog && isEditing() && event.preventDefault());
addEventListener("beforeunload", (event) => isEditing() && event.preventDefault());

/** @param {string} title @param {Child[]} content */
export function showDialog(title, ...content) {
  spendTap();
  const close = button(t("page.close"), closeDialog, { class: "quiet" });
  fill(dialog, html("div", {}, html("header", {}, html("h2", {}, title), close), content));
  dialog.ariaLabel = title;
  if (!dialog.open) dialog.showModal();
}

/**
 * The dialog stays open until `act` closes it.
 * @template {{ label: string, is_chosen?: boolean }} Choice
 * @param {string} title @param {{ title?: string, choices: Choice[] }[]} groups
 * @param {(choice: Choice) => unknown} act @param {Child[]} more
 */
export function chooseFromGroups(title, groups, act, ...more) {
  const fieldsets = groups.map(({ title, choices }) => {
    const buttons = choices.map((each) => button(each.label, () => act(each), { "aria-pressed": each.is_chosen }));
    return buttons.length > 0 && html("fieldset", {}, title && html("legend", {}, title), buttonRow(buttons));
  });
  showDialog(title, fieldsets, more);
}

/** @param {string} title @param {[label: string, act: () => unknown][]} actions */
export function choose(title, actions) {
  const choices = actions.map(([label, act]) => ({ label, act }));
  chooseFromGroups(title, [{ choices }], ({ act }) => {
    closeDialog();
    act();
  });
}

/** @param {string} question @param {() => unknown} act */
export const deleteButton = (question, act) =>
  button(t("matches.delete"), () => choose(question, [[t("matches.delete"), act]]));
