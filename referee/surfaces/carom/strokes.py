"""What every carom game asks of a stroke: whether it made a carom, was a foul, or is in doubt. Pure."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from messages import Message, Text
from referee.match.entries import Foul, Play
from referee.match.sheet import Call, Json
from vision.balls.events import BALLS, CUSHION, RED, Doubt, Stroke, named
from vision.events import Contact

SAME_INSTANT_S = 0.0005
SURE_SIGMAS = 2.5
RARE = 0.1


@dataclass(frozen=True)
class Carom:
    """A shot in which the cue ball hit both other balls."""

    red_first: bool
    cushions: int  # the cue ball's, until it hit the second ball
    cushions_before_first_ball: int
    cushions_by_any_ball: int  # until the second ball was hit
    cushions_in_all: int


def carom_in(contacts: Sequence[Contact], cue_ball: str) -> Carom | None:
    def touched_s(other: str) -> list[float]:
        return [contact.time_s for contact in contacts if contact.partner_of(cue_ball) == other]

    def before(times_s: list[float], moment_s: float) -> int:
        return sum(time_s < moment_s - SAME_INSTANT_S for time_s in times_s)

    hits_s = {ball: min(touched_s(ball)) for ball in BALLS if touched_s(ball)}
    if len(hits_s) < 2:
        return None
    first_s, second_s = sorted(hits_s.values())
    all_cushions_s = [contact.time_s for contact in contacts if contact.other == CUSHION]
    return Carom(
        red_first=hits_s.get(RED, math.inf) <= first_s + SAME_INSTANT_S,
        cushions=before(touched_s(CUSHION), second_s),
        cushions_before_first_ball=before(touched_s(CUSHION), first_s),
        cushions_by_any_ball=before(all_cushions_s, second_s),
        cushions_in_all=len(all_cushions_s),
    )


def deciding_contacts(stroke: Stroke) -> list[Contact]:
    """The cue ball's, up to the second ball."""
    found: list[Contact] = []
    for contact in stroke.contacts:
        balls = {each.partner_of(stroke.cue_ball) for each in found} - {CUSHION}
        if contact.partner_of(stroke.cue_ball) and len(balls) < 2:
            found.append(contact)
    return found


def touches(stroke: Stroke) -> list[str]:
    return [contact.partner_of(stroke.cue_ball) or "" for contact in deciding_contacts(stroke)]


@dataclass(frozen=True)
class Alternative:
    """An outcome that the stroke may have had, told by the likeliest story that gives it."""

    carom: Carom | None
    foul: Message | None
    likelihood: float  # of all the stories that give it
    text: Text
    time_s: float


@dataclass(frozen=True)
class Judgement:
    """A stroke by the rules that all carom games share."""

    carom: Carom | None = None
    foul: Message | None = None
    doubt: Text | None = None
    doubted_s: float | None = None  # when the contact in doubt was
    others: tuple[Alternative, ...] = ()  # likeliest first


def read_stroke(play: Play, cue_ball: str, outcome: Callable[[Carom | None], object]) -> Judgement:
    """`outcome` gives whatever decides the score. A doubt is raised only if the other reading would change that."""
    stroke, called = play.event, play.said(Foul)
    if called and called.called:
        return Judgement(foul=Message("foul.called"))
    if not isinstance(stroke, Stroke):
        return Judgement()
    carom = carom_in(stroke.contacts, cue_ball)
    if not stroke.start_seen:  # then it is only a guess which ball was struck, and no foul is stated
        return Judgement(carom, doubt=Message("doubt.no_start"))
    if stroke.cue_ball != cue_ball and not called:
        return Judgement(
            foul=Message("foul.wrong_ball", struck=named(stroke.cue_ball), own=named(cue_ball)), doubt=stroke.unclear
        )
    if (foul := _foul(stroke)) and not called:
        # A hand, a jump or a last slow roll is easily misjudged, so ask when it costs a point.
        asked = Message("doubt.seems", foul=foul) if outcome(carom) != outcome(None) else None
        return Judgement(foul=foul, doubt=stroke.unclear or asked)
    # Once the second ball is hit, all that the rest of the shot can bring is more cushions.
    at_worst = carom and replace(carom, cushions_in_all=carom.cushions_in_all + 1)
    if not stroke.end_seen and (carom is None or outcome(at_worst) != outcome(carom)):
        return Judgement(carom, doubt=Message("doubt.no_end"))
    if stroke.unclear:
        return Judgement(carom, doubt=stroke.unclear)
    for doubt in (*stroke.doubts, *_doubts_of_order(stroke.contacts)):
        other = [contact for contact in stroke.contacts if contact not in doubt.without] + list(doubt.extra)
        if outcome(carom_in(other, cue_ball)) != outcome(carom):
            return Judgement(carom, doubt=doubt.text, doubted_s=(doubt.extra + doubt.without)[0].time_s)
    return Judgement(carom)


