"""A board that the players saved, on top of any corrections to the shots before it."""

import math
from collections.abc import Iterable

from referee.games.crokinole.annotations import BoardSet, BoardState, Placed
from referee.games.crokinole.corrections import SAME_DISC_MM
from referee.surfaces.crokinole.discs import ScoredDisc


def board_of(discs: Iterable[ScoredDisc], twenties: tuple[int, int]) -> BoardState:
    return BoardState(
        tuple(Placed(each.disc.id, each.side, each.value, each.disc.place_mm) for each in discs), twenties
    )


def merged(saved: BoardSet, now: BoardState) -> BoardSet:
    """What the players changed stands. What they left alone is as it is `now`."""
    if saved.was is None:
        return saved
    was = {disc.id: (disc.side, disc.value) for disc in saved.was.discs}
    changed = [disc for disc in saved.discs if was.get(disc.id) != (disc.side, disc.value)]
    settled = {disc.id for disc in changed} | (was.keys() - {disc.id for disc in saved.discs})
    added = [disc for disc in changed if disc.id not in was]
    # A disc that was added by hand may since have been found by the camera.
    kept = (disc for disc in now.discs if disc.id not in settled and (disc.id in was or not _is_among(disc, added)))
    first, second = (max(now.twenties[side] + saved.twenties[side] - saved.was.twenties[side], 0) for side in (0, 1))
    return BoardSet((*kept, *changed), (first, second))


def _is_among(disc: Placed, others: Iterable[Placed]) -> bool:
    return any(each.side == disc.side and math.dist(each.place_mm, disc.place_mm) < SAME_DISC_MM for each in others)
