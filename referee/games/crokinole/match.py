"""The score of a crokinole match, as a fold over its entries."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from messages import Message, Text
from referee.games.crokinole.annotations import BoardSet, RoundOver, RoundPoints, Twenties, WholeRound
from referee.games.crokinole.boards import board_of, merged
from referee.games.crokinole.calls import CrokinoleCall, Pair, added
from referee.games.crokinole.corrections import BoardCorrections
from referee.games.crokinole.options import HOUSE_RULES
from referee.games.crokinole.overlooked import with_overlooked_discs
from referee.games.crokinole.replays import may_repeat, without_replays
from referee.games.crokinole.rounds import OpenRound, Round
from referee.games.crokinole.ruling import Position, Reason, Ruling, judge, rule, sight_doubt, validity_doubt, weighed
from referee.games.crokinole.sheet import CrokinoleSheet
from referee.games.crokinole.sides import Sides
from referee.games.crokinole.standings import Standings
from referee.games.crokinole.turns import WORTH_ASKING, was_a_shot
from referee.match.entries import Annotation, Confirmed, Entry, Foul, Play, Seen, Shooter
from referee.match.log import plays_in
from referee.match.setup import Setup
from referee.match.sheet import Sheet
from referee.surfaces.crokinole.discs import ScoredDisc
from vision.discs.events import Disc, Flick, Sweep
from vision.events import Notice

MOST_AHEAD = 20  # plays
OVERRULING = (BoardSet, RoundPoints, Twenties)  # a foul that the players called or allowed says so itself


def tally(
    entries: Sequence[Entry], setup: Setup, from_s: float = -math.inf, before: Sheet | None = None
) -> CrokinoleSheet:
    plays, coming = plays_in(list(map(_without_presumed_side, entries)))
    plays = with_overlooked_discs([play for play in plays if play.start_s >= from_s])
    plays, notices = without_replays(plays) if setup.edition > 1 else (plays, [])
    match, questions = _Match(setup), []
    # What was said of the next shot goes past a sweep, or a hand's work, to that shot.
    early: tuple[Annotation, ...] = ()
    for place, play in enumerate(plays):
        if match.winners:
            # Whole rounds open no new match. They lie beyond the end if a correction has brought that forward.
            if any(each.said(WholeRound) for each in plays[place:]):
                notices.append(Notice("round", plays[place - 1].start_s, Message("warning.later_rounds")))
            break
        ahead = plays[place + 1 : place + MOST_AHEAD]
        rivals = list(takewhile(lambda each: each.is_unsure, ahead))
        following = next(iter(ahead[len(rivals) :]), coming)
        counts = match.was_a_shot([play, *rivals], following) if play.is_unsure else True
        if counts is None and isinstance(play.event, Flick) and play.event.chance > WORTH_ASKING:
            questions.append(play)
        if not counts or isinstance(play.event, Sweep):
            if counts:
                match.sweep(play)
            early += tuple(each for each in play.annotations if isinstance(each, Shooter | Foul))
        else:
            match.shoot(replace(play, annotations=early + play.annotations), following)
            early = ()
    sheet = match.sheet(replace(coming, annotations=early + coming.annotations))
    return replace(sheet, questions=tuple(questions), notices=(*notices, *sheet.notices))


def _without_presumed_side(entry: Entry) -> Entry:
    """A disc's colour says who shot it better than the turn does."""
    if isinstance(entry, Seen) and not (isinstance(entry.event, Flick) and entry.event.colour is None):
        return replace(entry, side=None)
    return entry


