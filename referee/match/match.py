"""A match: a log, and the score that follows from it."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from messages import Message
from messages.errors import UnusableInputError
from referee.match.entries import Added, Entry, Play, Seen
from referee.match.game import Game
from referee.match.log import ADDED_BEFORE_S, is_paused_at, notices_in, plays_in
from referee.match.setup import Setup
from referee.match.sheet import Call, Json, Sheet, Status
from referee.match.trajectories import speed_mm_s, trajectory
from vision.events import Contact, Notice, Shot

if TYPE_CHECKING:
    from vision.scene import Scene

JSON_FORMAT = 1


class Match:
    """It never changes. Where play goes on after its end, the same log holds the `following` match."""

    def __init__(
        self,
        game: Game,
        scene: "Scene",
        setup: Setup,
        entries: Iterable[Entry] = (),
        *,
        earlier: "Match | None" = None,
        opening: Play | None = None,
        before: Sheet | None = None,
    ) -> None:
        self.game, self.scene, self.setup = game, scene, setup
        self.entries = tuple(entries)  # the whole log
        self.earlier = earlier
        self.first_number = opening.number if opening else 0
        self.from_s = -math.inf
        if earlier and opening:  # a shot that was added just before that one may have ended the earlier match
            self.from_s = max(opening.start_s - ADDED_BEFORE_S, math.nextafter(earlier.sheet.ended_s, math.inf))
        sheet = game.tally(self.entries, setup, self.from_s, before)
        self.sheet: Sheet = sheet.with_any_forfeit() if self.is_from_paper or not sheet.calls else sheet

    @property
    def first_in_log(self) -> "Match":
        return self.earlier.first_in_log if self.earlier else self

    def extended(self, *entries: Entry) -> "Match":
        """As it would stand with these. If they join it to the match before, then that one."""
        first = self.first_in_log
        return Match(self.game, self.scene, first.setup, (*self.entries, *entries), before=first.sheet).holding(
            self.first_number
        )

    def holding(self, number: int) -> "Match":
        """This match, or a later one in its log, to which this opening shot belongs, though it was dismissed since."""
        following = self.following if number > self.first_number else None
        if following is None:
            return self
        opening = [entry for entry in self.entries if isinstance(entry, Seen | Added)][number]
        is_later = isinstance(opening, Seen) and opening.event.start_s > self.sheet.ended_s
        return following.holding(number) if is_later else self

    @cached_property
    def following(self) -> "Match | None":
        if not (self.is_over and self.calls):
            return None
        later = (play for play in plays_in(self.entries)[0] if play.start_s > self.sheet.ended_s)
        for play in later:
            if play.may_open and isinstance(play.event, Shot) and not play.is_unsure:
                setup = self.sheet.next_setup(play.event)
                following = Match(self.game, self.scene, setup, self.entries, earlier=self, opening=play)
                return following if following.calls else None
        return None

    @property
    def all_in_log(self) -> list["Match"]:
        matches = [self]
        while matches[0].earlier:
            matches.insert(0, matches[0].earlier)
        while matches[-1].following:
            matches.append(matches[-1].following)
        return matches

    @property
    def is_over(self) -> bool:
        return self.sheet.status != Status.PLAYING

    @property
    def is_from_paper(self) -> bool:
        return any(isinstance(first, Added) and first.is_from_paper for first in self.entries[:1])

    @cached_property
    def is_paused(self) -> bool:
        return is_paused_at(math.inf, self.entries)

    @cached_property
    def next_number(self) -> int:
        """The number that the next event will get."""
        return sum(isinstance(entry, Seen | Added) for entry in self.entries)

    @cached_property
    def end_s(self) -> float:
        """When the log's last event ended."""
        return max((entry.time_s for entry in self.entries if isinstance(entry, Seen | Added)), default=0.0)

    @cached_property
    def last_entry_s(self) -> float:
        return max((entry.time_s or 0.0 for entry in self.entries), default=0.0)

    @property
    def calls(self) -> Sequence[Call]:
        return self.sheet.calls

    @cached_property
    def notices(self) -> list[Notice]:
        """Those of the log that concern this match."""
        return [notice for notice in notices_in(self.entries) if self._concerns(notice)]

    @property
    def warnings(self) -> list[Notice]:
        asked = (Notice("unsure", play.start_s, Message("warning.unsure")) for play in self.sheet.questions)
        return [*self.notices, *asked, *filter(self._concerns, self.sheet.notices)]

    def _concerns(self, notice: Notice) -> bool:
        until_s = self.following.from_s if self.following else math.inf
        return notice.time_s is None or self.from_s <= notice.time_s < until_s

    def has_called(self, number: int) -> bool:
        return any(call.number == number for call in self.calls)

    def call(self, number: int) -> Call:
        found = next((call for call in self.calls if call.number == number), None)
        if found is None:
            raise UnusableInputError(Message("refusal.no_such_shot"))
        return found

    def asked_about(self, number: int) -> Play | None:
        """The play with this number, if the players have yet to say whether it was a shot."""
        return next((play for play in self.sheet.questions if play.number == number), None)

    def as_json(self) -> Json:
        return {
            "format": JSON_FORMAT,
            "game": self.game.name,
            "sides": list(self.setup.sides),
            "scores": list(self.sheet.scores),
            "status": self.sheet.status.value,
            "winners": list(self.sheet.winners),
            "given_up_by": self.sheet.given_up_by,
            "warnings": [notice_fields(notice) for notice in self.warnings],
            **self.sheet.fields(),
            "shots": [self._shot_fields(call) for call in self.calls],
        }

    def cushion_of(self, contact: Contact) -> str | None:
        return self.scene.side_at(contact.place_mm) if contact.other == "cushion" else None

    def _shot_fields(self, call: Call) -> Json:
        contacts = [
            {
                "time": round(each.time_s, 4),
                "sigma_s": round(each.sigma_s, 4),
                "piece": each.piece,
                "with": each.other,
                "place_mm": [round(part, 1) for part in each.place_mm],
                "cushion": self.cushion_of(each),
            }
            for each in call.shot.contacts
        ]
        paths = {
            trail.piece: [
                [round(time_s, 3), round(x, 1), round(y, 1)] for time_s, (x, y) in trajectory(call.shot, trail.piece)
            ]
            for trail in call.shot.trails
        }
        return {
            "start": round(call.shot.start_s, 3),
            "end": round(call.shot.end_s, 3),
            "side": call.side,
            "contacts": contacts,
            **call.fields(),
            "review": call.review,
            "overruled": call.is_overruled,
            "speed_mm_s": speed_mm_s(call.shot, call.struck),
            "resting_mm": {piece: list(place_mm) for piece, place_mm in call.shot.resting_mm.items()},
            "paths": paths,
        }


def notice_fields(notice: Notice) -> Json:
    return {"kind": notice.kind, "time": notice.time_s and round(notice.time_s, 2), "text": str(notice.text)}
