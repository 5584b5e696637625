// The set-up page's forms: names and options, and saving the calibration.

import { post, state } from "./api.js";
import { watchCamera, withSettledFit } from "./calibration.js";
import { config, games } from "./config.js";
import { choose } from "./dialog.js";
import { byId, changeDetector, fill, form, html, toast } from "./dom.js";
import { lineupForm, startMatch } from "./lineup.js";
import { t } from "./text.js";

const hasGameChanged = changeDetector();

/** @param {string} name */
async function save(name, replace = false) {
  byId("setup").classList.toggle("done", Boolean(config.profile));
  const isSaved = await post("/page/setup/save", { body: { name, replace } });
  if (!isSaved) byId("setup").classList.remove("done");
  if (isSaved === false) choose(t("setup.exists", { name }), [[t("setup.replace"), () => save(name, true)]]);
  else if (isSaved && config.profile) fill(byId("starting"), html("h2", {}, t("setup.saved_close")));
  else if (isSaved) toast(t("setup.saved"));
}

/** @param {string | null} found the usual game of the surface in view */
function drawForms(found) {
  const saveForm = form(
    ({ profile }) => withSettledFit(() => save(profile.trim())),
    html("input", {
      name: "profile",
      value: config.profile ?? "default",
      required: true,
      "aria-label": t("setup.name"),
    }),
    html("button", { class: config.profile && "main", disabled: !found }, t("setup.save")),
  );
  if (config.profile) return fill(byId("starting"), html("h2", {}, t("setup.name")), saveForm);
  const offered = Object.keys(games).filter((name) => !found || games[name].surface === games[found].surface);
  fill(
    byId("starting"),
    html("h2", {}, t("lineup.title")),
    lineupForm({
      offered,
      usual: found ?? offered[0],
      label: t("lineup.start"),
      isReady: Boolean(found),
      act: (lineup) => withSettledFit(() => startMatch(lineup)),
      footer: html("small", {}, t("setup.warm_up")),
    }),
    html("details", {}, html("summary", {}, t("setup.keep")), saveForm),
  );
}

export function showSetup() {
  const found = state.camera?.game ?? null;
  if (hasGameChanged(found)) drawForms(found);
  watchCamera();
}
