"""Which side plays which colour, and where each player sits. Both are learnt from the play."""

from messages import Message
from referee.games.crokinole.annotations import WholeRound
from referee.games.crokinole.calls import Colours
from vision.discs.events import Flick

REMEMBERED_SHOTS = 2  # so that one shot from the wrong quadrant does not make the next look wrong too


class Sides:
    def __init__(self) -> None:
        self.looks: tuple[tuple[float, ...], ...] = ((), ())  # by side, in the photos so far
        self._first_colour: int | None = None
        self._names: tuple[str, ...] = ()
        self._quadrants: dict[int, list[int]] = {}  # from which each seat has lately shot

    @property
    def are_known(self) -> bool:
        return self._first_colour is not None

    @property
    def colour_names(self) -> Colours:
        names: list[str | None] = [*self._names, None, None]
        return names[self.colour_of(0)] or None, names[self.colour_of(1)] or None

    def learn_from(self, photo: WholeRound) -> bool:
        """Says whether its colours are swapped. It may show only one of the two."""
        if not photo.is_sound:  # format 2 may hold such
            return False
        known = self.colour_names
        are_swapped = any(
            new and new != known[side] and new == known[1 - side] for side, new in enumerate(photo.colours)
        )
        order = -1 if are_swapped else 1
        names = [new or old or "" for new, old in zip(photo.colours, known[::order], strict=True)]
        self._names = tuple(names[self.side_of(colour)] for colour in (0, 1))
        self.looks = tuple(new or old for new, old in zip(photo.looks, self.looks[::order], strict=True))
        return are_swapped

    def colour_of(self, side: int) -> int:
        return side ^ (self._first_colour or 0)

    def side_of(self, colour: int) -> int:
        return self.colour_of(colour)  # with two of each, the pairing is its own inverse

    def shooter(self, flick: Flick, presumed: int) -> int:
        """The side whose disc was shot. The first disc that is made out belongs to the presumed side."""
        self._names = flick.colour_names or self._names
        if flick.colour is None:
            return presumed
        if self._first_colour is None:
            self._first_colour = flick.colour ^ presumed
        return self.side_of(flick.colour)

    def looked_unlike(self, flick: Flick, side: int) -> bool:
        """Whether the shot disc was taken for the other side's colour."""
        return flick.colour not in (None, self.colour_of(side))

    def is_from_seat_of(self, flick: Flick, side: int, *, in_teams: bool) -> bool:
        """By where the other side has lately shot from: across the board, or in teams to either hand."""
        theirs = [each for seat, lately in self._quadrants.items() if seat % 2 != side for each in lately]
        if flick.quadrant is None or flick.follows_break or not theirs:
            return False
        return all((flick.quadrant - each) % 4 in ((1, 3) if in_teams else (2,)) for each in theirs)

    def breach(self, flick: Flick, seat: int) -> Message | None:
        """Says so if the disc clearly did not start where this seat must shoot from."""
        if flick.follows_break:
            self._quadrants.clear()  # another view may number the quadrants differently
        if flick.off_line_mm > 0:
            return Message("doubt.off_line")
        if flick.quadrant is None:
            return None
        lately = self._quadrants.get(seat, [])
        self._quadrants[seat] = [*lately, flick.quadrant][-REMEMBERED_SHOTS:]
        return Message("doubt.quadrant") if lately and flick.quadrant not in lately else None
