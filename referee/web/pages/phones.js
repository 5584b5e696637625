// Bringing a phone in. The referee listens to the network only from when a code is first asked for.

import { post } from "./api.js";
import { fill, html, notice } from "./dom.js";
import { t } from "./text.js";

/** @param {"scoreboard" | "camera"} page */
export async function qrCodes(page) {
  const [first, ...others] = ((await post("/page/invite")) ?? []).map(({ [page]: { url, image } }) =>
    html("figure", { class: "code" }, html("img", { src: image, alt: t("invite.code") }), html("figcaption", {}, url)),
  );
  if (!first) return notice(t("invite.no_network"));
  return [
    first,
    html("details", {}, html("summary", {}, t("invite.trouble")), html("p", {}, t("invite.firewall")), others),
  ];
}

/** @param {HTMLElement} screen */
export async function showPhoneCode(screen) {
  const place = html("div");
  const steps = [t("invite.scan"), t("invite.warning"), t("invite.prop")].map((step) => html("li", {}, step));
  fill(screen, html("h2", {}, t("start.phone")), html("ol", {}, steps), place);
  fill(place, await qrCodes("camera"));
}

/** From this page to the same one over HTTPS, which a browser needs for the camera and for keeping a screen on. */
export async function wayToSecurePage() {
  const addresses = ((await post("/page/invite")) ?? []).map(({ secure_url }) => new URL(secure_url));
  const address = addresses.find(({ hostname }) => hostname === location.hostname) ?? addresses[0];
  if (!address) return [];
  address.pathname = location.pathname;
  const steps = [t("secure.why"), t("secure.safari"), t("secure.chrome")].map((text) => html("p", {}, text));
  return [steps, html("a", { href: address, class: ["button", "main"] }, t("secure.go_on"))];
}
