"""What the players have settled about single discs, and which discs are out though they still lie there."""

import math
from dataclasses import replace

from referee.games.crokinole.annotations import Placed
from referee.surfaces.crokinole.discs import value
from vision.discs.events import Disc, Flick

SAME_DISC_MM = 150.0  # a disc that was tapped onto a diagram is no better placed than this


class BoardCorrections:
    def __init__(self) -> None:
        self.dead: set[str] = set()
        self.values: dict[str, int] = {}
        self.colours: dict[str, int] = {}
        self._known: set[str] = set()
        self._unseen: list[Disc] = []  # that the players added

    @property
    def unseen(self) -> set[str]:
        """The discs that the players added, and that the camera has not found."""
        return {disc.id for disc in self._unseen}

    def worth(self, disc: Disc) -> int:
        return self.values.get(disc.id, value(disc))

    def applied_to(self, flick: Flick) -> Flick:
        """An added disc lies on untouched, until the camera finds it."""
        fresh = [disc for disc in flick.before if disc.id not in self._known | self.dead]
        self._known |= {disc.id for disc in (*flick.before, *flick.after)}
        for disc in fresh:
            alike = (own for own in self._unseen if own.colour == disc.colour)
            own = min(alike, key=lambda own: math.dist(own.place_mm, disc.place_mm), default=None)
            if own and math.dist(own.place_mm, disc.place_mm) < SAME_DISC_MM:
                self._unseen.remove(own)
                self.values[disc.id] = self.worth(own)
        self.values = {name: worth for name, worth in self.values.items() if name not in flick.moved}
        if not (self.colours or self._unseen):
            return flick
        before, after = (
            (*(replace(disc, colour=self.colours.get(disc.id, disc.colour)) for disc in discs), *self._unseen)
            for discs in (flick.before, flick.after)
        )
        return replace(flick, before=before, after=after)

    def without_added(self, discs: tuple[Disc, ...]) -> tuple[Disc, ...]:
        return tuple(disc for disc in discs if disc.id not in self.unseen)

    def set_board(self, placed: list[tuple[Placed, int]], flick: Flick) -> tuple[Disc, ...]:
        """From each disc with its colour to the discs in play after this shot."""
        seen = {disc.id: disc for disc in self.without_added(flick.after) if not disc.in_hole}
        placed = _known_again(placed, [disc for disc in seen.values() if disc.id not in self.dead])
        names = {each.id for each, _ in placed}
        self.dead = (self.dead | seen.keys()) - names
        self.values |= {each.id: each.value for each, _ in placed}
        self.colours |= {each.id: colour for each, colour in placed}
        self._unseen = [
            Disc(id=each.id, colour=colour, place_mm=each.place_mm, inside_mm=(0.0, 0.0, 0.0), reach_mm=0.0)
            for each, colour in placed
            if each.id not in seen
        ]
        return (*(replace(seen[each.id], colour=colour) for each, colour in placed if each.id in seen), *self._unseen)

    def clear_board(self, lying: set[str]) -> None:
        self.dead |= lying
        self._unseen = []


def _known_again(placed: list[tuple[Placed, int]], seen: list[Disc]) -> list[tuple[Placed, int]]:
    """A disc that was added by hand may since have been found, and put back into this shot under its own name."""
    spare = [disc for disc in seen if all(disc.id != each.id for each, _ in placed)]
    named = []
    for each, colour in placed:
        near = (
            disc for disc in spare if disc.colour == colour and math.dist(disc.place_mm, each.place_mm) < SAME_DISC_MM
        )
        if all(disc.id != each.id for disc in seen) and (found := next(near, None)):
            spare.remove(found)
            each = replace(each, id=found.id)
        named.append((each, colour))
    return named
