"""Crokinole's score sheet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from messages import Message, Text, capitalised, joined
from referee.games.crokinole.annotations import BoardSet, RoundOver, RoundPoints, Twenties, WholeRound
from referee.games.crokinole.boards import board_of
from referee.games.crokinole.calls import Colours, CrokinoleCall, Pair
from referee.games.crokinole.options import BEST_OF_THREE
from referee.games.crokinole.rounds import DISCS_A_SIDE, Round
from referee.games.crokinole.ruling import Reason
from referee.games.crokinole.standings import FinishedGame
from referee.match.entries import Annotation, Foul, Shooter
from referee.match.setup import Setup
from referee.match.sheet import Cell, Choice, Choices, Json, Row, Rows, Sheet, SideTotals, Statistic
from referee.surfaces.crokinole.discs import TWENTY, ZONE_VALUES, ScoredDisc, colour_name, hex_colour
from vision.discs.events import Flick
from vision.events import Shot

FARTHEST_MM = 400.0


@dataclass(frozen=True, kw_only=True)
class CrokinoleSheet(Sheet):
    calls: tuple[CrokinoleCall, ...]
    rounds: tuple[Round, ...]  # that are finished
    colours: Colours
    looks: tuple[tuple[float, ...], ...]  # of each side's discs, in the photos so far
    games: tuple[FinishedGame, ...]
    game_points: Pair
    # The rest describe the round that is being played.
    starting_side: int
    discs_left: Pair
    discs_a_side: int
    twenties: Pair
    discs: tuple[ScoredDisc, ...]
    round_points: Pair
    partial: bool
    is_stuck: bool  # the side that is due has no disc left

    def rows(self) -> Rows:
        rows: Rows = [["", *self.setup.sides]]
        for row in self._past():
            rows.append(
                [row.heading, *(f"{cell.text} ({cell.note})" if cell.note else cell.text for cell in row.cells)]
            )
        if self.calls and self.calls[-1].round_index == len(self.rounds):
            rows.append(
                [Message("sheet.part_round" if self.partial else "sheet.this_round"), *map(str, self.round_points)]
            )
            rows += [] if self.partial else [[Message("sheet.discs_left"), *map(str, self.discs_left)]]
        return [
            *rows,
            [Message("sheet.games" if self.setup.has(BEST_OF_THREE) else "sheet.score"), *map(str, self.scores)],
        ]

    def panel(self) -> list[Row]:
        def figures(code: str, pair: Pair) -> Row:
            return Row(Message(code), tuple(Cell(str(each)) for each in pair))

        now = [
            *[figures("sheet.this_game", self.game_points)] * self.setup.has(BEST_OF_THREE),
            Row(
                _round_heading(len(self.rounds) + 1, is_partial=self.partial),
                tuple(Cell(str(each)) for each in self.round_points),
            ),
            figures("sheet.twenties", self.twenties),
            Row(
                Message("sheet.discs_left"),
                tuple(Cell(str(left), (left, self.discs_a_side)) for left in self.discs_left),
            ),
        ]
        return ([] if self.winners else now) + list(self._past())[::-1]

    def _past(self) -> Iterator[Row]:
        """The rounds, and after the last of a game, that game."""
        ends = list(accumulate(game.rounds for game in self.games))
        for number, played in enumerate(self.rounds, 1):
            pairs = zip(played.points, played.awarded, strict=True)
            cells = tuple(Cell(str(own), note=f"+{won}" if won else "") for own, won in pairs)
            yield Row(_round_heading(number, is_partial=played.partial), cells, "past", round_index=number - 1)
            if number in ends:
                cells = tuple(Cell(str(each)) for each in self.games[ends.index(number)].points)
                yield Row(Message("sheet.game", number=ends.index(number) + 1), cells, "past")

    def facts(self, side: int) -> list[Text]:
        facts: list[Text] = [capitalised(colour_name(name))] if (name := self.colours[side]) else []
        facts += [Message("fact.target", count=target)] if (target := self.setup.target_of(side)) else []
        if self.winners:
            return facts
        facts += [Message("fact.this_game", count=self.game_points[side])] * self.setup.has(BEST_OF_THREE)
        return facts + [Message("fact.last_shot")] * (side != self.starting_side)

    def side_colours(self) -> tuple[str, ...]:
        return tuple(
            hex_colour(name) if name else usual
            for name, usual in zip(self.colours, super().side_colours(), strict=True)
        )

    def milestones(self) -> list[Text]:
        return [self._round_line(number, played) for number, played in enumerate(self.rounds, 1)]

    def _round_line(self, number: int, played: Round) -> Text:
        sides = self.setup.sides
        points = joined(f"{side} {points}" for side, points in zip(sides, played.points, strict=True))
        awards = [
            Message("round.award", points=won, side=side)
            for side, won in zip(sides, played.awarded, strict=True)
            if won
        ]
        given = joined(awards, Message("text.and")) if awards else Message("round.no_points")
        return Message(
            "round.part_result" if played.partial else "round.result", number=number, points=points, awards=given
        )

    def fields(self) -> Json:
        rounds = [
            {"points": list(played.points), "twenties": list(played.twenties), "awarded": list(played.awarded)}
            | ({"partial": True} if played.partial else {})
            for played in self.rounds
        ]
        return {"colours": list(self.colours), "rounds": rounds}

    def next_setup(self, opening: Shot) -> Setup:
        """Side 0 is whoever shoots first."""
        if not isinstance(opening, Flick) or opening.colour is None:
            return self.setup
        return self.setup.opened_by(int(self.colours[1] in opening.colour_names[opening.colour : opening.colour + 1]))

    def missed_shots(self, side: int) -> list[Choice]:
        return [
            Choice(Message("call.valid"), (Foul(called=False),)),
            Choice(Message("call.twenty"), (Foul(called=False), Twenties((1 - side, side)))),
            Choice(Message("call.foul"), (Foul(),)),
        ]

    def round_by_hand(self, annotations: Sequence[Annotation]) -> tuple[Annotation, ...]:
        """Earlier shots can still be corrected. But a photo shows the discs for itself."""
        was = board_of(self.discs, self.twenties) if WholeRound() in annotations else None
        return tuple(replace(each, was=was) if isinstance(each, BoardSet) else each for each in annotations)

    def totals(self, side: int) -> SideTotals:
        return SideTotals(twenties=sum(played.twenties[side] for played in self.rounds))

    def prompt(self) -> Choices | None:
        if not self.is_stuck or self.next_side is None:
            return None
        side, last = self.setup.sides[self.next_side], self.calls[-1].number
        missed = Shooter(self.next_side), Foul(called=False)
        choices = (
            Choice(Message("choice.round_is_over"), (RoundOver(),), about=last),
            Choice(Message("choice.unseen_shot", player=side), missed, about=last, adds="after"),
        )
        return Choices(Message("prompt.stuck", side=side, other=self.setup.sides[1 - self.next_side]), choices)

    def by_hand(self) -> list[Choice]:
        return []  # whole rounds are entered, on the diagram

    def refusal(self, annotation: Annotation, *, in_advance: bool) -> Message | None:
        """All twelve discs are allowed for, since some play with them under tournament scoring."""
        match annotation:
            case Twenties(counts) if not all(0 <= count <= DISCS_A_SIDE for count in counts):
                return Message("refusal.too_many_discs", most=DISCS_A_SIDE)
            case RoundPoints(points) if not all(
                0 <= each <= TWENTY * DISCS_A_SIDE and each % 5 == 0 for each in points
            ):
                return Message("refusal.round_points", most=TWENTY * DISCS_A_SIDE)
            case WholeRound(is_sound=False):
                return Message("refusal.not_understood")
            case BoardSet():
                return next(_faults_of(annotation), None)
        return None

    def statistics(self, player: str) -> list[Statistic]:
        side = self.side_of(player)
        shots = [call for call in self.calls if call.player == player and not call.is_whole_round]
        # A twenty that is added to a finished round stands at its last shot, whoever made it.
        amended = {call.number for call in self.calls if call.ends_round and call.is_overruled}
        typed = (call for call in self.calls if call.is_whole_round or (call.number in amended and call.side != side))
        entered = 0 if self.setup.in_teams else sum(call.twenties[side] for call in typed)
        own_twenties = entered + sum(call.twenties[side] for call in shots)
        is_unknown = self.setup.in_teams and not shots  # a typed round does not say which partner made them
        given_away = sum(call.twenties[1 - side] for call in shots if call.number not in amended)

        def success(code: str, good: Reason, *bad: Reason) -> Statistic:
            tried = [call for call in shots if call.reason in (good, *bad)]
            return Statistic(Message(code), sum(call.reason == good for call in tried), len(tried))

        def rounds_won(code: str, starter: int) -> Statistic:
            played = [each for each in self.rounds if each.starting_side == starter and not each.partial]
            return Statistic(
                Message(code), sum(each.points[side] > each.points[1 - side] for each in played), len(played)
            )

        return [
            rounds_won("sheet.won_with_last", 1 - side),
            rounds_won("sheet.won_without_last", side),
            Statistic(Message("sheet.valid_shots"), sum(call.valid for call in shots), len(shots)),
            success("sheet.hits", Reason.HIT, Reason.NO_HIT, Reason.OWN_FIRST),
            success("sheet.middles", Reason.MIDDLE, Reason.SHORT),
            Statistic(Message("sheet.twenties"), own_twenties, 0 if is_unknown else None),
            Statistic(Message("sheet.given_away"), given_away, None if shots else 0),
            Statistic(Message("sheet.fouls"), sum(not call.valid for call in shots), None if shots else 0),
        ]


def _round_heading(number: int, *, is_partial: bool) -> Message:
    return Message("sheet.round_in_part" if is_partial else "sheet.round", number=number)


def _faults_of(board: BoardSet) -> Iterator[Message]:
    is_sound = len({disc.id for disc in board.discs}) == len(board.discs) and min(board.twenties) >= 0 and not board.was
    if not is_sound or not all(
        disc.side in (0, 1) and all(abs(each) < FARTHEST_MM for each in disc.place_mm) for disc in board.discs
    ):
        yield Message("refusal.not_understood")
    if any(disc.value not in ZONE_VALUES for disc in board.discs):
        yield Message("refusal.disc_value")
    if any(board.twenties[side] + sum(disc.side == side for disc in board.discs) > DISCS_A_SIDE for side in (0, 1)):
        yield Message("refusal.too_many_discs", most=DISCS_A_SIDE)
