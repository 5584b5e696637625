"""Opening a recording's stored match, and scoring it first if there is none."""

from pathlib import Path

from referee.cli.page_options import Page
from referee.cli.page_run import show_page
from referee.cli.terminal import progress_bar, warn
from referee.live.plan import Plan
from referee.live.session import Session
from referee.scoring.recording import VideoScorer
from referee.scoring.rescoring import to_review
from referee.scoring.settings import Settings
from referee.storage.files import check_output, save_json
from referee.storage.matches import StoredMatch, load, store
from referee.web.server import Server


def review_recording(paths: list[Path], options: Settings, json: Path | None, page: Page) -> None:
    if json:
        check_output(json, paths)
    with Server(page.port, lan=page.lan) as server:
        stored = to_review(paths, options.game, options.rules, options.players) or _scored(paths, options)
        show_page(server, Session(None, Plan(resumed=stored)), page)
    if json:
        save_json(json, load(stored.id).match.as_json())


def _scored(paths: list[Path], options: Settings) -> StoredMatch:
    warn(f"{paths[0].name} has not been scored like this yet, so that is done first.")
    scoring = VideoScorer(paths, options)
    with progress_bar(paths[0].name, lambda: scoring.share_done):
        first, *_ = scoring.run()
    return store(first, scoring.origin)
