// The codes that bring a phone in. The referee listens to the network only from when one is asked for.

import { showDialog } from "./dialog.js";
import { fill, html } from "./dom.js";
import { t } from "./language.js";
import { order } from "./referee.js";

async function codes(purpose) {
  const [first, ...others] = (await order("invite")) ?? [];
  if (!first) return html("p", { class: "question" }, t("invite.no_network"));
  const code = ({ [purpose]: { url, code } }) =>
    html("figure", { class: "code" }, html("img", { src: code, alt: t("invite.code") }), html("figcaption", {}, url));
  const help = html("summary", {}, t("invite.trouble"));
  return [code(first), html("details", {}, help, html("p", {}, t("invite.firewall")), others.map(code))];
}

export const showInvitation = async () => showDialog(t("page.on_a_phone"), html("p", {}, t("invite.scan")), await codes("board"));

export async function showPhoneCode(sheet) {
  const place = html("div");
  const steps = [t("invite.scan"), t("invite.warning"), t("invite.prop")].map((step) => html("li", {}, step));
  fill(sheet, html("h2", {}, t("door.phone")), html("ol", {}, steps), place);
  fill(place, await codes("camera"));
}
