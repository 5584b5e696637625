"""Telling a match in a terminal as it goes."""

from referee.cli.terminal import say
from referee.match.describe import call_line, result_line
from referee.match.match import Match


class Commentary:
    """Tells each call and milestone once."""

    def __init__(self) -> None:
        self._from_s: float | None = None
        self._calls = self._milestones = 0

    def update(self, match: Match) -> None:
        if match.from_s != self._from_s:
            if match.earlier and self._from_s is not None:
                say(f"{result_line(match.earlier.sheet)} A new match begins.")
            self._from_s, self._calls, self._milestones = match.from_s, 0, 0
        milestones = match.sheet.milestones()
        for line in [*map(call_line, match.calls[self._calls :]), *milestones[self._milestones :]]:
            say(line)
        self._calls, self._milestones = len(match.calls), len(milestones)
