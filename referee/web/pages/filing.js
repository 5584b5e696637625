// What the club notes on a match: its date, whether it counts, and where its video is.

import { closeDialog, showDialog } from "./dialog.js";
import { checkbox, field, form, html } from "./dom.js";
import { t, today } from "./language.js";
import { order } from "./referee.js";

export function showFiling(match) {
  let counts = match.filed_counts;
  const save = async ({ played }) => (await order(`matches/${match.id}/filing`, { played: played.value, counts })) && closeDialog();
  const typed = form(
    save,
    field(t("filing.played"), { type: "date", name: "played", value: match.played, max: today(), required: true }),
    checkbox(t("filing.counts"), match.counts, (isOn) => (counts = isOn)),
    html("button", { class: "main" }, t("round.save")),
  );
  showDialog(t("filing.title"), typed);
}

export function askForVideo(match) {
  const find = async ({ path }) => (await order(`matches/${match.id}/video`, { path: path.value })) && location.reload();
  const path = html("input", { name: "path", required: true, "aria-label": t("filing.place") });
  showDialog(t("filing.find_video"), html("p", {}, t("filing.lost", { name: match.lost_video })), form(find, path, html("button", { class: "main" }, t("round.save"))));
}
