"""Scoring recordings in a terminal."""

from pathlib import Path

import typer

from calibration.errors import UnusableInputError
from referee.commands.terminal import progress_bar, say, show_rows, warn
from referee.match import Match
from referee.saving import check_output, numbered, save_json
from referee.scoring import Options, Scoring
from referee.telling import call_line, result_line, warning_line


def score_videos(recordings: list[list[Path]], options: Options, json: Path | None) -> None:
    """Each recording is a list of files. One that cannot be used does not stop the rest."""
    if len(recordings) == 1:
        _score(recordings[0], options, json)
        return
    failed = False
    for paths in recordings:
        say(f"{paths[0]}")
        try:
            _score(paths, options, json and json / f"{paths[0].stem}.json")
        except UnusableInputError as error:
            warn(str(error))
            failed = True
    raise typer.Exit(failed)


def _score(paths: list[Path], options: Options, json: Path | None) -> None:
    if json:
        check_output(json, [*paths, *filter(None, [options.announcements])])
    scoring = Scoring(paths, options)
    footage = scoring.footage
    try:
        with progress_bar(
            paths[0].name, lambda: (scoring.time_s - footage.from_s) / max(footage.end_s - footage.from_s, 1)
        ):
            scoring.run(Commentary().update)
    finally:
        for number, match in enumerate(scoring.matches, start=1):
            if json:
                save_json(numbered(json, number), match.as_json())
            say()
            show_rows(match.game.score_rows(match.sheet))
            say(result_line(match.sheet))
            for notice in match.warnings:
                warn(warning_line(notice))


class Commentary:
    """Tells each call and milestone once."""

    def __init__(self) -> None:
        self._match: Match | None = None
        self._calls = self._milestones = 0

    def update(self, match: Match) -> None:
        if match is not self._match:
            if self._match:
                say(f"{result_line(self._match.sheet)} A new match begins.")
            self._match, self._calls, self._milestones = match, 0, 0
        milestones = match.game.milestones(match.sheet)
        for line in [*(call_line(match, call) for call in match.calls[self._calls :]), *milestones[self._milestones :]]:
            say(line)
        self._calls, self._milestones = len(match.calls), len(milestones)
