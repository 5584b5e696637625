"""A crokinole call."""

from dataclasses import dataclass, replace
from typing import TypeAlias

from messages import Message, Text, joined
from referee.games.crokinole.annotations import BoardSet, RoundOver
from referee.games.crokinole.boards import board_of
from referee.games.crokinole.ruling import Reason
from referee.match.entries import Annotation, Foul
from referee.match.sheet import Account, Call, Choice, Choices, Json, Tone
from referee.surfaces.crokinole.discs import Lying, colour_name, place_fields
from vision.discs.events import Flick

Pair: TypeAlias = tuple[int, int]  # by side
Colours: TypeAlias = tuple[str | None, str | None]  # by side; None until a disc of that side has been seen at rest


def added(one: Pair, other: Pair) -> Pair:
    return one[0] + other[0], one[1] + other[1]


@dataclass(frozen=True, kw_only=True)
class CrokinoleCall(Call):
    shot: Flick
    round_index: int
    reason: Reason
    twenties: Pair  # that this shot made and that count
    discs: tuple[Lying, ...]  # that stay in play
    to_lift: tuple[Lying, ...]  # twenties, and discs that are out but not in the ditch
    round_points: Pair  # as the round stands
    round_twenties: Pair
    colours: Colours
    sides: tuple[str, ...]  # their names
    ends_round: bool = False
    is_whole_round: bool = False  # no shot, but a round from a photo or by hand

    @property
    def valid(self) -> bool:
        return self.reason.valid

    @property
    def struck(self) -> str:
        return self.shot.disc

    @property
    def deciding_s(self) -> float:
        return self.shot.contacts[0].time_s if self.shot.contacts else self.shot.start_s

    def side_of_colour(self, colour: int) -> int | None:
        return None if self.shot.colour is None else self.side ^ (colour != self.shot.colour)

    def account(self) -> Account:
        standing = Message(
            "call.round", number=self.round_index + 1, first=self.round_points[0], second=self.round_points[1]
        )
        if self.is_whole_round:
            return Account(standing, Tone.PLAIN, standing=standing)
        is_twenty = self.valid and self.twenties[self.side] > 0
        further = [side for side in (0, 1) for _ in range(self.twenties[side] - (is_twenty and side == self.side))]
        remarks = [Message("call.twenty_for", side=self._colour(side)) for side in further]
        if self.to_lift:
            remarks.append(Message("call.lift", discs=joined(map(self._named, self.to_lift), Message("text.and"))))
        return Account(
            Message("call.twenty" if is_twenty else "call.valid" if self.valid else "call.foul"),
            Tone.GOOD if self.valid else Tone.BAD,
            self.reason.message,
            touches=None if self.is_added else self._touches(),
            remarks=tuple(remarks),
            standing=standing,
        )

    def _touches(self) -> tuple[Text, ...]:
        sides = {disc.id: self.side_of_colour(disc.colour) for disc in self.shot.before}
        names = {name: Message("name.a_disc") if side is None else self._colour(side) for name, side in sides.items()}
        touched = (contact.partner_of(self.shot.disc) for contact in self.shot.contacts)
        return tuple(names.get(name, Message("name.peg")) for name in touched if name)

    def _colour(self, side: int) -> Text:
        return colour_name(name) if (name := self.colours[side]) else self.sides[side]

    def _named(self, lying: Lying) -> Text:
        where = "hole" if lying.disc.in_hole else "ring" if lying.value else "line"
        return Message(f"call.disc_in_{where}", colour=self._colour(lying.side), value=lying.value)

    def fields(self) -> Json:
        def listed(discs: tuple[Lying, ...]) -> list[Json]:
            return [
                {"id": each.disc.id, "side": each.side, "value": each.value, **place_fields(each.disc)}
                for each in discs
            ]

        return {
            "disc": self.shot.disc,
            "round": self.round_index + 1,
            "valid": self.valid,
            "reason": str(self.reason.message),
            "twenties": list(self.twenties),
            "discs": listed(self.discs),
            "lift": listed(self.to_lift),
        }

    def cells(self) -> list[str | float]:
        return [self.round_index + 1, int(self.valid), str(self.reason.message), *self.twenties, *self.round_points]

    def corrected_by(self, word: Annotation) -> Annotation:
        return replace(word, was=board_of(self.discs, self.round_twenties)) if isinstance(word, BoardSet) else word

    def answers(self) -> list[Choice]:
        return [Choice(Message("choice.was_foul" if self.valid else "choice.was_valid"), (Foul(self.valid),))]

    def corrections(self) -> list[Choices]:
        rulings = (
            Choice(Message("call.valid"), (Foul(called=False),), self.valid),
            Choice(Message("call.foul"), (Foul(),), not self.valid),
        )
        endings = (
            Choice(Message("choice.ends_here"), (RoundOver(),), self.ends_round),
            Choice(Message("choice.goes_on"), (RoundOver(over=False),), not self.ends_round),
        )
        groups = [Choices(Message("choice.the_call"), rulings), Choices(Message("choice.round"), endings)]
        return [] if self.is_whole_round else groups
