"""What every carom game asks of a stroke: whether it made a carom, was a foul, or is in doubt. Pure."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from messages import Message, Text
from referee.match.entries import Foul, Play, Shooter
from referee.match.setup import Setup
from referee.match.sheet import Call, Choice, Json
from vision.balls.events import BALLS, CUSHION, RED, Story, Stroke, named
from vision.events import Contact

SAME_INSTANT_S = 0.0005
HEDGED = "may_be_struck", "may_not_touch", "may_precede", "may_touch", "seems"
RARE = 0.05  # a call is flagged unless the other outcomes together are less likely than this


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

    @property
    def likelihood(self) -> float:
        return 1 - sum(other.likelihood for other in self.others)


# A match is folded again at every entry, so what a stroke's stories come to is kept for as long as the stroke is.
_CALLED: WeakKeyDictionary[Stroke, dict[tuple[str, bool], list[Alternative]]] = WeakKeyDictionary()


def read_stroke(play: Play, cue_ball: str, outcome: Callable[[Carom | None], Hashable]) -> Judgement:
    """Calls every story. `outcome` gives whatever decides the score, and only a doubt about that is raised."""
    stroke, called = play.event, play.said(Foul)
    if called and called.called:
        return Judgement(foul=Message("foul.called"))
    if not isinstance(stroke, Stroke):
        return Judgement()
    # With no strike in view, it is only a guess which ball was struck, and no foul is stated.
    likeliest, *others = _outcomes(stroke, cue_ball, outcome, has_fouls=stroke.start_seen and not called)
    judgement = Judgement(likeliest.carom, likeliest.foul, others=tuple(others))
    if doubt := _not_seen(stroke, judgement, cue_ball, outcome):
        return replace(judgement, doubt=doubt)
    if judgement.likelihood < 1 - RARE:
        told = others[0] if others[0].text else likeliest  # the stroke's own story has no text
        return replace(judgement, doubt=told.text, doubted_s=told.time_s)
    return judgement


def stated(story: Text) -> Text:
    """A doubt about what happened, as the players would affirm it."""
    if isinstance(story, Message) and (kind := story.code.removeprefix("doubt.")) in HEDGED:
        return Message(f"story.{kind}", **dict(story.values))
    return story


def _outcomes(
    stroke: Stroke, cue_ball: str, outcome: Callable[[Carom | None], Hashable], *, has_fouls: bool
) -> list[Alternative]:
    if stroke not in _CALLED:
        _CALLED[stroke] = {}
    if (alternatives := _CALLED[stroke].get((cue_ball, has_fouls))) is None:
        told = _each_story(stroke, cue_ball, has_fouls=has_fouls)
        alternatives = _CALLED[stroke][cue_ball, has_fouls] = _summed(told, lambda carom: carom)
    return alternatives if len(alternatives) == 1 else _summed(alternatives, outcome)


def _each_story(stroke: Stroke, cue_ball: str, *, has_fouls: bool) -> Iterator[Alternative]:
    stories: list[tuple[Stroke | Story, Text, float]] = [(each, each.text, each.time_s) for each in stroke.stories]
    for story, text, time_s in [(stroke, "", stroke.start_s), *stories]:
        foul = _foul(story, cue_ball, stroke.left_table) if has_fouls else None
        yield Alternative(None if foul else carom_in(story.contacts, cue_ball), foul, story.likelihood, text, time_s)


def _summed(alternatives: Iterable[Alternative], outcome: Callable[[Carom | None], Hashable]) -> list[Alternative]:
    found: dict[Hashable, Alternative] = {}
    for each in alternatives:
        if (first := found.setdefault(key := outcome(each.carom), each)) is not each:
            found[key] = Alternative(
                first.carom, first.foul, first.likelihood + each.likelihood, first.text, first.time_s
            )
    return sorted(found.values(), key=lambda each: -each.likelihood)


def _foul(story: Stroke | Story, cue_ball: str, left_table: tuple[str, ...]) -> Message | None:
    if story.cue_ball != cue_ball:
        return Message("foul.wrong_ball", struck=named(story.cue_ball), own=named(cue_ball))
    faults = {"left_table": left_table, "rolling": story.still_rolling, "by_hand": story.moved_by_hand}
    return next((Message(f"foul.{kind}", ball=named(balls[0])) for kind, balls in faults.items() if balls), None)


def _not_seen(
    stroke: Stroke, judgement: Judgement, cue_ball: str, outcome: Callable[[Carom | None], Hashable]
) -> Text | None:
    """A doubt that no story can weigh."""
    if not stroke.start_seen:
        return Message("doubt.no_start")
    if judgement.foul:
        # A hand, a jump or a last slow roll is easily misjudged, so ask when it costs a point.
        costs_a_point = stroke.cue_ball == cue_ball and outcome(carom_in(stroke.contacts, cue_ball)) != outcome(None)
        return stroke.unclear or (Message("doubt.seems", foul=judgement.foul) if costs_a_point else None)
    # Once the second ball is hit, all that the rest of the shot can bring is more cushions.
    carom = judgement.carom
    if not stroke.end_seen and (
        carom is None or outcome(replace(carom, cushions_in_all=carom.cushions_in_all + 1)) != outcome(carom)
    ):
        return Message("doubt.no_end")
    return stroke.unclear


def other_openers(setup: Setup, from_s: float) -> tuple[Choice, ...]:
    """Of a match that follows another by itself. Players often change balls, so no picture shows who opens it."""
    sides = range(1, len(setup.sides)) if math.isfinite(from_s) and setup.edition > 2 else ()
    return tuple(Choice(Message("choice.started", player=setup.players[side]), (Shooter(side),)) for side in sides)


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
    counts: bool  # which it does not once that side's play has ended
    doubted_s: float | None = None
    is_wanted: Callable[[Carom], bool] | None = field(default=None, compare=False)  # what it should have been

    @property
    def struck(self) -> str:
        return self.shot.cue_ball

    @property
    def can_be_coached(self) -> bool:
        return bool(self.is_wanted and self.shot.trails and not (self.points or self.foul or self.is_overruled))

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
