// The set-up page's forms: names and options, and saving the calibration.

import { confirm } from "./dialog.js";
import { byId, fill, form, html, toast, whenChanged } from "./dom.js";
import { watchCamera } from "./fitting.js";
import { games, plan, t } from "./language.js";
import { lineupForm, start } from "./lineup.js";
import { order } from "./referee.js";

async function save(name, replace = false) {
  byId("setup").classList.toggle("done", Boolean(plan.profile));
  const answer = await order("setup/save", { name, replace });
  if (!answer || answer.exists) byId("setup").classList.remove("done");
  if (answer?.exists) confirm(t("setup.exists", { name }), t("setup.replace"), () => save(name, true));
  else if (answer && plan.profile) fill(byId("starting"), html("h2", {}, t("setup.saved_close")));
  else if (answer) toast(t("setup.saved"));
}

const showForms = whenChanged((found, state) => {
  const saving = form(
    ({ profile }) => save(profile.value.trim()),
    html("input", { name: "profile", value: plan.profile ?? "default", required: true, "aria-label": t("setup.name") }),
    html("button", { class: plan.profile && "main", disabled: !found }, t("setup.save")),
  );
  if (plan.profile) return fill(byId("starting"), html("h2", {}, t("setup.name")), saving);
  const names = Object.keys(games).filter((name) => !found || games[name].surface === games[found].surface);
  const lineup = { names, usual: found ?? names[0], label: t("lineup.start"), isReady: Boolean(found) };
  fill(
    byId("starting"),
    html("h2", {}, t("lineup.title")),
    lineupForm({ ...lineup, act: (chosen) => start(state(), chosen) }, html("small", {}, t("setup.warm_up"))),
    html("details", {}, html("summary", {}, t("setup.keep")), saving),
  );
});

export function showSetup(state) {
  showForms(state().camera.game, state);
  watchCamera();
}
