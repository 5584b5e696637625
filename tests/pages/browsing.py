"""Ways to use a page as a player does."""

import time

from playwright.sync_api import expect

from tests.live.staging import PATIENCE_S

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
TELEVISION = {"viewport": {"width": 1280, "height": 720}}
DOUBLE_TAP_MS = 450
BETWEEN_TAPS_S = 0.12
OUT_OF_SIGHT = """(all) => all.filter((each) => {
  const { top, right, bottom } = each.getBoundingClientRect();
  return top < 0 || !each.contains(document.elementFromPoint(right - 8, bottom - 4));
}).map((each) => each.textContent)"""


def control(page, name):
    within = page.locator("dialog[open]") if page.locator("dialog[open]").count() else page
    return within.get_by_role("button", name=name).first


def wait_for_answers(page):
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")


def tap(page, *names):
    """Through the keyboard, which need not wait for the guard against double taps."""
    for name in names:
        control(page, name).press("Enter")
        wait_for_answers(page)


def double_tap(page, name):
    """The taps carry their own times, so that a busy machine cannot draw them apart."""
    box, browser, first_s = control(page, name).bounding_box(), page.context.new_cdp_session(page), time.time()
    middle = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    for time_s in (first_s, first_s + BETWEEN_TAPS_S):
        for kind, points in (("touchStart", [middle]), ("touchEnd", [])):
            browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": time_s})
        page.wait_for_timeout(1000 * BETWEEN_TAPS_S)
    page.wait_for_timeout(DOUBLE_TAP_MS)
    wait_for_answers(page)


def expect_scores(page, *scores):
    expect(page.locator("#scores output, #overlay output")).to_have_text(list(map(str, scores)))


def expect_in_sight(locator):
    """All are measured in one turn of the page, which may redraw between any two."""
    deadline = time.monotonic() + PATIENCE_S
    expect(locator.first).to_be_visible()
    while (hidden := locator.evaluate_all(OUT_OF_SIGHT)) and time.monotonic() < deadline:
        locator.page.wait_for_timeout(100)
    assert not hidden, f"{hidden} out of sight at {locator.page.viewport_size}"
