"""Opening a recording's stored match, and scoring it first if there is none."""

from dataclasses import replace
from pathlib import Path

from referee.cli.page_options import Page
from referee.cli.page_run import show_page
from referee.cli.terminal import progress_bar, warn
from referee.live.plan import Plan
from referee.live.session import Session
from referee.match.setup import Setup
from referee.scoring.options import Options
from referee.scoring.recording import Scoring
from referee.storage.files import check_output, save_json
from referee.storage.matches import Origin, Stored, latest_scored, load, rename_players, save_scored
from referee.web.server import Server


def review_recording(paths: list[Path], options: Options, json: Path | None, page: Page) -> None:
    if json:
        check_output(json, paths)
    with Server(page.port, lan=page.lan) as server:
        stored = latest_scored(paths)
        if stored is None or _is_for_other_rules(stored, options):
            stored = _scored(paths, options)
        elif options.players:
            stored = rename_players(stored, options.players)
        show_page(server, Session(None, Plan(resumed=stored)), page)
    if json:
        save_json(json, load(stored.id).match.as_json())


def _is_for_other_rules(stored: Stored, options: Options) -> bool:
    own_rules = replace(stored.match.setup, players=options.rules.players)
    return options.game not in (None, stored.match.game.name) or options.rules not in (Setup(), own_rules)


def _scored(paths: list[Path], options: Options) -> Stored:
    warn(f"{paths[0].name} has not been scored like this yet, so that is done first.")
    scoring = Scoring(paths, options)
    with progress_bar(paths[0].name, lambda: scoring.share_done):
        matches = scoring.run()
    first, *_ = [save_scored(match, Origin.recorded(paths)) for match in matches]
    return first
