"""A match in innings, folded from its entries."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from messages import Message
from referee.games.innings.sheet import InningsCall, InningsSheet, MatchOver, Ruled
from referee.games.innings.zones import Zone, have_stayed, zone_after
from referee.match.entries import Confirmed, Entry, Foul, Play, Shooter
from referee.match.log import plays_in
from referee.match.setup import Setup
from referee.match.sheet import Choice, leaders
from referee.surfaces.carom.strokes import Carom, Judgement, read_stroke, stroke_of
from vision.balls.events import RED, WHITE, YELLOW, Stroke, named

MANY_CUSHIONS = 9  # with which a carom that is no point is tried again, to say why it was none


def tally(
    entries: Sequence[Entry], setup: Setup, from_s: float = -math.inf, *, is_point: Callable[[Carom], bool]
) -> InningsSheet:
    plays, coming = plays_in(entries, by_stored_turns=False)
    plays = [play for play in plays if play.start_s >= from_s]
    match = _Match(setup, is_point)
    for place, play in enumerate(plays):
        if play.may_open and match.is_over:
            break
        if play.is_unsure:
            following = next((each.event for each in plays[place + 1 :] if not each.is_unsure), None)
            match.weigh(play, following if isinstance(following, Stroke) else None)
        else:
            match.shoot(play)
    return match.sheet(coming)


class _Match:
    def __init__(self, setup: Setup, is_point: Callable[[Carom], bool]) -> None:
        self._setup, self._is_point = setup, is_point
        self._runs: list[list[int]] = [[] for _ in setup.sides]  # each side's points, by inning
        self._balls: list[str] = []  # by side, once one has been struck
        self._due = self._starter = 0
        self._is_in_a_run = self._is_ended = False
        self._calls: list[InningsCall] = []
        self._questions: list[Play] = []

    def weigh(self, play: Play, following: Stroke | None) -> None:
        """Something that may have been a hand's work. The ball that is struck next shows whether a miss is lacking."""
        stroke = stroke_of(play, WHITE)
        if self._owner(stroke.cue_ball) not in (self._due, None) or stroke.cue_ball == RED:
            return
        after = self._owner(following.cue_ball) if following and not self._setup.is_alone else None
        if self._scores(self._read(play, stroke.cue_ball).carom) or after not in (self._due, None):
            self.shoot(play)
        elif after is None:
            self._questions.append(play)

    def shoot(self, play: Play) -> None:
        said, struck = play.said(Shooter), play.event.cue_ball if isinstance(play.event, Stroke) else None
        side = next(each for each in (said.side if said else None, self._owner(struck), self._due) if each is not None)
        if struck in (WHITE, YELLOW) and (not self._balls or self._setup.is_alone):
            self._balls = [WHITE, YELLOW][:: 1 if (struck == WHITE) == (side == 0) else -1]
        stroke = stroke_of(play, self._ball_of(side))
        reading, scored = self._ruled(play, stroke, side)
        doubts = [reading.doubt]
        skipped = None
        if side != self._due and self._calls and not said:
            skipped = Choice(Message("choice.foul_by", player=self._setup.players[self._due]), (Shooter(self._due),))
            doubts.append(Message("doubt.other_ball", ball=named(stroke.cue_ball)))
        may_score = self._begin_shot(side)
        if may_score:
            self._end_shot(side, scored=scored)
        else:
            doubts = [Message("doubt.over")]
        is_zoned = self._setup.corner_zones and may_score
        self._is_ended |= bool((word := play.said(MatchOver)) and word.over)
        self._calls.append(
            InningsCall(
                number=play.number,
                shot=stroke,
                side=side,
                player=self._setup.players[side],
                doubts=() if play.said(Confirmed) else tuple(filter(None, doubts)),
                scores=tuple(map(sum, self._runs)),
                leaves_turn_to=self._due if play.event is None and not self._setup.is_alone else None,
                foul=reading.foul,
                points=int(scored and may_score),
                doubted_s=reading.doubted_s,
                cushions=reading.carom.cushions if reading.carom else None,
                lacks_cushions=not scored
                and self._scores(reading.carom and replace(reading.carom, cushions=MANY_CUSHIONS)),
                skipped=skipped,
                inning=len(self._runs[side]),
                run=sum(self._runs[side][-1:]),
                zone=zone_after(stroke, self._ball_of(self._due), scored=scored) if is_zoned else None,
                ends_match=self._is_ended,
            )
        )

    def sheet(self, coming: Play) -> InningsSheet:
        said = coming.said(Shooter)
        side = None if self.is_over else said.side if said else self._due
        scores = tuple(map(sum, self._runs))
        shares = [score / (self._setup.target_of(each) or 1) for each, score in enumerate(scores)]
        return InningsSheet(
            setup=self._setup,
            coming=coming,
            calls=tuple(self._calls),
            scores=scores,
            winners=leaders(shares) if side is None else (),
            next_side=side,
            next_player=None if side is None else self._setup.players[side],
            questions=tuple(self._questions),
            runs=tuple(map(tuple, self._runs)),
            balls=tuple(self._balls[: len(self._runs)]),
            is_in_a_run=self._is_in_a_run,
        )

    def _scores(self, carom: Carom | None) -> bool:
        return carom is not None and self._is_point(carom)

    def _read(self, play: Play, own_ball: str) -> Judgement:
        return read_stroke(play, own_ball, self._scores)

    def _ruled(self, play: Play, stroke: Stroke, side: int) -> tuple[Judgement, bool]:
        said, foul = play.said(Ruled), play.said(Foul)
        if said and not (foul and foul.called):
            return Judgement(), said.point
        reading = self._read(play, self._ball_of(side))
        is_dedans = self._is_in_a_run and side == self._due and self._calls[-1].zone is Zone.DEDANS
        if is_dedans and have_stayed(stroke) and not (reading.foul or foul):
            return replace(reading, carom=None, foul=Message("foul.dedans")), False
        return reading, self._scores(reading.carom)

    def _owner(self, ball: str | None) -> int | None:
        return self._balls.index(ball) if ball in self._balls and not self._setup.is_alone else None

    def _ball_of(self, side: int) -> str:
        return (self._balls or [WHITE, YELLOW])[side]

    def _begin_shot(self, side: int) -> bool:
        """Whether this side may still score. If it is not its turn, the other has had a miss that was not seen."""
        if not self._calls:
            self._due = self._starter = side
        if side != self._due and not self.is_over:
            self._end_shot(self._due, scored=False)
        return not self.is_over

    def _end_shot(self, side: int, *, scored: bool) -> None:
        self._runs[side] += [] if self._is_in_a_run else [0]
        self._runs[side][-1] += scored
        self._is_in_a_run = scored and not self._has_reached_target(side)
        self._due = side if self._is_in_a_run else (side + 1) % len(self._runs)

    def _has_reached_target(self, side: int) -> bool:
        target = self._setup.target_of(side)
        return target is not None and sum(self._runs[side]) >= target

    @property
    def is_over(self) -> bool:
        """A match ends only when all have had as many innings, which gives the second side its equalising one."""
        if self._is_ended or self._is_in_a_run or self._due != self._starter:
            return self._is_ended
        is_at_limit = len(self._runs[self._starter]) == self._setup.innings
        return is_at_limit or any(map(self._has_reached_target, range(len(self._runs))))
