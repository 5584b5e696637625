"""The calls and the score sheet of a match in innings, and what its players can say."""

from dataclasses import dataclass, field
from itertools import accumulate, zip_longest
from typing import Any, Literal

from messages import Message, Text, capitalised, joined
from referee.games.innings.zones import Zone
from referee.match.checkpoints import Checkpoints
from referee.match.describe import sentence
from referee.match.entries import Annotation, Confirmed, Dismissed, Foul, MatchOver, Play, Shooter
from referee.match.setup import LARGEST_COUNT, Option, Setup
from referee.match.sheet import Cell, Choice, Choices, Description, Json, Row, Rows, Sheet, SideTotals, Statistic, Tone
from referee.surfaces.carom.misses import cushions_taken, why_missed
from referee.surfaces.carom.strokes import StrokeCall
from vision.balls.events import WHITE, YELLOW, named

INNINGS = Option("innings", "count", "option.innings")
BALL_COLOURS = {WHITE: "#f7f3e8", YELLOW: "#ffd23c"}


@dataclass(frozen=True)
class Ruled(Annotation):
    """The shot was a point, or was none, whatever the camera saw."""

    point: bool

    @property
    def label(self) -> Text:
        return Message("call.point" if self.point else "call.miss")


@dataclass(frozen=True)
class Run(Annotation):
    """This is no shot, but the rest of an inning: so many points, and then a miss."""

    points: int

    @property
    def shots(self) -> int:
        return self.points + 1


@dataclass(frozen=True)
class Total(Annotation):
    """This is no shot, but all that a side made, from a paper sheet that has no runs."""

    points: int
    innings: int
    high_run: int = 0  # if that is known

    def refusal(self, setup: Setup) -> Message | None:
        if self.innings > (setup.count(INNINGS) or LARGEST_COUNT):
            return Message("paper.beyond")
        most = min(self.high_run * self.innings or LARGEST_COUNT, LARGEST_COUNT)
        return None if self.innings > 0 and 0 <= self.high_run <= self.points <= most else Message("paper.impossible")


POINT, MISS = (Ruled(point=True), Foul(called=False)), (Ruled(point=False), Foul(called=False))


@dataclass(frozen=True, kw_only=True)
class InningsCall(StrokeCall):
    cushions: int | None  # before the second ball, if that was hit
    lacks_cushions: bool  # which alone kept it from being a point
    because: Text | None  # why it goes against what the camera saw
    others: tuple[Choice, ...]  # that may have happened
    entered: Run | Total | None  # if it is more than a shot
    inning: int  # from 1
    run: int  # in this inning, so far
    zone: Zone | None  # for the next shot

    @property
    def unit(self) -> Literal["shot", "run", "total"]:
        return "total" if isinstance(self.entered, Total) else "run" if self.entered else "shot"

    def describe(self) -> Description:
        if not self.counts:
            typed = Message(f"call.{self.unit}", points=self.entered.points) if self.entered else None
            return Description(joined((typed, Message("call.no_point")), ": "), Tone.BAD, None, touches=self.touched)
        verdict = "call.point" if self.points else "call.foul" if self.foul else "call.miss"
        why = self.foul or self.because
        if not self.points and self.cushions is not None and self.lacks_cushions:
            why = Message("call.too_few_cushions", count=self.cushions) if self.cushions else Message("call.no_cushion")
        is_plain_miss = not (self.points or self.foul or self.is_overruled or self.because)
        remarks = [
            Message(f"call.{self.zone}") if self.zone else None,
            cushions_taken(self.shot) if is_plain_miss else None,
        ]
        return Description(
            Message(f"call.{self.unit}", points=self.points) if self.entered else Message(verdict),
            Tone.GOOD if self.points else Tone.BAD,
            why or (why_missed(self.shot) if is_plain_miss else None),
            touches=self.touched,
            remarks=tuple(filter(None, remarks)),
            standing=Message("call.inning", inning=self.inning, run=self.run) if self.inning else None,
        )

    def fields(self) -> Json:
        return super().fields() | {"inning": self.inning, "zone": self.zone}

    @property
    def reversal(self) -> Choice:
        """To offer beside the next shot's flag."""
        code, annotations = ("choice.miss_before", MISS) if self.points else ("choice.point_before", POINT)
        return Choice(Message(code), annotations, about=self.number)

    def corrected_by(self, annotation: Annotation) -> Annotation:
        return Confirmed(self.points > 0) if isinstance(annotation, Confirmed) else annotation

    def answers(self) -> list[Choice]:
        return list(self.others)

    def corrections(self) -> list[Choices]:
        rulings = (
            Choice(Message("call.point"), POINT, self.points > 0),
            Choice(Message("call.miss"), MISS, not (self.points or self.foul)),
            Choice(Message("call.foul"), (Foul(),), bool(self.foul)),
        )
        return [Choices(Message("choice.the_call"), () if self.entered else rulings)]


