"""Which ball is which in a single picture, with no colours known."""

import math
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.table.table import BALL_RADIUS_MM, Table
from vision.balls.cloth import Cloth
from vision.balls.colours import DARKEST_SHADOW, UNLIKE_CLOTH, BallColours, Colour, as_colour, light, unlikeness
from vision.balls.events import BALLS, WHITE, YELLOW
from vision.balls.outline import RAYS, Silhouette, is_on
from vision.balls.size import ball_size
from vision.detection.balls import KINDS, BallDetection, detect_balls
from vision.video.frames import BLACK, Frame

LEAST_ODDS = 0.2  # a ball is missing if nothing is as likely as this to be it
LIKELY, SURE = 0.5, 0.75  # chances
HALF_HIDDEN = 0.3
SAME_TINT = 0.06  # chroma over luma. A washed-out yellow is 0.1 from white, and most are 0.4
BY_TINT_ALONE = np.array([(0.6, 0.4, 1e-3, 1e-3), (0.4, 0.6, 1e-3, 1e-3)])  # chances of KINDS
LEAST_CLOTH = 0.2  # of a ball's surroundings
OFF_THE_CLOTH = 0.4  # of a chance; the ball may be in a hand


@dataclass(frozen=True, eq=False)
class BallSpot:
    """A ball as one picture shows it."""

    detection: BallDetection
    radius_px: float
    colour: Colour
    size: float | None  # by its outline, if that lies clear on the cloth

    @property
    def pixel(self) -> tuple[float, float]:
        x, y = self.detection.pixel.tolist()
        return x, y

    @property
    def is_sure(self) -> bool:
        return self.detection.chance > SURE

    @property
    def is_hidden(self) -> bool:
        return self.detection.hidden > HALF_HIDDEN

    @property
    def is_cue_ball(self) -> bool:
        return self.is_sure and self.chance_of(WHITE) + self.chance_of(YELLOW) > SURE

    @property
    def tint(self) -> Array:
        """Blueness and redness, as shares of the light."""
        return np.asarray((self.colour - BLACK)[1:] / (self.colour[0] - BLACK[0]))

    def chance_of(self, ball: str) -> float:
        """That it has this colour, going by its own look alone."""
        return float(self.detection.kinds[KINDS.index(ball)])


@dataclass(frozen=True, eq=False)
class BallLayout:
    balls: dict[str, BallSpot]
    others: list[BallSpot]  # whatever else may be a ball
    cloth: Colour
    has_twins: bool  # both cue balls have one colour

    @property
    def sure(self) -> list[BallSpot]:
        return [spot for spot in (*self.balls.values(), *self.others) if spot.is_sure]

    def may_be_mistaken(self, ball: str) -> bool:
        """Whether it may be no ball, or its colour may as well be another's."""
        own = self.balls[ball]

        def if_swapped(other: str) -> float:
            partner = self.balls.get(other)
            odds = own.chance_of(other) / own.chance_of(ball)
            return odds * (partner.chance_of(ball) / partner.chance_of(other) if partner else 1)

        odds = max(if_swapped(other) for other in BALLS if other != ball)
        is_a_ball = own.detection.chance >= (LIKELY if own.size else SURE)  # an outline vouches for it
        return not is_a_ball or odds > (1 - SURE) / SURE or own.chance_of(KINDS[-1]) > LIKELY

    def sure_places_mm(self, camera: Camera) -> dict[str, Array]:
        sure = (ball for ball in self.balls if not self.may_be_mistaken(ball))
        return {ball: camera.locate(self.balls[ball].pixel, BALL_RADIUS_MM) for ball in sure}

    def corrected(self, palette: BallColours) -> BallColours:
        """With the colours that the balls have here, as far as they show plainly."""
        plain = {ball: spot for ball, spot in self.balls.items() if spot.size and not self.may_be_mistaken(ball)}
        expected = zip(BALLS, palette.relit(self.cloth).balls, strict=True)
        return BallColours(self.cloth, tuple(plain[ball].colour if ball in plain else own for ball, own in expected))


