"""A match in innings that was written on paper."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from messages import Message
from messages.errors import UnusableInputError
from referee.games.innings.sheet import MatchOver, Run, Total
from referee.match.entries import Added, Annotation, Shooter
from referee.match.game import Game
from referee.match.match import Match
from referee.match.setup import LARGEST_COUNT, Setup
from referee.surfaces.registry import surface_of


def from_runs(game: Game, setup: Setup, runs: Sequence[Sequence[int]]) -> Match:
    """Each side's points by inning."""
    lengths = [len(own) for own in runs]
    if not (min(lengths) and lengths[0] - lengths[-1] in (0, 1)):
        raise UnusableInputError(Message("paper.uneven"))
    turns = ([(Shooter(side), Run(points)) for points in own] for side, own in enumerate(runs))
    return _finished(game, setup, list(filter(None, chain(*zip_longest(*turns)))), [sum(own) for own in runs])


def from_totals(game: Game, setup: Setup, totals: Sequence[Total]) -> Match:
    for total in totals:
        if refusal := total.refusal(setup):
            raise UnusableInputError(refusal)
    turns = [(Shooter(side), total) for side, total in enumerate(totals)]
    return _finished(game, setup, turns, [each.points for each in totals])


def _finished(game: Game, setup: Setup, turns: Sequence[tuple[Annotation, ...]], scores: list[int]) -> Match:
    if Run not in game.annotations or len(scores) != len(setup.sides):
        raise UnusableInputError(Message("refusal.not_understood"))
    annotations = [*turns[:-1], (*turns[-1], MatchOver())]
    match = Match(
        game, surface_of(game).plain_scene, setup, (Added(float(n), each) for n, each in enumerate(annotations))
    )
    if max(scores) > LARGEST_COUNT or list(match.sheet.scores) != scores or any(call.doubts for call in match.calls):
        raise UnusableInputError(Message("paper.beyond"))
    return match