@dataclass(frozen=True, kw_only=True)
class InningsSheet(Sheet):
    calls: tuple[InningsCall, ...]
    runs: tuple[tuple[int, ...], ...]  # each side's points, by inning
    balls: tuple[str, ...]  # by side; empty until one has been struck
    is_in_a_run: bool
    checkpoints: Checkpoints[Any] = field(compare=False, repr=False)
    lag: Play | None  # the last

    def totals(self, side: int) -> SideTotals:
        typed = (call.entered for call in self.calls[:2] if call.side == side and isinstance(call.entered, Total))
        if total := next(typed, None):
            return SideTotals(total.innings, total.high_run)
        return SideTotals(len(self.runs[side]), max(self.runs[side], default=0))

    @property
    def _runner(self) -> int | None:
        """The side that is in a run."""
        return self.calls[-1].side if self.is_in_a_run else None

    def _is_at_target(self, side: int) -> bool:
        return self.scores[side] == self.setup.target_of(side)

    def _percentage(self, side: int) -> int:
        return 100 * self.scores[side] // (self.setup.target_of(side) or 1)

    def _average(self, side: int) -> Statistic:
        return Statistic(Message("sheet.average"), self.scores[side], self.totals(side).innings, "average")

    def _high_run(self, side: int) -> Statistic:
        return Statistic.best(Message("sheet.high_run"), self.totals(side).high_run, self.scores[side])

    def _summary(self) -> Rows:
        sides = range(len(self.runs))
        return [
            [Message("sheet.innings"), *(str(self.totals(side).innings) for side in sides)],
            [Message("sheet.average"), *(self._average(side).text for side in sides)],
            [Message("sheet.high_run"), *(self._high_run(side).text for side in sides)],
        ]

    def rows(self) -> Rows:
        """Each side has two columns: the inning's points, and the running total."""
        columns = [column for runs in self.runs for column in (runs, accumulate(runs))]
        innings: Rows = [
            [str(number), *map(str, row)] for number, row in enumerate(zip_longest(*columns, fillvalue=""), 1)
        ]
        summary = self._summary()
        if self.setup.targets:
            targets = [self.setup.target_of(side) or 1 for side in range(len(self.runs))]
            shares = (f"{self._percentage(side)}%" for side in range(len(self.runs)))
            summary += [[Message("sheet.target"), *map(str, targets)], [Message("sheet.share"), *shares]]
        summary.append([Message("sheet.points"), *map(str, self.scores)])
        headings = (heading for side in self.setup.sides for heading in (side, Message("sheet.total")))
        spread: Rows = [[label, *(cell for figure in figures for cell in ("", figure))] for label, *figures in summary]
        return [[Message("sheet.inning"), *headings], *innings, *spread]

    def panel(self) -> list[Row]:
        running = (runs[-1] if side == self._runner == self.next_side else "" for side, runs in enumerate(self.runs))
        rows: Rows = [[Message("sheet.run"), *map(str, running)], *self._summary()]
        return [Row(label, tuple(map(Cell, figures))) for label, *figures in rows]

    def facts(self, side: int) -> list[Text]:
        facts: list[Text] = [
            capitalised(named(ball)) for ball in self.balls[side : side + 1] if not self.setup.is_alone
        ]
        if (target := self.setup.target_of(side)) and self.winners:
            facts.append(Message("fact.share", share=self._percentage(side), target=target))
        elif target:
            facts.append(Message("fact.to_go", count=target - self.scores[side]))
        if side != self.next_side:
            return facts
        if any(map(self._is_at_target, range(len(self.runs)))):
            facts.append(Message("fact.equalising"))
        elif most := self.setup.count(INNINGS):
            inning = len(self.runs[side]) + (side != self._runner)
            facts.append(Message("fact.last_inning" if inning >= most else "fact.inning", count=inning, most=most))
        return facts

    def side_colours(self) -> tuple[str, ...]:
        return tuple(BALL_COLOURS[ball] for ball in self.balls) or super().side_colours()

    def missed_shots(self, side: int) -> list[Choice]:
        return [Choice(Message("call.point"), POINT), Choice(Message("call.miss"), MISS)]

    @property
    def takes_runs(self) -> bool:
        return True

    def prompt(self) -> Choices | None:
        """No picture shows who won the lag. If nobody says so within the first inning, it was the first name."""
        if not (lag := self.lag) or (self.notices and lag.said(Confirmed)):
            return None
        told, answers = [sentence(notice.text) for notice in self.notices], dict[Text, tuple[Annotation, ...]]()
        if self.calls and self.calls[0].shot.start_s < lag.start_s:
            answers = {Message("choice.right"): (Confirmed(),), Message("choice.warm_up"): (MatchOver(over=False),)}
        elif told or not (lag.said(Shooter) or max(map(len, self.runs)) > 1):
            answers = {name: (Shooter(side), Confirmed()) for side, name in enumerate(self.setup.sides)}
            answers |= {Message("choice.was_a_match"): (MatchOver(),)} if told else {}
            told.append(Message("prompt.starter"))
        if self.notices:
            answers[Message("choice.no_lag")] = (Dismissed(),)
        choices = tuple(Choice(label, annotations, about=lag.number) for label, annotations in answers.items())
        return Choices(joined(told, " "), choices) if choices else None

    def refusal(self, annotation: Annotation, *, in_advance: bool) -> Message | None:
        if isinstance(annotation, Total):
            is_from_paper = any(call.unit == "total" for call in self.calls[:2])
            return annotation.refusal(self.setup) if is_from_paper else Message("refusal.not_understood")
        if in_advance and isinstance(annotation, Shooter) and self._is_at_target(annotation.side):
            return Message("refusal.at_target", name=self.setup.sides[annotation.side])
        is_no_run = isinstance(annotation, Run) and (in_advance or not 0 <= annotation.points <= LARGEST_COUNT)
        return Message("refusal.run", most=LARGEST_COUNT) if is_no_run else None

    def statistics(self, player: str) -> list[Statistic]:
        side, calls = self.side_of(player), [call for call in self.calls if call.player == player and call.counts]
        misses = self.totals(side).innings - self._stands_unbeaten(side)
        return [
            self._average(side),
            self._high_run(side),
            Statistic(Message("sheet.scoring_shots"), self.scores[side], self.scores[side] + misses),
            Statistic(Message("sheet.fouls"), sum(call.foul is not None for call in calls)),
        ]

    def _stands_unbeaten(self, side: int) -> bool:
        """Whether its last inning has had no miss."""
        last = next((call for call in reversed(self.calls) if call.counts), None)
        is_running = self.is_in_a_run and last is not None and last.side == side
        return is_running or self._is_at_target(side)

    def fields(self) -> Json:
        sides = range(len(self.runs))
        return {
            "cue_balls": list(self.balls),
            "targets": [self.setup.target_of(side) for side in sides],
            "innings": [list(runs) for runs in self.runs],
            "averages": [
                self._average(side).thousandths / 1000 if self.totals(side).innings else None for side in sides
            ],
            "high_runs": [None if run.is_unknown else run.count for run in map(self._high_run, sides)],
        }
