// The club's own page: the ways to its records, and its backup.

import { fill, html, link, toast } from "./dom.js";
import { t } from "./language.js";
import { address, send } from "./referee.js";

export function showClub(sheet) {
  const way = (href, code, ...more) => link(href, html("strong", {}, t(code)), more);
  const working = html("progress", { hidden: true });
  const takeIn = async ({ target }) => {
    if (!target.files[0]) return;
    working.hidden = false;
    const answer = await send("backup", { method: "PUT", body: target.files[0] });
    [working.hidden, target.value] = [true, ""];
    if (answer) toast(answer.text);
  };
  fill(
    sheet,
    html("h2", {}, t("page.club")),
    html("div", { class: ["list", "ways"] }, way("#players", "page.players"), way("#competitions", "page.competitions"), way("#paper", "door.paper")),
    html("h3", {}, t("backup.title")),
    html("small", {}, t("backup.help")),
    html(
      "div",
      { class: "buttons" },
      html("a", { class: "button", href: address("backup"), download: "" }, t("backup.save")),
      html("label", { class: "button" }, t("backup.take_in"), html("input", { type: "file", accept: ".zip", onchange: takeIn })),
    ),
    working,
  );
}
