"""Makes the pictures of the first match again: `uv run python -m docs.images.screenshots`."""

import io
import os
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from messages import LANGUAGES, catalogue
from referee.web.server import Server
from tests.live.staging import KIKKEREN, program, staged_session
from tests.pages.browsing import TELEVISION, tap


def first_match(page, language):
    def save(name, shows):
        page.wait_for_selector(shows)
        page.wait_for_timeout(1500)
        Image.open(io.BytesIO(page.screenshot())).save(Path(__file__).with_name(f"{name}-{language}.webp"), quality=70)

    words = catalogue(language)
    with staged_session(KIKKEREN) as (session, play_to), Server(0) as server, server.serving(session):
        page.goto(f"{server.url()}#start")
        save("start", ".choices")
        tap(page, words["start.same"])
        save("setup", "#picture polyline")
        page.get_by_role("button", name=words["lineup.start"]).click()
        tap(page, words["figure.direct"])
        play_to(9)
        save("point", "#verdict .good")
        play_to(18)
        save("question", "#replay:not([hidden])")


if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium", "google-chrome"))
        for language in LANGUAGES:
            with tempfile.TemporaryDirectory() as os.environ["REFEREE_HOME"]:
                first_match(browser.new_page(locale=language, **TELEVISION), language)
