// Requests about a match. Each says how the match stood when the players saw it.

import { choose, closeDialog } from "./dialog.js";
import { order, shown } from "./referee.js";

/** Whether it was done at once. The referee may first ask who played on. */
export async function change(match, path, content = {}) {
  const answer = await order(`matches/${match.id}/${path}`, { seen: match.seen, ...content });
  const question = answer?.question;
  if (question) choose(question.title, [{ choices: question.choices }], ({ annotations }) => change(match, path, { ...content, annotations }));
  else if (answer || !document.querySelector("dialog .editor")) closeDialog(); // a board that was refused can be put right
  if (!answer && shown()?.id === match.id) match.seen = shown().seen; // the players have been told, and may insist
  return !question && answer;
}

/** About a call, whatever has been played since. */
export const say = (match, { number }, ...annotations) => change(match, "say", { number, annotations });

/** About the next shot, as long as that has not been called. */
export const sayOfNext = (match, ...annotations) => change(match, "say", { number: match.next_number, annotations, is_strict: true });

/** One of the referee's own choices, which may be about another shot than `call`, or add one. */
export function pick(match, call, { annotations, about, adds }) {
  const number = about ?? call.number;
  return adds ? change(match, "add", { beside: number, is_before: adds === "before", annotations }) : say(match, { number }, ...annotations);
}

let series = null; // { last, waiting }

export const waitingCount = () => series?.waiting ?? 0;

/** For taps that follow each other faster than the referee answers. If one is not done, nor are the later ones. */
export function changeInTurn(match, path, content) {
  const own = (series ??= { last: Promise.resolve({ seen: match.seen }), waiting: 0 });
  own.waiting++;
  own.last = own.last.then(async (before) => {
    const answer = before && (await change({ id: match.id, seen: before.seen }, path, content));
    if (!--own.waiting) series = null;
    return answer;
  });
  return own.last;
}