def layout_in(frame: Frame, table: Table) -> BallLayout:
    """The balls are named together, since one set's red is another's yellow."""
    spots, cloth = [], Cloth.measured(frame, table)
    for detection in detect_balls(frame, table):
        point_mm = table.camera.locate(detection.pixel, BALL_RADIUS_MM)
        if is_on(table, point_mm):
            silhouette = Silhouette.at(table.camera, point_mm)
            inside = silhouette.colours_at(frame, RAYS[:, :4])
            colour = as_colour(np.median(inside, axis=(0, 1)))
            if not _has_cloth_beside(frame, silhouette, as_colour(cloth.colour_at(point_mm))):
                detection = replace(detection, chance=detection.chance * OFF_THE_CLOTH)
            size = ball_size(frame, table, cloth, detection, colour)
            spots.append(BallSpot(detection, silhouette.radius_px, colour, size))
    spots = _told_apart([_among(spot, spots, table) for spot in spots])
    # A thing that is surely a ball must be one of the three, even if its colour is odd.
    beliefs = [
        [spot.chance_of(ball) * spot.detection.chance / (1.05 - spot.detection.chance) for spot in spots]
        for ball in BALLS
    ]
    options = np.hstack([np.reshape(beliefs, (len(BALLS), -1)), np.full((len(BALLS),) * 2, LEAST_ODDS)])
    likeliest = np.argsort(-options, axis=1)[:, : len(BALLS)].tolist()
    namings = (each for each in product(*likeliest) if len(set(each)) == len(BALLS))
    chosen = max(namings, key=lambda naming: options[range(len(BALLS)), naming].prod())
    balls = {ball: spots[n] for ball, n in zip(BALLS, chosen, strict=True) if n < len(spots)}
    # A knuckle or a cuff can look like a ball, so one too many must also have a ball's outline.
    others = [spot for spot in spots if spot not in balls.values() and spot.detection.chance > LIKELY and spot.size]
    return BallLayout(balls, others, cloth.usual, _has_twins(spots))


def _has_twins(spots: list[BallSpot]) -> bool:
    """By their measured tints, since to the finder ivory can be yellow, and a pale yellow white."""
    tints = [spot.tint for spot in spots if spot.is_cue_ball]
    return len(tints) > 1 and all(math.dist(*pair) < SAME_TINT for pair in combinations(tints, 2))


def _told_apart(spots: list[BallSpot]) -> list[BallSpot]:
    """If the finder gives both cue balls one colour, the bluer is more likely white."""
    pair = sorted((spot for spot in spots if spot.is_cue_ball), key=lambda spot: -spot.tint[0])
    if len(pair) != 2 or pair[0].detection.kinds.argmax() != pair[1].detection.kinds.argmax():
        return spots
    kinds = dict(zip(pair, BY_TINT_ALONE, strict=True))
    return [
        replace(spot, detection=replace(spot.detection, kinds=kinds.get(spot, spot.detection.kinds))) for spot in spots
    ]


def _has_cloth_beside(frame: Frame, silhouette: Silhouette, cloth: Colour) -> bool:
    """A ball lies on the cloth, and its picture on a broadcast's score bar does not."""
    around = silhouette.colours_at(frame, RAYS[:, -3:])
    is_lit = light(around)[..., 0] > DARKEST_SHADOW * light(cloth)[0]
    return bool((is_lit & (unlikeness(around, cloth) < UNLIKE_CLOTH)).mean() > LEAST_CLOTH)


def _among(spot: BallSpot, spots: list[BallSpot], table: Table) -> BallSpot:
    """Balls that overlap in the picture have no outlines of their own, and the nearer one hides the other."""

    def distance_mm(each: BallSpot) -> float:
        return math.dist(table.camera.locate(each.detection.pixel, BALL_RADIUS_MM), table.camera.position_mm[:2])

    for other in spots:
        overlap = 1 - math.dist(spot.pixel, other.pixel) / (spot.radius_px + other.radius_px)
        if other is not spot and other.detection.chance > LIKELY and overlap > HALF_HIDDEN:
            hidden = max(spot.detection.hidden, overlap * (distance_mm(other) < distance_mm(spot)))
            return replace(spot, detection=replace(spot.detection, hidden=hidden), size=None)
    return spot