def _foul(stroke: Stroke) -> Message | None:
    faults = {"left_table": stroke.left_table, "rolling": stroke.still_rolling, "by_hand": stroke.moved_by_hand}
    return next((Message(f"foul.{kind}", ball=named(balls[0])) for kind, balls in faults.items() if balls), None)


def _doubts_of_order(contacts: tuple[Contact, ...]) -> Iterator[Doubt]:
    for first, second in combinations(contacts, 2):
        apart_s, sigma_s = second.time_s - first.time_s, math.hypot(first.sigma_s, second.sigma_s)
        if apart_s < SURE_SIGMAS * sigma_s:
            earlier, later = (
                Message("doubt.touched", piece=named(each.piece), other=named(each.other)) for each in (first, second)
            )
            text = Message(
                "doubt.order", earlier=earlier, later=later, apart=round(apart_s * 1000), sigma=round(sigma_s * 1000)
            )
            yield Doubt(text, extra=(replace(first, time_s=second.time_s + sigma_s),), without=(first,))
            yield Doubt(text, extra=(replace(second, time_s=first.time_s + sigma_s),), without=(second,))


def stroke_of(play: Play, cue_ball: str) -> Stroke:
    """A bare one, for a shot that the players added."""
    if isinstance(play.event, Stroke):
        return play.event
    return Stroke(start_s=play.start_s, end_s=play.start_s, cue_ball=cue_ball)


@dataclass(frozen=True, kw_only=True)
class StrokeCall(Call):
    shot: Stroke
    foul: Message | None
    points: int
    doubted_s: float | None = None

    @property
    def struck(self) -> str:
        return self.shot.cue_ball

    @property
    def touched(self) -> tuple[Text, ...] | None:
        return None if self.is_added else tuple(Message(f"name.{other}") for other in touches(self.shot))

    @property
    def deciding_s(self) -> float:
        """The contact in doubt, or else the one that completed the carom, or else the narrowest miss."""
        shot = self.shot
        completed_s = deciding_contacts(shot)[-1].time_s if carom_in(shot.contacts, shot.cue_ball) else None
        misses = (miss for miss in shot.near_misses if miss.other != CUSHION)
        narrowest = min(misses, key=lambda miss: miss.gap_mm, default=None)
        return self.doubted_s or completed_s or (narrowest.time_s if narrowest else shot.start_s)

    def fields(self) -> Json:
        near_misses = [
            {
                "time": round(miss.time_s, 3),
                "piece": miss.piece,
                "with": miss.other,
                "gap_mm": round(miss.gap_mm, 1),
                "sigma_mm": round(miss.sigma_mm, 1),
            }
            for miss in self.shot.near_misses
        ]
        foul = self.foul and str(self.foul)
        return {"cue_ball": self.shot.cue_ball, "near_misses": near_misses, "points": self.points, "foul": foul}

    def cells(self) -> list[str | float]:
        return [self.shot.cue_ball, " ".join(touches(self.shot)), str(self.foul or ""), self.points]


COLUMNS = ("cue_ball", "touched", "foul", "points")
