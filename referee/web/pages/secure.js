// The way from this page to the same one over HTTPS, which a browser needs for the camera and for keeping a screen on.
import { html } from "./dom.js";
import { t } from "./language.js";
import { order } from "./referee.js";

export async function wayToSecurePage() {
  const addresses = ((await order("invite")) ?? []).map(({ secure }) => new URL(secure));
  const address = addresses.find(({ hostname }) => hostname === location.hostname) ?? addresses[0];
  if (!address) return [];
  address.pathname = location.pathname;
  const steps = [t("secure.why"), t("secure.safari"), t("secure.chrome")].map((text) => html("p", {}, text));
  return [steps, html("a", { href: address, class: ["button", "main"] }, t("secure.go_on"))];
}
