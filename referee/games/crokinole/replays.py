"""Leaving out a shot that an edited video shows a second time."""

import math
from collections.abc import Sequence
from dataclasses import replace

from messages import Message
from referee.match.entries import Play
from vision.discs.events import Disc, Flick
from vision.events import Notice

SAME_PLACE_MM = 2.5  # a replay measures within a millimetre, and players do not shoot so alike


def without_replays(plays: Sequence[Play]) -> tuple[list[Play], list[Notice]]:
    """The camera takes a replay's discs for new ones, so later shots get the old names back."""
    kept: list[Play] = []
    notices: list[Notice] = []
    old_names: dict[str, str] = {}
    shown: Flick | None = None  # the last shot whose disc was seen
    kept_until_then = 0
    for play in plays:
        if not isinstance(play.event, Flick):
            kept.append(play)
            continue
        flick = play.event.renamed(lambda name: old_names.get(name, name)) if old_names else play.event
        if shown and _repeats(flick, shown) and not any(each.annotations for each in (*kept[kept_until_then:], play)):
            old_names.update(_namesakes(play.event.after, shown.after))
            del kept[kept_until_then:]  # the jump back looks like a hand's work, or a flick that a hand hid
            notices.append(Notice("skipped", play.start_s, Message("blind.replay")))
            continue
        kept.append(replace(play, event=flick) if old_names else play)
        if flick.colour is not None:
            shown, kept_until_then = flick, len(kept)
    return kept, notices


def may_repeat(flick: Flick, shown: Flick) -> bool:
    """After a cut, the same side shoots on the same board again."""
    return flick.follows_break and flick.colour == shown.colour and _is_same_board(flick.before, shown.before)


def _repeats(flick: Flick, shown: Flick) -> bool:
    """A shot that leaves the surface as it was, such as a twenty, may well be played twice."""
    if flick.colour not in (None, shown.colour):
        return False
    went_back = not _is_same_board(flick.before, [disc for disc in shown.after if not disc.in_hole])
    return went_back and _is_same_board(flick.before, shown.before) and _is_same_board(flick.after, shown.after)


def _is_same_board(discs: Sequence[Disc], others: Sequence[Disc]) -> bool:
    return len(discs) == len(others) == len(_namesakes(discs, others))


def _namesakes(discs: Sequence[Disc], others: Sequence[Disc]) -> dict[str, str]:
    """For each disc, the name of the other that lies in its place."""
    return {
        disc.id: other.id
        for disc in discs
        for other in others
        if disc.colour == other.colour and math.dist(disc.place_mm, other.place_mm) < SAME_PLACE_MM
    }
