// Orders about a match. Each says how the match stood when the players saw it.

import { choose, closeDialog } from "./dialog.js";
import { order, shown } from "./referee.js";

/** Whether it was done at once. The referee may first ask who played on. */
export async function change(match, path, content = {}) {
  const answer = await order(`matches/${match.id}/${path}`, { seen: match.seen, ...content });
  const question = answer?.question;
  if (question) choose(question.title, [{ choices: question.choices }], ({ words }) => change(match, path, { ...content, words }));
  else if (answer || !document.querySelector("dialog .editor")) closeDialog(); // a board that was refused can be put right
  if (!answer && shown()?.id === match.id) match.seen = shown().seen; // the players have been told, and may insist
  return Boolean(answer) && !question;
}

/** About a call, or without one about the next shot. */
export const say = (match, call, ...words) => change(match, "say", { number: call?.number, words });
