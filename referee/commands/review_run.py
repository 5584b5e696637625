"""Opening a recording's stored match, and scoring it first if there is none."""

from dataclasses import replace
from pathlib import Path

from referee.commands.page_options import Page
from referee.commands.page_run import show_page
from referee.commands.terminal import progress_bar, warn
from referee.live.evening import Evening, Plan
from referee.live.web.server import Server
from referee.saving import check_output, save_json
from referee.scoring import Options, Scoring
from referee.storage.matches import Stored, latest_scored, load, rename_players, save_scored


def review_recording(paths: list[Path], players: tuple[str, ...] | None, json: Path | None, page: Page) -> None:
    if json:
        check_output(json, paths)
    with Server(page.port, lan=page.lan) as server:
        stored = latest_scored(paths) or _scored(paths, Options(players=players))
        if players:
            stored = rename_players(stored, players)
        # The files may have moved since they were scored.
        origin = replace(stored.origin, files=tuple(str(path.resolve()) for path in paths))
        evening = Evening(None, Plan(resumed=replace(stored, origin=origin)))
        show_page(server, evening, page)
    if json:
        shown = evening.required_scorer().stored  # which the players may have changed for any other
        save_json(json, (shown if shown.origin == origin else load(stored.id)).match.as_json())


def _scored(paths: list[Path], options: Options) -> Stored:
    warn(f"{paths[0].name} has not been scored yet, so that is done first.")
    scoring = Scoring(paths, options)
    with progress_bar(paths[0].name, lambda: scoring.time_s / max(scoring.footage.end_s, 1)):
        matches = scoring.run()
    first, *_ = [save_scored(match, paths, options) for match in matches]
    return first
