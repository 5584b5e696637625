"""Kikkeren's calls and score sheet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from messages import Message, Text, joined
from referee.games.kikkeren.annotations import Announced, Overruled
from referee.games.kikkeren.figures import MOST_OF_EACH, Card, Figure
from referee.match.entries import Annotation, Confirmed, Foul
from referee.match.setup import Option
from referee.match.sheet import Cell, Choice, Choices, Description, Json, Row, Rows, Sheet, Statistic, Tone
from referee.surfaces.carom.misses import why_missed
from referee.surfaces.carom.strokes import StrokeCall, stated
from vision.balls.events import WHITE

PRACTICE = Option("practice", "switch", "option.practice")  # if it is not chosen, whether nothing is announced


def _ruled(figures: Iterable[Figure]) -> tuple[Annotation, ...]:
    return Overruled(tuple(figures)), Foul(called=False)


MADE = tuple(Choice(Message("choice.made", figure=each.message), (Announced(each), *_ruled([each]))) for each in Figure)


@dataclass(frozen=True, kw_only=True)
class KikkerenCall(StrokeCall):
    announced: Figure | None
    figures: tuple[Figure, ...]
    other_story: Text | None = None  # the likeliest that would score otherwise
    openers: tuple[Choice, ...] = ()  # who else may have played this first shot

    def describe(self) -> Description:
        verdict, tone, why = self._ruling()
        return Description(verdict, tone, why, self.announced.message if self.announced else None, self.touched)

    def _ruling(self) -> tuple[Text, Tone, Text | None]:
        fits = joined((figure.message for figure in self.figures), Message("text.or"))
        if self.foul:
            return Message("call.foul"), Tone.BAD, self.foul
        if self.points:
            return (
                Message("call.bonus", bonus=self.points - 1) if self.points > 1 else Message("call.point"),
                Tone.GOOD,
                None,
            )
        if self.figures and self.announced is None:
            return Message("call.fits", figures=fits), Tone.PLAIN, None
        if self.announced in self.figures:
            return Message("call.no_point"), Tone.PLAIN, None
        if self.figures:
            return Message("call.miss"), Tone.BAD, Message("call.that_was", figures=fits)
        return Message("call.miss"), Tone.BAD, None if self.is_overruled else why_missed(self.shot)

    def fields(self) -> Json:
        return super().fields() | {"figures": list(self.figures), "announced": self.announced}

    def cells(self) -> list[str | float]:
        return [self.announced or "", " ".join(self.figures), *super().cells()]

    @property
    def _as_miss(self) -> tuple[Annotation, ...]:
        return _ruled(figure for figure in self.figures if self.announced not in (None, figure))

    def answers(self) -> list[Choice]:
        """Who opened comes first, since an answer about the call would take away that flag too."""
        if self.openers:
            return list(self.openers)
        if not self.announced:
            return [
                Choice(Message("choice.was_announced", figure=each.message), (Announced(each), Confirmed()))
                for each in self.figures
            ]
        annotations = (*(self._as_miss if self.points else _ruled((*self.figures, self.announced))), Confirmed())
        if self.other_story:
            verdict = Message("choice.miss" if self.points else "choice.point")
            return [Choice(Message("choice.story", story=stated(self.other_story), verdict=verdict), annotations)]
        return [Choice(Message("choice.was_miss" if self.points else "choice.was_point"), annotations)]

    def corrections(self) -> list[Choices]:
        rulings = (
            Choice(Message("call.miss"), self._as_miss, not (self.points or self.foul)),
            Choice(Message("call.foul"), (Foul(),), bool(self.foul)),
        )
        point = (
            (Choice(Message("call.point"), _ruled((*self.figures, self.announced)), self.points > 0),)
            if self.announced
            else MADE * self.is_added
        )
        was_tapped_as_made = self.is_added and self.announced in self.figures  # so only the figure is at fault
        late = tuple(
            Choice(each.message, (Announced(each), *_ruled([each]) * was_tapped_as_made), each == self.announced)
            for each in Figure
        )
        return [
            Choices(Message("choice.the_call"), point + rulings),
            Choices(Message("choice.what_was_announced"), late),
        ]


@dataclass(frozen=True, kw_only=True)
class KikkerenSheet(Sheet):
    calls: tuple[KikkerenCall, ...]
    cards: tuple[Card, ...]
    turns_left: tuple[int, ...]
    next_figure: Figure | None  # announced for the coming shot
    is_practice: bool
    is_practice_assumed: bool

    def may_announce(self, figure: Figure) -> bool:
        return self.next_side is not None and not self.cards[self.next_side].is_full(figure)

    def rows(self) -> Rows:
        counts: Rows = [[each.message, *(str(card.count(each)) for card in self.cards)] for each in Figure]
        return [
            ["", *self.setup.sides],
            *counts,
            [Message("sheet.bonus"), *(str(card.bonus) for card in self.cards)],
            [Message("sheet.turns_left"), *map(str, self.turns_left)],
            [Message("sheet.score"), *map(str, self.scores)],
        ]

    def panel(self) -> list[Row]:
        return [
            Row(
                figure.message,
                tuple(Cell(pips=(card.count(figure), MOST_OF_EACH)) for card in self.cards),
                announces=(Announced(figure),),
                is_open=self.may_announce(figure),
            )
            for figure in Figure
        ]

    def facts(self, side: int) -> list[Text]:
        return [
            *[Message("players.practice")] * self.setup.has(PRACTICE),
            Message("fact.turns_left", count=self.turns_left[side]),
            Message("fact.bonus", count=self.cards[side].bonus),
        ]

    def upcoming(self) -> Message | None:
        return self.next_figure.message if self.next_figure else None

    @property
    def is_contest(self) -> bool:
        return bool(self.forfeit) or (super().is_contest and not (self.is_practice or self.setup.has(PRACTICE)))

    def prompt(self) -> Choices | None:
        return Choices(Message("prompt.practice"), ()) if self.is_practice_assumed else None

    def seems_another_game(self) -> bool:
        """Everybody plays with yellow here, and a mistake or two is not yet taking turns."""
        struck = [call.struck for call in self.calls if not call.is_added]
        changes = len(list(groupby(struck))) - 1
        return not self.setup.is_alone and changes >= 1 and struck.count(WHITE) >= max(2, len(struck) / 5)

    def missed_shots(self, side: int) -> list[Choice]:
        return [Choice(Message("call.miss"), _ruled([])), *MADE]

    def by_hand(self) -> list[Choice]:
        if self.next_side is None:
            return []
        made = (
            [Choice(Message("choice.made", figure=self.next_figure.message), _ruled([self.next_figure]))]
            if self.next_figure
            else []
        )
        return [*made, Choice(Message("call.miss"), _ruled([]))]

    def refusal(self, annotation: Annotation, *, in_advance: bool) -> Message | None:
        if (
            in_advance
            and isinstance(annotation, Announced)
            and annotation.figure
            and not self.may_announce(annotation.figure)
        ):
            return Message("refusal.full_figure", figure=annotation.figure.message)
        return None

    def statistics(self, player: str) -> list[Statistic]:
        calls = [call for call in self.calls if call.player == player and call.counts]
        caroms = Statistic(Message("sheet.caroms"), sum(bool(call.figures) for call in calls), len(calls))
        fouls = Statistic(Message("sheet.fouls"), sum(call.foul is not None for call in calls))
        if self.is_practice:
            fitted = (
                Statistic(Message("call.fits", figures=figure.message), sum(figure in call.figures for call in calls))
                for figure in Figure
            )
            return [caroms, *fitted, fouls]
        by_figure = (
            _success(figure.message, [call for call in calls if call.announced == figure]) for figure in Figure
        )
        in_a_row = groupby(self.calls, lambda call: call.player == player and call.points > 0)
        runs = [len(list(run)) for scored, run in in_a_row if scored]
        high_run = Statistic(Message("sheet.high_run"), max(runs, default=0), kind="best")
        return [_success(Message("sheet.scoring_shots"), calls), *by_figure, caroms, high_run, fouls]


def _success(label: Text, calls: Sequence[KikkerenCall]) -> Statistic:
    return Statistic(label, sum(call.points > 0 for call in calls), len(calls))
