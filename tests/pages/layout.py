"""Finding controls that are covered, and text that does not fit."""

import os

SIZES = [(320, 568), (390, 844), (667, 320), (800, 1280), (1280, 800)]
FAULTS = """() => {
  const within = document.querySelector("dialog[open]") ?? document;
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  for (const control of within.querySelectorAll("button, a, select, input:not([type=file]), .button, summary")) {
    if (!control.checkVisibility()) continue;
    const name = control.textContent || control.ariaLabel;
    control.scrollIntoView({ block: "nearest", inline: "nearest" });
    const { left, right, top, bottom } = control.getBoundingClientRect();
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    const points = [[x, top + 3], [x, bottom - 3], [left + 3, y], [right - 3, y]];
    const isOnTop = points.every((point) => control.contains(document.elementFromPoint(...point)));
    if (!isOnTop) faults.push(`${name} is covered`);
    const text = document.createRange();
    text.selectNodeContents(control);
    const ink = text.getBoundingClientRect();
    const sticksOut = Math.max(left - ink.left, ink.right - right, top - ink.top, ink.bottom - bottom) > 1;
    if (ink.width && sticksOut && !control.matches("select, a:not(.list a)")) faults.push(`${name} overflows`);
  }
  for (const each of document.querySelectorAll("*")) each.scrollTop = 0;
  return faults;
}"""


def faults(page, screen):
    """At every size. SCREENSHOTS names a folder for pictures of them."""
    found = []
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        found += [f"{screen} at {width} × {height}: {fault}" for fault in page.evaluate(FAULTS)]
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{screen}-{width}-{page.evaluate('document.documentElement.lang')}.png")
    return found
