// Requests that change a match. Each names the revision that the players saw.

/** @import { AnnotationData, ChangeView, ChoiceView, MatchView } from "./schema" */
/** @typedef {Pick<MatchView, "id" | "revision"> & { follows?: boolean }} Revision */
import { post, selection, state } from "./api.js";
import { chooseFromGroups, closeDialog, dialog, isEditing } from "./dialog.js";
import { notice } from "./dom.js";
import { t } from "./text.js";

/** @param {string} kind @param {Record<string, unknown>} fields @returns {AnnotationData} */
export const annotation = (kind, fields = {}) => ({ kind, fields });

/** @type {Promise<ChangeView | null>} */
let lastQueued = Promise.resolve(null);
export let queueLength = 0;
/** The dialog that the last change came from. @type {Element | null} */
let lastAsked = null;

/** The dialog covers the score. @param {MatchView} match @param {"adds" | "replaces"} effect */
function warnOfOtherScreen({ sides }, effect) {
  const score = sides.map(({ name, score }) => `${name} ${score}`).join(" – ");
  dialog.querySelector("header + .question")?.remove();
  dialog.querySelector("header")?.after(notice(t(`meanwhile.${effect}`, { score })));
  dialog.scrollTop = 0;
}

/**
 * Changes go to the referee one by one, in order. If one is not done, nor are those that wait behind it.
 * Answers null unless it was done at once. The referee may first ask who played on.
 * @param {Revision} match @param {AnnotationData[]} annotations
 * @param {(body: { revision: number, annotations: AnnotationData[] }) => Promise<ChangeView | null>} send
 * @param {"adds" | "replaces"} effect on what another screen has entered meanwhile
 */
function change(match, annotations, send, effect = "adds") {
  const { revision } = match;
  const asked = dialog.open ? dialog.firstElementChild : null;
  if (queueLength && asked && asked === lastAsked) return lastQueued; // a second tap, for want of an answer
  lastAsked = asked;

  /** @param {number} latest revision */
  async function carryOut(latest) {
    const answer = await send({ revision: match.follows ? latest : revision, annotations });
    if (answer?.question) {
      const { title, choices } = answer.question;
      chooseFromGroups(title, [{ choices }], (choice) => change(match, choice.annotations, send, effect));
      return null;
    }
    if (asked && asked === dialog.firstElementChild && (answer || !isEditing())) closeDialog();
    // The players have been told of the refusal, and may insist.
    if (!answer && state.match?.id === match.id && state.match.revision !== match.revision) {
      match.revision = state.match.revision;
      if (isEditing()) warnOfOtherScreen(state.match, effect);
    }
    return answer;
  }

  const earlier = queueLength++ ? lastQueued : Promise.resolve({ revision });
  lastQueued = earlier.then((before) => before && carryOut(before.revision)).finally(() => queueLength--);
  return lastQueued;
}

/** For taps that are meant to follow each other faster than the referee answers. @param {Revision} match */
export const following = ({ id, revision }) => ({ id, revision, follows: true });

/**
 * About a call, whatever has been played since, unless it `is_strict`.
 * @param {Revision} match @param {number} number @param {AnnotationData[]} annotations
 */
export function annotate(match, number, annotations, is_strict = false) {
  /** @type {Parameters<typeof change>[2]} */
  const send = (body) =>
    post("/page/matches/{match_id}/annotate", { match_id: match.id, body: { ...body, number, is_strict } });
  return change(match, annotations, send, "replaces");
}

/** As long as that shot has not been called. @param {MatchView} match @param {AnnotationData[]} annotations */
export const annotateNext = (match, annotations) => annotate(match, match.next_number, annotations, true);

/** @param {Revision} match @param {AnnotationData[]} annotations @param {number} [beside] */
export const addShot = (match, annotations, beside, is_before = false) =>
  change(match, annotations, (body) =>
    post("/page/matches/{match_id}/add", { match_id: match.id, body: { ...body, beside, is_before } }),
  );

/** It is then the shot on show, which Correct opens. @param {Revision} match @param {AnnotationData[]} annotations */
export function playByHand(match, annotations) {
  selection.call = null;
  return change(match, annotations, (body) => post("/page/matches/{match_id}/play", { match_id: match.id, body }));
}

/** @param {Revision} match @param {"undo" | "redo"} way */
export const undoOrRedo = (match, way) =>
  change(match, [], ({ revision }) =>
    post(`/page/matches/{match_id}/${way}`, { match_id: match.id, body: { revision } }),
  );

/**
 * One of the referee's own choices, which may be about another shot than the one that is shown, or add one.
 * @param {MatchView} match @param {ChoiceView} choice
 */
export function applyChoice(match, { annotations, about, adds }) {
  const number = about ?? match.shown?.number ?? match.next_number;
  return adds ? addShot(match, annotations, number, adds === "before") : annotate(match, number, annotations);
}
