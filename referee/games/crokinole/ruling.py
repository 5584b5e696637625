"""The ruling on one shot: valid or foul, its twenties, and which discs stay."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto

from messages import Message
from referee.surfaces.crokinole.discs import doubt_mm, reaches_middle, value, value_doubt
from vision.discs.events import PEG, Disc, Flick


class Reason(StrEnum):
    HIT = auto()
    MIDDLE = auto()
    ALLOWED = auto()
    NO_HIT = auto()
    SHORT = auto()
    OWN_FIRST = auto()
    CALLED = auto()

    @property
    def message(self) -> Message:
        return Message(f"reason.{self}")

    @property
    def valid(self) -> bool:
        return self in (Reason.HIT, Reason.MIDDLE, Reason.ALLOWED)


@dataclass(frozen=True)
class Position:
    """A shot as the rules see it."""

    flick: Flick
    colour: int  # the shooter's
    dead: frozenset[str] = frozenset()  # discs that are out, though nobody has lifted them off
    house_rules: bool = False

    @property
    def opposing(self) -> set[str]:
        return {disc.id for disc in self.flick.before if disc.colour != self.colour and disc.id not in self.dead}

    @property
    def played(self) -> list[Disc]:
        """The shot disc and the discs in play that it fairly moved, where they ended."""
        return self._in_play({self.flick.disc, *self.fairly_struck})

    @property
    def struck_late(self) -> list[Disc]:
        """The discs in play that only a rebound from the ditch moved. They stay where they ended."""
        return self._in_play(set(self.flick.moved) - self.fairly_struck)

    @property
    def rebounded(self) -> set[str]:
        return {rebound.disc for rebound in self.flick.rebounds}

    @property
    def fairly_struck(self) -> set[str]:
        """The discs that were moved, but not by way of a disc that had come back from the ditch."""
        out_since_s = {rebound.disc: rebound.time_s for rebound in self.flick.rebounds}
        is_fair: dict[str, bool] = {}  # by each disc's first contact
        for contact in self.flick.contacts:
            is_out = contact.time_s > out_since_s.get(contact.piece, contact.time_s)
            is_fair.setdefault(contact.other, is_fair.get(contact.piece, True) and not is_out)
        return {name for name in self.flick.moved if is_fair.get(name, True)}

    def _in_play(self, names: set[str]) -> list[Disc]:
        return [disc for disc in self.flick.after if disc.id in names - self.dead - self.rebounded]


@dataclass(frozen=True)
class Ruling:
    reason: Reason
    twenties: tuple[Disc, ...]  # that count
    staying: tuple[Disc, ...]
    to_lift: tuple[Disc, ...]  # on the surface or in the hole, but out of play


def judge(position: Position, give_mm: float = 0.0) -> Reason:
    if not position.opposing:
        return Reason.MIDDLE if any(reaches_middle(disc, give_mm) for disc in position.played) else Reason.SHORT
    if not position.opposing & position.fairly_struck:
        return Reason.NO_HIT
    return Reason.OWN_FIRST if position.house_rules and not _is_direct(position) else Reason.HIT


def _is_direct(position: Position) -> bool:
    touched = (contact.partner_of(position.flick.disc) for contact in position.flick.contacts)
    return next((name for name in touched if name not in (None, PEG, *position.dead)), None) in position.opposing


def rule(position: Position, reason: Reason, values: Mapping[str, int]) -> Ruling:
    """`values` has those that the players have settled."""
    flick = position.flick
    out = {disc.id for disc in flick.after if not values.get(disc.id, value(disc))}
    out |= position.dead | position.rebounded
    if not reason.valid:
        out |= {disc.id for disc in position.played if disc.colour == position.colour}
        out |= {disc.id for disc in position.struck_late if disc.colour == position.colour and disc.in_hole}
    if position.house_rules and not position.opposing:
        out |= {disc.id for disc in position.played if not reaches_middle(disc)}
    return Ruling(
        reason,
        twenties=tuple(disc for disc in flick.after if disc.in_hole and disc.id not in out),
        staying=tuple(disc for disc in flick.after if not disc.in_hole and disc.id not in out),
        to_lift=tuple(disc for disc in flick.after if disc.in_hole or disc.id in out),
    )


def close_call(position: Position) -> Message | None:
    """Why valid or foul is too near to tell."""
    give_mm = max((doubt_mm(disc) for disc in position.played), default=0.0)
    if judge(position, give_mm) != judge(position, -give_mm):
        return Message("doubt.near_15")
    grazed, hits = set(position.flick.grazed), position.opposing & position.fairly_struck
    return Message("doubt.graze") if position.opposing & grazed and hits <= grazed else None


def weighed(position: Position, following: Flick, *, heeds_sight: bool) -> Reason:
    """Players who leave the shot disc for the next shot have settled a call that was close, or poorly seen."""
    seen, is_left = judge(position), any(disc.id == position.flick.disc for disc in following.before)
    if (
        seen in (Reason.NO_HIT, Reason.SHORT)
        and is_left
        and (close_call(position) or (heeds_sight and _unseen(position.flick)))
    ):
        return Reason.HIT if position.opposing else Reason.MIDDLE
    return seen


def validity_doubt(position: Position) -> Message | None:
    """Why the call of valid or foul might go the other way."""
    if doubt := close_call(position):
        return doubt
    if position.dead & set(position.flick.moved):
        return Message("doubt.dead_hit")
    return Message("doubt.late_hit") if _turns_on_a_late_hit(position) else None


def _turns_on_a_late_hit(position: Position) -> bool:
    """Had the hit come before the rebound, this foul would be valid, or would cost another disc."""
    late = set(position.flick.moved) - position.fairly_struck
    return bool(late) and not judge(position).valid


def _unseen(flick: Flick) -> Message | None:
    if not (flick.start_seen and flick.end_seen):
        return Message("doubt.partly_seen")
    return Message("doubt.lost_disc") if flick.hidden or flick.has_stray else None


def sight_doubt(position: Position, ruling: Ruling, values: Mapping[str, int]) -> Message | None:
    """What the camera could not settle about where the discs ended."""
    if doubt := _unseen(position.flick):
        return doubt
    deciding = [disc for disc in position.played + position.struck_late if disc in ruling.staying or not value(disc)]
    for disc in deciding:
        is_fouled = not ruling.reason.valid and disc.colour == position.colour and disc in position.played
        if disc.id not in values and not is_fouled and (doubt := value_doubt(disc)):
            return doubt
    return None
