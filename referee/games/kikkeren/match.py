"""A whole match of Kikkeren, folded from its entries."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from messages import Message, Text
from referee.games.kikkeren.annotations import Announced, Overruled
from referee.games.kikkeren.figures import Card, Figure, figures
from referee.games.kikkeren.listed import with_listed
from referee.games.kikkeren.sheet import PRACTICE, KikkerenCall, KikkerenSheet
from referee.games.kikkeren.turns import Turns
from referee.match.entries import Belated, Confirmed, Entry, Foul, MatchOver, Play, Shooter
from referee.match.log import plays_in
from referee.match.setup import Option, Setup
from referee.match.sheet import Choice, Sheet, leaders
from referee.surfaces.carom.strokes import Carom, Judgement, other_openers, read_stroke, stroke_of
from vision.balls.events import WHITE, YELLOW
from vision.events import Notice

HOUSE_RULES = Option("house_rules", "switch", "option.frog")
PRACTICE_ASSUMED = Notice("practice", None, Message("warning.practice"))


def tally(
    entries: Sequence[Entry], setup: Setup, from_s: float = -math.inf, before: Sheet | None = None
) -> KikkerenSheet:
    plays, coming = plays_in(entries)
    assigned = with_listed(
        plays, entries, lambda play: _announced(play) in _read(play, setup)[1], added_take_any=setup.edition < 3
    )
    plays = [play for play in assigned.plays if play.start_s >= from_s]
    is_announced = any(play.said(Announced) for play in (*plays, coming))
    is_practice = not is_announced and setup.rules.get(PRACTICE.name) is not False
    match = _Match(setup, other_openers(setup, from_s), is_practice=is_practice)
    for play in plays:
        if play.may_open and match.is_over:
            break
        match.shoot(play)
    sheet = match.sheet(coming)
    return replace(sheet, notices=(*assigned.notices, *sheet.notices), lines_left=tuple(assigned.left))


class _Match:
    def __init__(self, setup: Setup, openers: tuple[Choice, ...], *, is_practice: bool) -> None:
        self._setup, self._openers, self._is_practice = setup, openers, is_practice
        self._cards, self._turns = [Card() for _ in setup.sides], Turns.at_start(setup)
        self._calls: list[KikkerenCall] = []
        self._questions: list[Play] = []
        self._end: MatchOver | None = None  # if the players chose it

    @property
    def is_over(self) -> bool:
        return self._turns.next_side is None

    @property
    def _scores(self) -> tuple[int, ...]:
        return tuple(card.score for card in self._cards)

    def shoot(self, play: Play) -> None:
        named, announced = play.said(Shooter), _announced(play)
        side = named.side if named else self._turns.next_side or 0
        reading, fits = _read(play, self._setup)
        if play.is_unsure and announced not in fits:  # no hand makes the announced figure by chance
            self._questions += [play] * bool(announced or fits or self._is_practice)
            return
        card, doubt = self._cards[side], self._doubt(play, side, fits) or reading.doubt
        openers = () if self._calls or named else self._openers
        doubts = tuple(filter(None, (doubt, Message("doubt.starter") if openers else None)))
        is_settled = bool(play.said(Confirmed) or self._end)
        if counts := self._turns.may_shoot(side):
            self._take_turn(side, announced if announced in fits else None)
        as_named = self._turns.with_partner(named)
        self._turns = as_named if self._setup.edition > 1 else self._turns
        end = play.ending(is_decided=self.is_over)
        if end and not self._end:
            self._turns, self._end = self._turns.ended(), end
        self._calls.append(
            KikkerenCall(
                number=play.number,
                shot=stroke_of(play, YELLOW),
                side=side,
                player=as_named.player(self._setup, side),
                doubts=() if is_settled else doubts,
                scores=self._scores,
                leaves_turn_to=self._turns.next_side,
                foul=reading.foul,
                points=self._cards[side].score - card.score,
                counts=counts,
                doubted_s=reading.doubted_s,
                is_wanted=None
                if announced in fits or (fits and not announced)
                else partial(_fits, announced, self._setup),
                announced=announced,
                figures=fits,
                openers=openers,
                other_story=reading.others[0].text if reading.others else None,
                is_overruled=play.event is not None and bool(play.said(Overruled)) and not reading.foul,
                match_end=end,
            )
        )
        if self._is_practice and self.is_over and not self._end:
            self._turns = Turns.at_start(self._setup)

    def sheet(self, coming: Play) -> KikkerenSheet:
        turns, named = self._turns, coming.said(Shooter)
        side = named.side if named and turns.next_side is not None else turns.next_side
        next_player = None
        if side is not None:
            next_player = turns.after_shot(side, scored=False).with_partner(named).player(self._setup, side)
        is_assumed = self._is_practice and bool(self._calls) and not self._setup.has(PRACTICE)
        return KikkerenSheet(
            setup=self._setup,
            coming=coming,
            calls=tuple(self._calls),
            scores=self._scores,
            winners=leaders(self._scores, self._end) if side is None else (),
            next_side=side,
            next_player=next_player,
            notices=(PRACTICE_ASSUMED,) if is_assumed else (),
            questions=tuple(self._questions),
            cards=tuple(self._cards),
            turns_left=turns.left,
            next_figure=_announced(coming),
            is_practice=self._is_practice,
            is_practice_assumed=is_assumed,
        )

    def _take_turn(self, side: int, made: Figure | None) -> None:
        scored = made is not None and not self._cards[side].is_full(made)
        self._turns = self._turns.after_shot(side, scored=scored)
        if made and scored:
            self._cards[side] = self._cards[side].with_one_more(made)
            if self._cards[side].complete:
                self._turns = self._turns.after_full_card(side)

    def _doubt(self, play: Play, side: int, fits: tuple[Figure, ...]) -> Text | None:
        annotation, figure = play.said(Announced), _announced(play)
        if figure and self._turns.may_shoot(side) and self._cards[side].is_full(figure):
            return Message("doubt.full_figure", figure=figure.message)
        doubts = {
            "doubt.over": self.is_over,
            "doubt.no_turns": not self._turns.may_shoot(side),
            "doubt.shifted": annotation and annotation.is_lost and figure,
            "doubt.lost_place": annotation and annotation.is_lost,
            "doubt.whose_turn": stroke_of(play, YELLOW).follows_break and not self._setup.is_alone,
            "doubt.unheard": annotation and not figure,
            "doubt.belated": figure in fits and play.said(Belated),
            "doubt.unannounced": not annotation and fits and not self._is_practice,
        }
        return next((Message(code) for code, applies in doubts.items() if applies), None)


def _read(play: Play, setup: Setup) -> tuple[Judgement, tuple[Figure, ...]]:
    def fitting(carom: Carom | None) -> tuple[Figure, ...]:
        return figures(carom, house_rules=setup.has(HOUSE_RULES))

    announced, overruled, foul = _announced(play), play.said(Overruled), play.said(Foul)
    if overruled and not (foul and foul.called):
        return Judgement(), tuple(figure for figure in Figure if figure in overruled.figures)
    own_ball = WHITE if setup.is_alone and stroke_of(play, YELLOW).cue_ball == WHITE else YELLOW
    reading = read_stroke(play, own_ball, lambda carom: announced in fitting(carom) if announced else fitting(carom))
    return reading, fitting(reading.carom)


def _fits(announced: Figure | None, setup: Setup, carom: Carom) -> bool:
    return announced in (None, *figures(carom, house_rules=setup.has(HOUSE_RULES)))


def _announced(play: Play) -> Figure | None:
    annotation = play.said(Announced)
    return annotation.figure if annotation else None
