"""A match in innings, folded from its entries."""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from messages import Message, Text
from referee.games.innings.lags import holds_lag, were_warm_up, with_whole_lags
from referee.games.innings.ruling import Ruling, ruled, weighed
from referee.games.innings.sheet import INNINGS, MISS, InningsCall, InningsSheet, Ruled, Run, Total
from referee.games.innings.zones import Zone, Zones
from referee.match.checkpoints import Checkpoints
from referee.match.entries import Confirmed, Entry, Foul, MatchOver, Play, Shooter
from referee.match.log import plays_in
from referee.match.setup import Setup
from referee.match.sheet import Choice, Sheet, leaders
from referee.surfaces.carom.positions import (
    NEAR_THE_SPOT_MM,
    ON_THE_SPOT_MM,
    may_follow_unseen_shot,
    off_break_position_mm,
)
from referee.surfaces.carom.strokes import Carom, other_openers, stroke_of
from vision.balls.events import RED, WHITE, YELLOW, Stroke, named
from vision.events import Notice

MANY_CUSHIONS = 9  # with which a carom that is no point is tried again, to say why it was none


def tally(
    entries: Sequence[Entry],
    setup: Setup,
    from_s: float = -math.inf,
    before: Sheet | None = None,
    *,
    is_point: Callable[[Carom], bool],
) -> InningsSheet:
    plays, coming = plays_in(entries, by_stored_turns=False)
    plays = [play for play in plays if play.start_s >= from_s]
    has_lags = setup.edition > 1 and not setup.is_alone
    plays = with_whole_lags(plays) if has_lags else plays
    checkpoints = before.checkpoints.valid_for(plays) if isinstance(before, InningsSheet) else Checkpoints(plays)
    first = max(checkpoints.states, default=0)
    match = checkpoints.states[first].copy() if first else _Match(setup, is_point, other_openers(setup, from_s))
    for place, play in enumerate(plays[first:], first):
        if checkpoints.is_due(place) and not match.is_over:
            checkpoints.states[place] = match.copy()
        if play.may_open and match.is_over:
            lag = next(filter(holds_lag, plays[place:]), None) if has_lags else None
            if not (lag and match.was_warm_up_for(lag)):
                break
        following = next((plays[later] for later in range(place + 1, len(plays)) if not plays[later].is_unsure), None)
        following = None if has_lags and following and holds_lag(following) else following
        if has_lags and holds_lag(play):
            match = match.after_lag(play)
        elif not play.is_unsure or match.was_a_shot(play, following):
            match.shoot(play, following)
    return match.sheet(coming, checkpoints)