class _Match:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._sides = Sides()
        self._round = OpenRound(setup)
        self._rounds: list[Round] = []
        self._calls: list[CrokinoleCall] = []
        self._notices: list[Notice] = []
        self._standings = Standings(setup)
        self._corrections = BoardCorrections()
        self._is_last_confirmed = self._is_told_to_go_on = False
        self._fouled_in: dict[str, int] = {}  # by disc, the call that put it out, if nobody has agreed to that call

    @property
    def winners(self) -> tuple[int, ...]:
        return self._standings.winners

    def was_a_shot(self, unsure: Sequence[Play], following: Play) -> bool | None:
        flicks = [each.event for each in unsure if isinstance(each.event, Flick)]
        return was_a_shot(flicks, following.event, self._round, self._sides)

    def shoot(self, play: Play, following: Play) -> None:
        flick = play.event if isinstance(play.event, Flick) else self._unseen_flick(play.start_s)
        said, whole = play.said(Shooter), play.said(WholeRound)
        side = self._shooter(flick, said.side if said else self._round.seat % 2)
        flick = self._corrections.applied_to(flick)
        has_swapped = bool(whole and self._sides.learn_from(whole))
        if whole:
            self._round.partial = False
        else:
            self._take_up_board(flick, side)
        if self.winners:
            return
        self._call(play, flick, said.side if said else side, following)
        if has_swapped and not play.said(Confirmed):
            self._calls[-1] = replace(self._calls[-1], doubts=(Message("doubt.colours_swapped"),))
        self._end_if_over(play, following)

    def sweep(self, play: Play) -> None:
        ending = play.said(RoundOver)
        if not self._round.turns:
            return
        if ending.over if ending else self._round.is_ended_by_sweep(self._calls[-1].shot):
            self._end_round(play.start_s, is_agreed=bool(ending))
        elif self._round.lying and not (ending or self._is_last_confirmed):
            self._doubt(-1, Message("doubt.lifted"))

    def sheet(self, coming: Play) -> CrokinoleSheet:
        now, said = self._round, coming.said(Shooter)
        seat = now.seat + bool(
            said.side != now.seat % 2 if said else not now.discs_left[now.seat % 2] and any(now.discs_left)
        )
        seat += self._to_partner(coming, seat)
        return CrokinoleSheet(
            setup=self._setup,
            coming=coming,
            scores=self._standings.scores,
            winners=self.winners,
            next_side=None if self.winners else seat % 2,
            notices=tuple(self._notices),
            calls=tuple(self._calls),
            rounds=tuple(self._rounds),
            next_player=None if self.winners else self._setup.players[seat % len(self._setup.players)],
            colours=self._sides.colour_names,
            looks=self._sides.looks,
            games=self._standings.games,
            game_points=self._standings.points,
            starting_side=now.first_seat % 2 if now.turns else seat % 2,
            discs_a_side=now.discs_a_side,
            discs_left=now.discs_left,
            twenties=now.twenties,
            discs=now.lying,
            round_points=now.points,
            partial=now.partial,
            is_stuck=not now.discs_left[now.seat % 2] and any(now.discs_left) and not now.partial,
        )

    def _unseen_flick(self, time_s: float) -> Flick:
        """A shot that the players added leaves the board as it was, until the camera next reports it."""
        discs = self._corrections.without_added(tuple(lying.disc for lying in self._round.lying))
        return Flick(start_s=time_s, end_s=time_s, before=discs, after=discs)

    def _shooter(self, flick: Flick, due: int) -> int:
        """Turn and seat together outweigh the disc's look, but not for both sides in a row: then they changed seats."""
        side = self._sides.shooter(flick, due)
        follows_another = any(
            last.side != due and self._sides.looked_unlike(last.shot, last.side) for last in self._calls[-1:]
        )
        is_seated = self._sides.is_from_seat_of(flick, due, in_teams=self._setup.in_teams)
        if not is_seated or follows_another or self._setup.edition < 3:
            return side
        self._corrections.colours[flick.disc] = self._sides.colour_of(due)
        return due

    def _take_up_board(self, flick: Flick, side: int) -> None:
        """As the camera found it before this shot."""
        now = self._round
        self._corrections.dead |= {disc.id for disc in flick.before if not self._corrections.worth(disc)}
        live = {disc.id for disc in flick.before} - self._corrections.dead
        if flick.follows_break:
            now.partial |= live != {lying.disc.id for lying in now.lying}
            if now.was_swept_before(live) and self._setup.edition > 1 and not self._is_told_to_go_on:
                self._end_round(self._calls[-1].shot.end_s, is_agreed=False)
                self._round.partial = bool(live)
        elif now.turns and now.may_be_complete and not live and side == self._calls[-1].side:
            # An empty board needs no sweep, but in singles whoever ends one round starts the next.
            self._end_round(self._calls[-1].shot.end_s, is_agreed=False)
        elif now.turns and self._setup.edition > 1 and side != self._calls[-1].side:
            self._doubt_gone_discs([disc.colour for disc in flick.before if disc.id in live])

    def _doubt_gone_discs(self, colours: list[int]) -> None:
        """If fewer discs are in play than the last shot left, it did more than was seen or was judged otherwise."""
        last, lacking = self._calls[-1], Counter(each.disc.colour for each in self._round.lying) - Counter(colours)
        if lacking and not (last.is_added or self._is_last_confirmed or last.reason in (Reason.ALLOWED, Reason.CALLED)):
            self._doubt(-1, Message("doubt.disc_gone"))

    def _call(self, play: Play, flick: Flick, side: int, following: Play) -> None:
        now, corrections = self._round, self._corrections
        is_out_of_turn = self._pass_turn_to(side, flick) and not (flick.follows_break or play.said(Shooter))
        now.first_seat += self._to_partner(play, now.seat)
        position = Position(
            flick, self._sides.colour_of(side), frozenset(corrections.dead), self._setup.has(HOUSE_RULES)
        )
        reason = _reason(play, position, following, self._setup.edition)
        ruling = rule(position, reason, corrections.values)
        player, earlier = self._setup.players[now.seat], now.twenties
        doubts = self._doubts(play, position, ruling, is_out_of_turn=is_out_of_turn)
        now.count(side, self._twenties(play, ruling, side), tuple(map(self._lying, ruling.staying)))
        corrections.dead |= {disc.id for disc in ruling.to_lift}
        self._heed_players(play, flick)
        if now.twenties[0] < earlier[0] or now.twenties[1] < earlier[1]:
            self._take_back_twenties()
        self._is_last_confirmed = bool(play.said(Confirmed) or play.said(RoundPoints))
        self._follow_fouled_discs(play, position, ruling)
        in_play = {lying.disc.id for lying in now.lying}
        self._calls.append(
            CrokinoleCall(
                number=play.number,
                shot=flick,
                side=side,
                player=player,
                doubts=() if self._is_last_confirmed else doubts,
                scores=self._standings.scores,
                round_index=len(self._rounds),
                reason=ruling.reason,
                twenties=(max(now.twenties[0] - earlier[0], 0), max(now.twenties[1] - earlier[1], 0)),
                discs=now.lying,
                to_lift=tuple(self._lying(disc) for disc in ruling.to_lift if disc.id not in in_play),
                round_points=now.points,
                round_twenties=now.twenties,
                colours=self._sides.colour_names,
                sides=self._setup.sides,
                whole_round=play.said(WholeRound),
                is_overruled=play.event is not None and any(isinstance(each, OVERRULING) for each in play.annotations),
            )
        )

    def _doubts(self, play: Play, position: Position, ruling: Ruling, *, is_out_of_turn: bool) -> tuple[Text, ...]:
        flick, now = position.flick, self._round
        bad_start = self._sides.breach(flick, now.seat)  # which changes nothing about a foul
        out_of_turn = Message("doubt.out_of_turn") if is_out_of_turn else None
        breach = bad_start if bad_start and ruling.reason.valid else out_of_turn
        is_misread = self._sides.looked_unlike(flick, now.seat % 2) and len(flick.colour_names) > 1
        may_be_second = not self._calls and self._setup.edition > 2 and len(flick.before) == len(position.opposing) == 1
        may_miss_added_disc = ruling.reason is Reason.NO_HIT and position.opposing & self._corrections.unseen
        doubts = (
            Message("doubt.replay") if now.turns and may_repeat(flick, self._calls[-1].shot) else None,
            (breach or validity_doubt(position)) if play.event and not play.said(Foul) else None,
            Message("doubt.colour") if is_misread and not play.said(Shooter) else None,
            Message("doubt.who_began") if may_be_second and not play.said(Shooter) else None,
            Message("doubt.hole") if flick.hole_in_doubt and not play.said(Twenties) else None,
            Message("doubt.placed") if may_miss_added_disc else None,
            sight_doubt(position, ruling, self._corrections.values),
        )
        return tuple(filter(None, doubts))

    def _doubt(self, index: int, doubt: Message) -> None:
        """Flags an earlier call, in the light of what followed."""
        call = self._calls[index]
        self._calls[index] = replace(call, doubts=tuple(dict.fromkeys((*call.doubts, doubt))))

    def _follow_fouled_discs(self, play: Play, position: Position, ruling: Ruling) -> None:
        """Players who leave one for the next shot may have seen a hit that the camera missed."""
        for disc in position.flick.before:
            if disc.id in self._fouled_in:
                self._doubt(self._fouled_in.pop(disc.id), Message("doubt.disc_left"))
        if not (ruling.reason.valid or play.said(Foul) or self._is_last_confirmed):
            lost = (disc for disc in position.played if disc in ruling.to_lift and self._corrections.worth(disc))
            self._fouled_in |= {disc.id: len(self._calls) for disc in lost}

    def _heed_players(self, play: Play, flick: Flick) -> None:
        """Of a board and totals for the same round, whichever was given last stands."""
        now = self._round
        for annotation in play.annotations:
            if isinstance(annotation, RoundPoints):
                now.set_points(annotation.points)
            elif isinstance(annotation, BoardSet):
                board = merged(annotation, board_of(now.lying, now.twenties))
                discs = self._corrections.set_board(
                    [(each, self._sides.colour_of(each.side)) for each in board.discs], flick
                )
                now.lying, now.twenties, now.amendment = tuple(map(self._lying, discs)), board.twenties, (0, 0)

    def _pass_turn_to(self, side: int, flick: Flick) -> bool:
        """Whether that skips a turn which was known to be due."""
        now = self._round
        if side == now.seat % 2:
            return False
        if now.turns:
            now.skip_turn(was_played=flick.follows_break and now.partial and self._setup.edition > 2)
            return True
        now.first_seat += 1
        return bool(self._rounds) and not self._rounds[-1].partial

    def _to_partner(self, play: Play, seat: int) -> int:
        """The seats by which to go on, if the one across the board is said to shoot."""
        said = play.said(Shooter)
        return 2 * bool(said and self._setup.in_teams and said.second_partner == (seat % 4 < 2))

    def _take_back_twenties(self) -> None:
        """Those that the players have struck out, from the latest shots of the round that had any."""
        own = [n for n, call in enumerate(self._calls) if call.round_index == len(self._rounds)]
        left = self._round.twenties
        for n in own:
            first, second = map(min, self._calls[n].twenties, left)
            self._calls[n], left = replace(self._calls[n], twenties=(first, second)), added(left, (-first, -second))

    def _twenties(self, play: Play, ruling: Ruling, side: int) -> Pair:
        said, sunk = play.said(Twenties), [self._sides.side_of(disc.colour) for disc in ruling.twenties]
        counts = list(said.counts) if said else [sunk.count(0), sunk.count(1)]
        if not ruling.reason.valid:
            counts[side] = 0
        return counts[0], counts[1]

    def _end_if_over(self, play: Play, following: Play) -> None:
        """The round, and perhaps the match."""
        now, ending, end_s = self._round, play.said(RoundOver), self._calls[-1].shot.end_s
        self._is_told_to_go_on = ending == RoundOver(over=False)
        goes_on = self._is_told_to_go_on or (isinstance(following.event, Flick) and now.goes_on_with(following.event))
        is_said_to_be_over = bool(play.said(WholeRound)) or ending == RoundOver(over=True)
        if is_said_to_be_over or play.match_end:  # which explains a short round, but not one that was seen in part
            self._end_round(end_s, is_agreed=is_said_to_be_over or not now.partial)
        elif now.is_shot_out and not goes_on:
            self._end_round(end_s, is_agreed=False)
        if end := play.ending(is_decided=(is_said_to_be_over or now.is_shot_out) and bool(self.winners)):
            self._standings.end, self._calls[-1] = end, replace(self._calls[-1], match_end=end)

    def _end_round(self, time_s: float, *, is_agreed: bool) -> None:
        now = self._round
        self._rounds.append(now.finished(time_s))
        self._standings.award(self._rounds[-1].awarded)
        self._calls[-1] = replace(self._calls[-1], scores=self._standings.scores, ends_round=True)
        if not (is_agreed or self._is_last_confirmed):
            if now.partial:
                self._doubt(-1, Message("doubt.part_round"))
            elif miscount := now.miscount():
                self._doubt(-1, miscount)
                self._notices.append(Notice("round", time_s, miscount))
        self._corrections.clear_board({lying.disc.id for lying in now.lying})
        self._round = OpenRound(self._setup, now.first_seat + 1)

    def _lying(self, disc: Disc) -> ScoredDisc:
        return ScoredDisc(disc, self._sides.side_of(disc.colour), self._corrections.worth(disc))


def _reason(play: Play, position: Position, following: Play, edition: int) -> Reason:
    """The players have the last word."""
    seen, said = judge(position) if play.event else Reason.ALLOWED, play.said(Foul)
    if said:
        return seen if said.called != seen.valid else Reason.CALLED if said.called else Reason.ALLOWED
    if play.event and edition > 1 and isinstance(following.event, Flick):
        likelier = weighed(position, following.event, heeds_sight=edition > 2)
        return likelier if (play.said(Confirmed) or Confirmed()).allows(likelier.valid) else seen
    return seen
