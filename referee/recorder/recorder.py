"""Making entries of what the camera saw and what the players say."""

from collections.abc import Sequence
from dataclasses import replace

from messages import Message
from messages.errors import UnusableInputError
from referee.games.kikkeren.annotations import Announced
from referee.match.corrections import JUST_AFTER_S, added_beside, belongs_before, said_about, who_played_on
from referee.match.entries import (
    COMMON_ANNOTATIONS,
    Added,
    Annotation,
    Entry,
    MatchOver,
    Paused,
    PlayedOn,
    Redo,
    Said,
    Seen,
    Shooter,
    Undo,
)
from referee.match.game import check_setup
from referee.match.log import History, ended_before_it_came, is_paused_at, last_of, plays_in
from referee.match.match import Match
from referee.match.setup import Setup
from referee.match.sheet import Choices
from referee.recorder.paper import check_correction
from vision.events import Event, Notice, Shot


class Recorder:
    """It holds nothing but the match. Times are on that match's clock. Not for several threads at once."""

    def __init__(self, match: Match) -> None:
        self.match = match

    def append(self, *entries: Entry) -> None:
        self.match = self.match.extended(*entries)

    def saw(self, event: Event | Notice, *, is_live: bool = False, is_listening: bool = False) -> None:
        """Live, the players see whose turn it is and that the match goes on, so no correction undoes that."""
        if isinstance(event, Notice):
            self.append(event)
            return
        match, number = self.match, self.match.next_number
        precedes_added_shot = (added := last_of(Added, match.entries)) and added.time_s > event.start_s
        turn = None if precedes_added_shot else match.sheet.next_side  # which is the turn after that shot
        seen = Seen(event, turn, match.is_over) if is_live else Seen(event, may_open=True)
        if not isinstance(event, Shot) or is_paused_at(event.start_s, match.entries):
            self.append(seen)
            return
        waiting, entries = () if match.sheet.forfeit else match.sheet.coming.annotations, list[Entry]()
        if is_live and (follows := ended_before_it_came(event, match.entries)) is not None:
            seen = Seen(event, follows=follows)
            entries.append(Notice("skipped", event.start_s, Message("warning.came_late")))
        if is_listening and match.game.has_announcements and not match.sheet.coming.said(Announced):
            entries.append(Said(number, (Announced(None),), by_players=False, time_s=event.start_s))
        entries.append(seen)
        if waiting and event.is_unsure and not _is_called(match.extended(*entries), number):
            entries.append(Said(number + 1, waiting, self._has_been_tapped(), event.end_s))  # for the real shot
        self.append(*entries)

    def heard(self, annotation: Annotation, time_s: float) -> None:
        self.append(Said(self.match.next_number, (annotation,), by_players=False, time_s=time_s))

    def play_by_hand(self, annotations: Sequence[Annotation], time_s: float) -> None:
        """The coming shot or round, as the players saw it."""
        self._check_playing()
        self.check(annotations, in_advance=False)
        later_s = max(self.match.end_s, time_s) + JUST_AFTER_S
        if self.match.sheet.by_hand():
            self.append(Added(later_s, tuple(annotations), stands_for="shot", side=self.match.sheet.next_side))
        else:
            self.append(Added(later_s, self.match.sheet.round_by_hand(annotations), stands_for="round"))

    def say(self, number: int, annotations: Sequence[Annotation], time_s: float) -> Choices | None:
        """About an event, or the coming shot. Gives a question if that must be answered first."""
        in_advance = number == self.match.next_number
        if not (in_advance or any(play.number == number for play in plays_in(self.match.entries)[0])):
            raise UnusableInputError(Message("refusal.no_such_shot"))
        self.check(annotations, in_advance=in_advance)
        return self._enter_or_ask(said_about(self.match, number, annotations, time_s))

    def add_missed_shot(
        self, annotations: Sequence[Annotation], beside: int | None, *, is_before: bool = False
    ) -> Choices | None:
        """Straight beside the call with this number, so that it belongs to that round, or else after all."""
        self.check(annotations, in_advance=False)
        added = added_beside(self.match, beside, annotations, is_before=is_before)
        if belongs_before(self.match, added):
            added = added_beside(self.match, added.follows, annotations, is_before=True)
        if not _is_called(self.match.extended(added), self.match.next_number):
            raise UnusableInputError(Message("refusal.after_the_end"))
        return self._enter_or_ask(added)

    def undo(self, time_s: float) -> None:
        if History(self.match.entries).to_undo is None:
            raise UnusableInputError(Message("refusal.no_undo"))
        self.append(Undo(time_s))

    def redo(self, time_s: float) -> None:
        if History(self.match.entries).to_redo is None:
            raise UnusableInputError(Message("refusal.no_redo"))
        self.append(Redo(time_s))

    def set_paused(self, is_paused: bool, time_s: float) -> None:
        if is_paused != self.match.is_paused:
            self.append(Paused(time_s, is_paused))

    def check(self, annotations: Sequence[Annotation], *, in_advance: bool) -> None:
        if in_advance:
            self._check_playing()
        for annotation in annotations:
            is_known = isinstance(annotation, COMMON_ANNOTATIONS + self.match.game.annotations)
            if not (is_known and _suits_the_sides(annotation, self.match.setup)):
                raise UnusableInputError(Message("refusal.not_understood"))
            if refusal := self.match.sheet.refusal(annotation, in_advance=in_advance):
                raise UnusableInputError(refusal)

    def check_seen(self, count: int, *, is_about_a_call: bool = False) -> None:
        """Refuses a request from a page that showed only so many entries. Later shots do not outdate a correction."""
        news = [each for each in self.match.entries[count:] if not isinstance(each, Notice | Paused)]
        if count > len(self.match.entries) or any(not (is_about_a_call and _is_the_referees(each)) for each in news):
            raise UnusableInputError(Message("refusal.stale"))

    def check_setup(self, right: Setup, seen: Setup) -> None:
        """Refuses a correction of the set-up that cannot hold, or comes from a page that showed another."""
        match = self.match
        if (seen.players, seen.rules) != (match.setup.players, match.setup.rules):
            raise UnusableInputError(Message("refusal.stale"))
        check_setup(match.game, right)
        if match.is_from_paper:
            check_correction(match, Match(match.game, match.scene, right, match.entries))

    def _enter_or_ask(self, entry: Said | Added) -> Choices | None:
        if self.match.is_from_paper:
            check_correction(self.match, self.match.extended(entry))
        if question := who_played_on(self.match, entry):
            return question
        last = self.match.next_number - 1  # shots may have been played while the page asked
        annotations = (
            replace(annotation, through=last)
            if isinstance(annotation, PlayedOn) and annotation.through >= 0
            else annotation
            for annotation in entry.annotations
        )
        self.append(replace(entry, annotations=tuple(annotations)))
        return None

    def _has_been_tapped(self) -> bool:
        last = History(self.match.entries).to_undo
        return isinstance(last, Said) and last.number == self.match.next_number

    def _check_playing(self) -> None:
        if self.match.is_over:
            raise UnusableInputError(Message("refusal.over"))


def _suits_the_sides(annotation: Annotation, setup: Setup) -> bool:
    match annotation:
        case Shooter(side=side) | PlayedOn(side=side):
            return side in range(len(setup.sides))
        case MatchOver(given_up_by=loser) if loser is not None:
            return setup.is_duel and loser in (0, 1)
    return True


def _is_called(match: Match, number: int) -> bool:
    return any(each.has_called(number) for each in match.all_in_log)


def _is_the_referees(entry: Entry) -> bool:
    return isinstance(entry, Seen) or (isinstance(entry, Said) and not entry.by_players)
