// Asking whether something that moved the pieces was a shot, or about the match as a whole. One tap answers.

import { showDialog } from "./dialog.js";
import { button, byId, fill, html, toast } from "./dom.js";
import { clock, t } from "./language.js";
import { pick, say } from "./orders.js";
import { get, annotation } from "./referee.js";

async function show(match, question) {
  const clip = await (await get(`matches/${match.id}/replay/${question.number}`))?.blob();
  if (!clip) return toast(t("question.no_pictures"));
  const src = URL.createObjectURL(clip);
  showDialog(t("question.title"), html("video", { src, autoplay: true, loop: true, playsinline: true }));
  byId("dialog").addEventListener("close", () => URL.revokeObjectURL(src), { once: true });
}

export function showQuestion(match) {
  const question = match.recorded ? match.questions[0] : match.questions.at(-1);
  const choices = match.prompt?.choices.map((choice) => button(choice.label, () => pick(match, null, choice), { class: "unsure" }));
  fill(
    byId("question"),
    !question && match.prompt && [html("p", { class: "question" }, match.prompt.title), choices],
    question && [
      html("p", { class: "question" }, t("question.text", { time: clock(question.start_s) })),
      button(t("question.was_shot"), () => say(match, question, annotation("played")), { class: "unsure" }),
      button(t("page.no_shot"), () => say(match, question, annotation("dismissed")), { class: "unsure" }),
      button(t("question.show"), () => show(match, question)),
    ],
  );
}
