"""Carrying a crokinole match over a restart, after which the camera names discs and colours afresh."""

import math
from collections.abc import Sequence
from dataclasses import replace

from referee.match.entries import Entry
from referee.match.log import plays_in
from vision.discs.events import PEG, Disc, Flick, Found
from vision.discs.outline import DISC_RADIUS_MM
from vision.events import Event


class Rejoiner:
    def __init__(self) -> None:
        self._is_first = True
        self._suffix = ""  # keeps new names apart from those that the match already has
        self._old_names: dict[str, str] = {}
        self._is_swapped = False

    def joined(self, event: Event, entries: Sequence[Entry]) -> Event:
        """The event in the names and colours of the match so far."""
        if isinstance(event, Found):
            return replace(event, discs=() if self._is_first else tuple(map(self._disc, event.discs)))
        if not isinstance(event, Flick):
            return event
        flicks = [play.event for play in plays_in(entries)[0] if isinstance(play.event, Flick)]
        is_break, self._is_first = self._is_first or event.follows_break, False
        if not flicks:
            return replace(event, follows_break=True)
        if is_break:
            self._recognise(event, flicks[-1])
            self._suffix = f"-{len(entries)}"
        return replace(self._renamed(event, flicks[-1]), follows_break=is_break)

    def _recognise(self, flick: Flick, last: Flick) -> None:
        """A disc that lies where one lay is that disc. Failing those, the colours' names tell which is which."""
        pairs = [
            (new, old)
            for new in flick.before
            for old in last.after
            if math.dist(new.place_mm, old.place_mm) < DISC_RADIUS_MM
        ]
        self._old_names = {new.id: old.id for new, old in pairs}
        swaps = [new.colour != old.colour for new, old in pairs] or [
            last.colour_names.index(name) != colour
            for colour, name in enumerate(flick.colour_names)
            if name in last.colour_names
        ]
        # With no likeness at all, the turn has passed to the other colour.
        self._is_swapped = sum(swaps) > len(swaps) / 2 if swaps else flick.colour == last.colour

    def _renamed(self, flick: Flick, last: Flick) -> Flick:
        return replace(
            flick.renamed(self._name),
            colour=None if flick.colour is None else flick.colour ^ self._is_swapped,
            colour_names=self._colour_names(flick, last),
            before=tuple(map(self._disc, flick.before)),
            after=tuple(map(self._disc, flick.after)),
        )

    def _name(self, name: str) -> str:
        return name if name == PEG else self._old_names.get(name, name + self._suffix)

    def _disc(self, disc: Disc) -> Disc:
        return replace(disc, id=self._name(disc.id), colour=disc.colour ^ self._is_swapped)

    def _colour_names(self, flick: Flick, last: Flick) -> tuple[str, ...]:
        known = dict(enumerate(last.colour_names))
        known |= {colour ^ self._is_swapped: name for colour, name in enumerate(flick.colour_names)}
        return tuple(known[colour] for colour in sorted(known)) if 0 in known else ()
