"""What the order of turns says of flicks that the camera was unsure of."""

from collections import defaultdict
from collections.abc import Sequence

from referee.games.crokinole.rounds import OpenRound
from referee.games.crokinole.sides import Sides
from vision.discs.events import SURE, Flick, Sweep
from vision.events import Event

WORTH_ASKING = 0.2  # the chance of a shot, or of none, below which nobody is asked
OUT_OF_TURN = 0.004  # how common that is, or a shot of which nothing at all was seen


def was_a_shot(unsure: Sequence[Flick], following: Event | None, now: OpenRound, sides: Sides) -> bool | None:
    """Of the first of these, which come one after another. None if the turns leave it open."""
    first = unsure[0]
    colour = following.colour if isinstance(following, Flick) and not following.follows_break else None
    if first.follows_break or not sides.are_known:
        may_have_a_turn = (first.after or now.turns) if colour is None else first.colour != colour
        return None if may_have_a_turn else False
    if colour is None and (now.partial or not now.turns or not isinstance(following, Sweep)):
        return None if first.after or now.turns else False

    def fit(seen: int | None, shots: int) -> float:
        return 1.0 if seen is None or sides.side_of(seen) == now.side_due_after(shots) else OUT_OF_TURN

    def weight_after(shots: int) -> float:
        """Of all the ways in which the others may go on from so many shots."""
        weights = defaultdict(float, {shots: 1.0})
        for flick in unsure[1:]:
            for count, weight in list(weights.items()):
                weights[count + 1] += weight * _odds(flick) * fit(flick.colour, count)
        if colour is None:
            return sum(each * (1 if count == sum(now.discs_left) else OUT_OF_TURN) for count, each in weights.items())
        return sum(each * fit(colour, count) for count, each in weights.items())

    odds = _odds(first) * fit(first.colour, 0) * weight_after(1) / weight_after(0)
    chance = odds / (1 + odds)
    return chance > WORTH_ASKING if abs(chance - 0.5) > 0.5 - WORTH_ASKING else None


def _odds(flick: Flick) -> float:
    """One that is unsure for another reason than its stories, such as a change of light, is as likely as not."""
    return flick.chance / (1 - flick.chance) if flick.chance < SURE else 1.0
