"""A match in innings that was written on paper."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from messages import Message
from messages.errors import UnusableInputError
from referee.games.innings.sheet import INNINGS, InningsCall, Run, Total
from referee.match.entries import Added, Annotation, MatchOver, Said, Shooter
from referee.match.game import Game
from referee.match.log import plays_in
from referee.match.match import Match
from referee.match.setup import LARGEST_COUNT, Setup
from referee.surfaces.registry import surface_of


def from_runs(game: Game, setup: Setup, runs: Sequence[Sequence[int]], given_up_by: int | None = None) -> Match:
    """Each side's points by inning."""
    lengths = [len(own) for own in runs]
    if not (min(lengths) and lengths[0] - lengths[-1] in (0, 1)):
        raise UnusableInputError(Message("paper.uneven"))
    turns = ([(Shooter(side), Run(points)) for points in own] for side, own in enumerate(runs))
    return _finished(game, setup, list(filter(None, chain(*zip_longest(*turns)))), len(runs), given_up_by)


def from_totals(game: Game, setup: Setup, totals: Sequence[Total], given_up_by: int | None = None) -> Match:
    """A side that gave up before any inning did not come."""
    is_walkover = given_up_by is not None and set(totals) == {Total(0, 0)}
    turns = [(Shooter(side), total) for side, total in enumerate(totals) if not is_walkover]
    return _finished(game, setup, turns, len(totals), given_up_by)


def check_sheet(match: Match) -> None:
    """Refuses a sheet from paper on which something does not count in full, as it was typed or as it is corrected."""
    plays = plays_in(match.entries)[0]
    sides = {said.side for play in plays if (said := play.said(Shooter))}
    if len(sides) < len(match.setup.sides) or any(play.said(MatchOver) for play in plays):
        raise UnusableInputError(Message("paper.not_whole"))
    for total in filter(None, (play.said(Total) for play in plays)):
        if refusal := total.refusal(match.setup):
            raise UnusableInputError(refusal)
    points = {call.number: call.points for call in match.calls if isinstance(call, InningsCall)}
    typed = {play.number: each for play in plays if (each := play.said(Run) or play.said(Total))}
    is_whole = all(points.get(number) == each.points for number, each in typed.items())
    if not is_whole or max(match.sheet.scores) > LARGEST_COUNT or any(call.doubts for call in match.calls):
        raise UnusableInputError(Message("paper.beyond"))
    if (loser := match.sheet.given_up_by) is not None and match.sheet.scores[loser] == match.setup.target_of(loser):
        raise UnusableInputError(Message("paper.gave_up_at_target", name=match.setup.sides[loser]))


def check_played_out(match: Match) -> None:
    """A match that falls short of its end has more often lost a digit than been stopped."""
    if _falls_short(match):
        raise UnusableInputError(Message("paper.short"))
    if match.calls[-1].side != len(match.setup.sides) - 1:
        raise UnusableInputError(Message("paper.no_last_inning", name=match.setup.sides[-1]))


def check_correction(before: Match, after: Match) -> None:
    check_sheet(after)
    if _falls_short(after) and not _falls_short(before):
        raise UnusableInputError(Message("paper.no_longer_whole"))


def _falls_short(match: Match) -> bool:
    setup, sheet, most_innings = match.setup, match.sheet, match.setup.count(INNINGS)
    ends = [score >= target for side, score in enumerate(sheet.scores) if (target := setup.target_of(side))]
    ends += [sheet.totals(0).innings >= most_innings] if most_innings else []
    return bool(ends) and not any(ends)


def _finished(
    game: Game, setup: Setup, turns: Sequence[tuple[Annotation, ...]], side_count: int, given_up_by: int | None
) -> Match:
    if not game.in_innings or side_count != len(setup.sides) or not (given_up_by is None or setup.is_duel):
        raise UnusableInputError(Message("refusal.not_understood"))
    entries = (Added(float(n), each, is_from_paper=True) for n, each in enumerate(turns))
    # After all turns, whichever of them is taken out.
    end = Said(len(turns), (MatchOver(given_up_by=given_up_by),), by_players=False)
    match = Match(game, surface_of(game).plain_scene, setup, (*entries, end))
    if turns:
        check_sheet(match)
    return match