class _Match:
    def __init__(self, setup: Setup, is_point: Callable[[Carom], bool], openers: Sequence[Choice] = ()) -> None:
        self._setup, self._is_point, self._zones = setup, is_point, Zones.of(setup)
        self._openers = openers  # besides the first side
        self._runs: list[list[int]] = [[] for _ in setup.sides]  # each side's points, by inning
        self._scores = [0 for _ in setup.sides]
        self._balls: list[str] = []  # by side, once one has been struck
        self._due = self._starter = 0
        self._is_in_a_run = self._is_turn_asked = False
        self._end: MatchOver | None = None  # if the players chose it, by their word or by a lag
        self._calls: list[InningsCall] = []
        self._questions: list[Play] = []
        self._lag: Play | None = None
        self._lag_notice: Notice | None = None  # of what a lag did to the shots before it

    def copy(self) -> "_Match":
        other = copy.copy(self)
        other._runs, other._scores = [*map(list, self._runs)], [*self._scores]
        other._calls, other._questions = [*self._calls], [*self._questions]
        return other

    def was_warm_up_for(self, lag: Play) -> bool:
        return bool(self._calls) and were_warm_up(self._calls, lag, has_lagged=bool(self._lag), is_over=self.is_over)

    def after_lag(self, lag: Play) -> "_Match":
        """The shots before it were warm-up, or else a match, which has then ended."""
        match = self
        if self.was_warm_up_for(lag):
            match = _Match(self._setup, self._is_point)
            match._lag_notice = Notice("lag", lag.start_s, Message("warning.warm_up"))
        elif self.is_over:
            return self
        elif self._calls:
            self._end = MatchOver()
            self._lag_notice = Notice("lag", self._calls[-1].shot.end_s, Message("warning.new_lag"))
        match._lag = lag
        if (winner := lag.said(Shooter)) and not match._calls:
            match._due = match._starter = winner.side
        return match

    def was_a_shot(self, play: Play, following: Play | None) -> bool:
        """Of what may have been a hand's work. The ball that is struck next shows whether a miss is lacking."""
        ball = (stroke := stroke_of(play, WHITE)).cue_ball
        is_the_rest = self._setup.edition > 2 and any(stroke.is_rest_of(last.shot) for last in self._calls[-1:])
        if is_the_rest or self._owner(ball) not in (self._due, None) or ball == RED:
            return False
        after = self._owner(_struck(following))
        if ruled(play, ball, self._is_point).scored or after not in (self._due, None):
            return True
        self._questions += [play] * (after is None)
        return False

    def shoot(self, play: Play, following: Play | None) -> None:
        side, due = self._shooter(play), self._due
        stroke, before = stroke_of(play, self._ball_of(side)), self._scores[side]
        may_score = self._go_on(side) if self._is_same_inning(play, side) else self._begin_shot(side)
        ruling, entered = self._ruled(play, stroke, side, following), play.said(Run) or play.said(Total)
        doubts, answers = self._flag(play, side, due, ruling, following, may_score=may_score)
        if may_score:
            self._count(side, play, scored=ruling.scored)
        if may_score and entered and before + entered.points > (self._setup.target_of(side) or math.inf):
            doubts, answers = [Message("doubt.beyond_target")], []
        self._is_turn_asked = ruling.asks_about_turn
        is_settled = bool(play.said(Confirmed)) or (bool(self._end) and any(each.match_end for each in self._calls))
        end = self._ending(play)
        carom, zones = ruling.reading.carom, self._zones if may_score else None
        self._calls.append(
            InningsCall(
                number=play.number,
                shot=stroke,
                side=side,
                player=self._setup.players[side],
                doubts=() if is_settled else tuple(doubts),
                scores=tuple(self._scores),
                leaves_turn_to=self._due if play.event is None and not self._setup.is_alone else None,
                is_overruled=play.event is not None and bool(play.said(Ruled)) and not ruling.reading.foul,
                foul=ruling.reading.foul,
                points=self._scores[side] - before,
                doubted_s=ruling.reading.doubted_s,
                others=tuple(answers) if doubts else (),
                is_wanted=self._is_point,
                because=ruling.because,
                cushions=carom.cushions if carom else None,
                lacks_cushions=bool(
                    carom and not ruling.scored and self._is_point(replace(carom, cushions=MANY_CUSHIONS))
                ),
                inning=len(self._runs[side]),
                run=sum(self._runs[side][-1:]),
                entered=entered,
                zone=zones.after(stroke, self._ball_of(self._due), scored=ruling.scored) if zones else None,
                match_end=end,
                counts=may_score,
            )
        )

    def sheet(self, coming: Play, checkpoints: "Checkpoints[_Match]") -> InningsSheet:
        said = coming.said(Shooter)
        side = None if self.is_over or coming.said(MatchOver) else said.side if said else self._due
        scores = tuple(self._scores)
        shares = [score / (self._setup.target_of(each) or 1) for each, score in enumerate(scores)]
        return InningsSheet(
            setup=self._setup,
            coming=coming,
            checkpoints=checkpoints,
            calls=tuple(self._calls),
            scores=scores,
            winners=leaders(shares, self._end) if side is None else (),
            next_side=side,
            next_player=None if side is None else self._setup.players[side],
            questions=tuple(self._questions),
            runs=tuple(map(tuple, self._runs)),
            balls=tuple(self._balls[: len(self._runs)]),
            is_in_a_run=self._is_in_a_run,
            lag=self._lag,
            notices=(*filter(None, [self._lag_notice]), *self._uneven_totals()),
        )

    def _shooter(self, play: Play) -> int:
        """The first ball that is struck also settles whose is which."""
        said, struck = play.said(Shooter), _struck(play)
        side = said.side if said else self._due if (owner := self._owner(struck)) is None else owner
        if struck in (WHITE, YELLOW) and (not self._balls or self._setup.is_alone):
            self._balls = [WHITE, YELLOW][:: 1 if (struck == WHITE) == (side == 0) else -1]
        return side

    def _flag(
        self, play: Play, side: int, due: int, ruling: Ruling, following: Play | None, *, may_score: bool
    ) -> tuple[list[Text], list[Choice]]:
        """What is in doubt, and what else may have happened."""
        own_doubt, is_named = ruling.reading.doubt, bool(play.said(Shooter))
        doubts, answers = [own_doubt] if own_doubt and may_score else [], [ruling.answer]
        if ruling.asks_about_turn and following:
            answers += self._other_ways_to(following, side if ruling.scored else 1 - side)
        if side != due and self._calls and not (is_named or self._is_turn_asked):
            doubts.append(Message("doubt.other_ball", ball=named(self._ball_of(side))))
            answers = [self._calls[-1].reversal, *self._other_ways_to(play, due), *answers * bool(own_doubt)]
        if self._openers and not (self._calls or self._lag or is_named):
            answers = [*self._openers, *answers * bool(doubts)]
            doubts.append(Message("doubt.starter"))
        if not may_score:
            doubts.append(Message("doubt.over" if self.is_over else "doubt.beyond_target"))
        return doubts, answers

    def _count(self, side: int, play: Play, *, scored: bool) -> None:
        if total := play.said(Total):
            self._scores[side] += total.points
            self._due = (side + 1) % len(self._runs)
        elif run := play.said(Run):
            self._play_run(side, run.points)
        else:
            self._end_shot(side, scored=scored)

    def _ending(self, play: Play) -> MatchOver | None:
        """Whoever has reached their target can no longer give up."""
        loser = play.match_end.given_up_by if play.match_end else None
        end = play.ending(is_decided=self.is_over or (loser is not None and self._has_reached_target(loser)))
        self._end = self._end or end
        return end

    def _uneven_totals(self) -> list[Notice]:
        """It is no refusal, since the totals are corrected one at a time."""
        innings = [call.entered.innings for call in self._calls[:2] if isinstance(call.entered, Total)]
        are_uneven = any(first - second not in (0, 1) for first, second in pairwise(innings))
        return [Notice("paper", None, Message("warning.uneven"))] * are_uneven

    def _ruled(self, play: Play, stroke: Stroke, side: int, following: Play | None) -> Ruling:
        own_ball, is_new = self._ball_of(side), self._setup.edition > 1
        opens = is_new and (not self._calls or (not self._is_in_a_run and self._has_reached_target(self._starter)))
        off_mm = off_break_position_mm(stroke, own_ball) if opens else math.inf
        is_break = off_mm < (NEAR_THE_SPOT_MM if self._lag else ON_THE_SPOT_MM)
        ruling = ruled(play, own_ball, self._is_point, is_break=is_break)
        if play.event is None or play.said(Ruled) or play.said(Foul):
            return ruling
        if (
            off_mm < NEAR_THE_SPOT_MM
            and ruling.scored
            and not ruled(play, own_ball, self._is_point, is_break=True).scored
        ):
            return replace(ruling, reading=replace(ruling.reading, doubt=Message("doubt.break")))
        is_dedans = self._is_in_a_run and self._calls[-1].zone is Zone.DEDANS
        if is_dedans and self._zones and self._zones.have_stayed(stroke) and not ruling.reading.foul:
            return Ruling(replace(ruling.reading, carom=None, foul=Message("foul.dedans")), scored=False)
        next_side, target = self._next_side(stroke, following), self._setup.target_of(side)
        if next_side is None or not is_new or target == self._scores[side] + 1:  # the last point ends the inning too
            return ruling
        likelier = weighed(ruling, self._setup.players[side], plays_on=next_side == side)
        return likelier if (play.said(Confirmed) or Confirmed()).allows(likelier.scored) else ruling

    def _next_side(self, stroke: Stroke, following: Play | None) -> int | None:
        """As far as the ball that was struck next shows it."""
        if not (following and isinstance(later := following.event, Stroke)) or following.said(Shooter):
            return None
        return self._owner(later.cue_ball) if later.start_seen and not may_follow_unseen_shot(later, stroke) else None

    def _other_ways_to(self, play: Play, due: int) -> list[Choice]:
        """How this stroke can have come to be played when that side was due."""
        player, shooter = self._setup.players[due], Shooter(due)
        return [
            Choice(Message("choice.wrong_ball", player=player), (shooter,), about=play.number),
            Choice(Message("choice.unseen_miss", player=player), (shooter, *MISS), about=play.number, adds="before"),
        ]

    def _play_run(self, side: int, points: int) -> None:
        for _ in range(points):
            self._end_shot(side, scored=True)
            if not self._is_in_a_run:
                return
        self._end_shot(side, scored=False)

    def _owner(self, ball: str | None) -> int | None:
        return self._balls.index(ball) if ball in self._balls and not self._setup.is_alone else None

    def _ball_of(self, side: int) -> str:
        return (self._balls or [WHITE, YELLOW])[side]

    def _is_same_inning(self, play: Play, side: int) -> bool:
        """Shots that were tapped in a row stay one inning, though a correction has since ended it sooner."""
        if not (play.was_tapped and self._calls) or any(isinstance(each, Shooter) for each in play.annotations):
            return False
        last = self._calls[-1]
        return side == last.side and side != self._due and not (last.entered or self._end)

    def _go_on(self, side: int) -> bool:
        """Whether this side may still score."""
        if may_score := self._calls[-1].counts and not self._has_reached_target(side):
            self._due, self._is_in_a_run = side, True
        return may_score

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
        self._scores[side] += scored
        self._is_in_a_run = scored and not self._has_reached_target(side)
        self._due = side if self._is_in_a_run else (side + 1) % len(self._runs)

    def _has_reached_target(self, side: int) -> bool:
        target = self._setup.target_of(side)
        return target is not None and self._scores[side] >= target

    @property
    def is_over(self) -> bool:
        """A match ends only when all have had as many innings, which gives the second side its equalising one."""
        if self._end or self._is_in_a_run or self._due != self._starter:
            return bool(self._end)
        is_at_limit = len(self._runs[self._starter]) == self._setup.count(INNINGS)
        return is_at_limit or any(map(self._has_reached_target, range(len(self._runs))))


def _struck(play: Play | None) -> str | None:
    return play.event.cue_ball if play and isinstance(play.event, Stroke) else None
