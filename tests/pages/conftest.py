"""The pages, in a real browser, on this computer only."""

import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from referee.live.plan import Plan
from referee.live.session import Session
from referee.web.server import Server
from tests.live.staging import PATIENCE_S, program
from tests.pages.browsing import TELEVISION

SPIES = """
notes = 0; OscillatorNode.prototype.start = () => notes++; OscillatorNode.prototype.stop = () => {};
spoken = []; speechSynthesis.speak = ({ text }) => spoken.push(text);
"""


@pytest.fixture(scope="module")
def launch():
    path = program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE_S * 1000)
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture(scope="module")
def browser(launch):
    return launch()


@pytest.fixture
def running(monkeypatch):
    monkeypatch.setattr("referee.web.server.own_addresses", lambda: ["127.0.0.1"])
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def no_camera(running):
    return running.enter_context(Session(None, Plan()))


@pytest.fixture
def visit(browser, running, request):
    """Serves a session and opens its page. An error in a script fails the test. SCREENSHOTS names a folder for them."""
    servers, errors = {}, []

    def visit(session, path="", context=None, **options):
        if session not in servers:
            servers[session] = running.enter_context(Server(0))
            running.enter_context(servers[session].serving(session))
        page = running.enter_context(
            context.new_page() if context else browser.new_page(**TELEVISION | {"locale": "en"} | options)
        )
        page.set_default_timeout(PATIENCE_S * 1000)
        page.on("pageerror", lambda error: errors.append(error))
        page.add_init_script(SPIES)
        page.goto(path if "://" in path else servers[session].url() + path)
        if folder := os.environ.get("SCREENSHOTS"):
            running.callback(lambda: page.screenshot(path=f"{folder}/{request.node.name[5:40]}-{id(page)}.png"))
        return page

    yield visit
    assert errors == []
