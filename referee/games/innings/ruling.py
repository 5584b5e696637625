"""Whether one stroke is a point: by the camera, by the rules for special positions, and by who shot next."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from messages import Message, Text
from referee.games.innings.sheet import MISS, POINT, Ruled
from referee.match.entries import Confirmed, Foul, Play
from referee.match.sheet import Choice
from referee.surfaces.carom.positions import frozen_and_played_into
from referee.surfaces.carom.strokes import RARE, Alternative, Carom, Judgement, read_stroke, stated, touches
from vision.balls.events import RED, Stroke, named

OUT_OF_TURN = 0.01  # how often the wrong ball is struck, or a shot goes unseen and leaves no trace


@dataclass(frozen=True)
class Ruling:
    reading: Judgement
    scored: bool
    other: Alternative | None = None  # the likeliest story that would score otherwise
    other_likelihood: float = 0.0  # of all those
    because: Text | None = None  # why it goes against what the camera saw
    asks_about_turn: bool = False

    @property
    def answer(self) -> Choice:
        if isinstance(doubt := self.reading.doubt, Message) and doubt.code in ("doubt.frozen", "doubt.break"):
            return Choice(Message("choice.was_foul"), (Foul(), Confirmed()))
        annotations = (*(MISS if self.scored else POINT), Confirmed())
        if self.other and self.other.foul:
            label = Message("choice.story", story=self.other.foul, verdict=Message("choice.foul"))
            return Choice(label, (Foul(), Confirmed()))
        if self.other and self.other.text:
            verdict = Message("choice.miss" if self.scored else "choice.point")
            return Choice(Message("choice.story", story=stated(self.other.text), verdict=verdict), annotations)
        return Choice(Message("choice.was_miss" if self.scored else "choice.was_point"), annotations)


def ruled(play: Play, own_ball: str, is_point: Callable[[Carom], bool], *, is_break: bool = False) -> Ruling:
    said, foul = play.said(Ruled), play.said(Foul)
    if said and not (foul and foul.called):
        return Ruling(Judgement(), said.point)

    def scores(carom: Carom | None) -> bool:
        if carom and is_break and not foul and (carom.cushions_before_first_ball or not carom.red_first):
            return False
        return carom is not None and is_point(carom)

    reading = read_stroke(play, own_ball, scores)
    scored = scores(reading.carom)
    if isinstance(stroke := play.event, Stroke) and not (foul or reading.foul):
        if is_break and not scored and touches(stroke)[:1] != [RED]:
            reading = replace(reading, carom=None, foul=Message("foul.break"))
        elif scored and not reading.doubt and (frozen := frozen_and_played_into(stroke)):
            reading = replace(reading, doubt=Message("doubt.frozen", ball=named(own_ball), other=named(frozen)))
    others = [other for other in reading.others if scores(other.carom) != scored]
    return Ruling(reading, scored, next(iter(others), None), sum(other.likelihood for other in others))


def weighed(ruling: Ruling, player: str, *, plays_on: bool) -> Ruling:
    """Whoever shoots next says how the players judged the stroke."""
    reading, agrees = ruling.reading, plays_on == ruling.scored
    prior = 1 - ruling.other_likelihood if agrees else ruling.other_likelihood
    likelihood = prior / (prior + (1 - prior) * OUT_OF_TURN)
    is_story_in_doubt = reading.doubted_s is not None
    if agrees:
        return replace(ruling, reading=replace(reading, doubt=None)) if is_story_in_doubt else ruling
    if ruling.scored and likelihood < RARE:
        return ruling  # a sure point, so it is the next shot that needs explaining
    clue = Message("doubt.played_on" if plays_on else "doubt.did_not_play_on", player=player)
    if likelihood < 0.5 or not (other := ruling.other):
        doubted_s = ruling.other.time_s if ruling.other else reading.doubted_s
        return replace(ruling, reading=replace(reading, doubt=clue, doubted_s=doubted_s), asks_about_turn=True)
    doubt = clue if likelihood < 1 - RARE else None if is_story_in_doubt else reading.doubt
    return Ruling(Judgement(other.carom, other.foul, doubt, other.time_s), plays_on, because=clue)
