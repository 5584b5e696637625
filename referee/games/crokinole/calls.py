"""A crokinole call."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from messages import Message, Text, joined
from referee.games.crokinole.annotations import BoardSet, BoardState, Placed, RoundOver, Twenties, WholeRound
from referee.games.crokinole.boards import board_of
from referee.games.crokinole.ruling import Reason
from referee.match.entries import Annotation, Confirmed, Foul, Shooter
from referee.match.sheet import Choice, Choices, Description, Json, Tone
from referee.surfaces.crokinole.discs import (
    FlickCall,
    ScoredDisc,
    colour_name,
    place_fields,
    value_doubt,
    values_in_doubt,
)
from vision.events import Point

Pair: TypeAlias = tuple[int, int]  # by side
Colours: TypeAlias = tuple[str | None, str | None]  # by side; None until a disc of that side has been seen at rest


def added(one: Pair, other: Pair) -> Pair:
    return one[0] + other[0], one[1] + other[1]


@dataclass(frozen=True, kw_only=True)
class CrokinoleCall(FlickCall):
    round_index: int
    reason: Reason
    round_points: Pair  # as the round stands
    round_twenties: Pair
    colours: Colours
    sides: tuple[str, ...]  # their names
    ends_round: bool = False
    whole_round: WholeRound | None = None  # if it is no shot, but a round from a photo or by hand

    @property
    def is_whole_round(self) -> bool:
        return self.whole_round is not None

    @property
    def unit(self) -> Literal["shot", "round"]:
        return "round" if self.whole_round else "shot"

    @property
    def own_number(self) -> int | None:
        return self.round_index + 1 if self.whole_round else None

    @property
    def valid(self) -> bool:
        return self.reason.valid

    @property
    def struck(self) -> str:
        return self.shot.disc

    @property
    def deciding_s(self) -> float:
        if any(map(self._near_a_line, self.doubts)):
            return self.shot.end_s
        return self.shot.contacts[0].time_s if self.shot.contacts else self.shot.start_s

    @property
    def deciding_mm(self) -> Point | None:
        """A flick is too quick to follow from near by, so only a disc at rest is shown enlarged."""
        return next((lying.disc.place_mm for doubt in self.doubts if (lying := self._near_a_line(doubt))), None)

    def describe(self) -> Description:
        standing = Message(
            "call.round", number=self.round_index + 1, first=self.round_points[0], second=self.round_points[1]
        )
        if self.is_whole_round:
            return Description(standing, Tone.PLAIN, standing=standing, is_standing_a_score=True)
        is_twenty = self.valid and self.twenties[self.side] > 0
        further = [side for side in (0, 1) for _ in range(self.twenties[side] - (is_twenty and side == self.side))]
        remarks = [Message("call.twenty_for", side=self._colour(side)) for side in further]
        if self.to_lift:
            alike = Counter(map(self._named, self.to_lift))
            discs = (joined((f"{count} ×", name), " ") if count > 1 else name for name, count in alike.items())
            remarks.append(Message("call.lift", discs=joined(discs, Message("text.and"))))
        return Description(
            Message("call.twenty" if is_twenty else "call.valid" if self.valid else "call.foul"),
            Tone.GOOD if self.valid else Tone.BAD,
            self.reason.message,
            touches=None if self.is_added else self._touches(),
            remarks=tuple(remarks),
            standing=standing,
            is_standing_a_score=True,
        )

    def _touches(self) -> tuple[Text, ...]:
        sides = {disc.id: self.side_of_colour(disc.colour) for disc in self.shot.before}
        names = {name: Message("name.a_disc") if side is None else self._colour(side) for name, side in sides.items()}
        touched = (contact.partner_of(self.shot.disc) for contact in self.shot.contacts)
        return tuple(names.get(name, Message("name.peg")) for name in touched if name)

    def _colour(self, side: int) -> Text:
        return colour_name(name) if (name := self.colours[side]) else self.sides[side]

    def _named(self, lying: ScoredDisc) -> Text:
        where = "hole" if lying.disc.in_hole else "ring" if lying.value else "line"
        return Message(f"call.disc_in_{where}", colour=self._colour(lying.side), value=lying.value)

    def fields(self) -> Json:
        def listed(discs: tuple[ScoredDisc, ...]) -> list[Json]:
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

    def corrected_by(self, annotation: Annotation) -> Annotation:
        if isinstance(annotation, BoardSet):
            return replace(annotation, was=board_of(self.discs, self.round_twenties))
        return Confirmed(self.valid) if isinstance(annotation, Confirmed) else annotation

    def answers(self) -> list[Choice]:
        board = board_of(self.discs, self.round_twenties)
        answers = [
            each for doubt in self.doubts if isinstance(doubt, Message) for each in self._answers_to(doubt, board)
        ]
        return [
            each if each.adds else replace(each, annotations=(*each.annotations, Confirmed()))
            for each in dict.fromkeys(answers)
        ]

    def _answers_to(self, doubt: Message, board: BoardState) -> Iterator[Choice]:
        if doubt.code == "doubt.out_of_turn":
            missed = Shooter(1 - self.side), Foul(called=False)
            yield Choice(Message("choice.unseen_shot", player=self.sides[1 - self.side]), missed, adds="before")
        elif doubt.code in ("doubt.colour", "doubt.who_began"):
            yield Choice(Message("choice.was_shot_by", player=self.sides[1 - self.side]), (Shooter(1 - self.side),))
        elif doubt.code == "doubt.hole":
            counts = added(self.twenties, (1 - self.side, self.side))
            yield (
                Choice(Message("choice.no_twenty"), (Twenties((0, 0)),))
                if any(self.twenties)
                else Choice(Message("choice.was_twenty"), (Twenties(counts),))
            )
        elif self.ends_round and doubt.code.startswith("round."):
            yield Choice(Message("choice.round_goes_on"), (RoundOver(over=False),))
        elif doubt.code == "doubt.lifted":
            yield Choice(Message("choice.round_is_over"), (RoundOver(),))
        elif lying := self._near_a_line(doubt):
            worth = max(values_in_doubt(lying.disc), key=lambda each: each != lying.value)
            kept = (disc for disc in board.discs if disc.id != lying.disc.id)
            discs = (*kept, *[Placed(lying.disc.id, lying.side, worth, lying.disc.place_mm)] * bool(worth))
            label = Message("choice.disc_is_worth", colour=self._colour(lying.side), value=worth)
            yield Choice(label, (BoardSet(discs, board.twenties),))
        elif doubt.code not in ("doubt.part_round", "doubt.colours_swapped"):
            yield Choice(Message("choice.was_foul" if self.valid else "choice.was_valid"), (Foul(self.valid),))

    def _near_a_line(self, doubt: Text) -> ScoredDisc | None:
        return next((each for each in (*self.discs, *self.to_lift) if value_doubt(each.disc) == doubt), None)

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
