"""Playing a stroke again in the model of motion, fitted to how it really went. Pure."""

from dataclasses import dataclass, replace

import numpy as np

from calibration.arrays import Array
from referee.match.trajectories import trajectory
from referee.surfaces.carom.positions import DIAMETER_MM
from vision.balls.events import BALLS, CUSHION, Stroke
from vision.events import Contact, Trail
from vision.motion.rebound import AT_CUSHIONS, BALLS_IN, DRAWS, approaches, play
from vision.motion.state import BRAKING, CONSTANTS, SIZE, USUAL_CONSTANTS, Bed, vectors

FIRST_BALL, LAST_BALL = BALLS_IN.T
STEP_S = 0.08
MOST_CONTACTS = 8  # of one ball that are fitted. Later ones are of the usual kind
# A stroke is a row of numbers, in units of how much each is expected to differ from the first guess.
AIM, SPEED, FOLLOW, SWERVE, CLOTH = range(5)
ROOM = CLOTH + 1 + np.arange(4)  # beyond where each cushion was measured
LENGTH = int(ROOM[-1]) + 1 + len(BALLS) * MOST_CONTACTS * DRAWS
AIM_RAD, SPEED_SHARE, FOLLOW_SHARE, SWERVE_SHARE, CLOTH_SHARE, ROOM_MM = 0.01, 0.2, 0.15, 0.01, 0.5, 6.0
SIGHTING_MM = 8.0
REPRODUCED_MM = 30.0  # root mean square, for each ball
SETTLING_S = 0.3  # after a contact, shows where it sent the balls
NUDGE, DAMPINGS, TRIES = 0.01, np.logspace(-1, 4, 11), 4


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Of many strokes."""

    places_mm: Array  # step, stroke, ball; as x + iy
    contacts: list[list[Contact]]


@dataclass(frozen=True, eq=False)
class Simulation:
    stroke: Stroke
    starts_mm: Array  # by ball
    velocity_mm_s: complex  # as first guessed
    numbers: Array

    @classmethod
    def of(cls, stroke: Stroke) -> "Simulation | None":
        """None if the model cannot reproduce the stroke."""
        ways = [trajectory(stroke, ball) for ball in BALLS]
        own = ways[BALLS.index(stroke.cue_ball)]
        if not (all(ways) and stroke.start_seen and stroke.end_seen and stroke.half_mm[0] and len(own) > 2):
            return None
        first_s = min((each.time_s for each in stroke.contacts), default=stroke.end_s)
        time_s, place_mm = next((each for each in own if each[0] >= first_s), own[-1])
        velocity = (complex(*place_mm) - complex(*own[0][1])) / max(time_s - stroke.start_s, 0.005)
        found = cls(stroke, np.array([complex(*way[0][1]) for way in ways]), velocity, np.zeros(LENGTH))
        times_s = stroke.start_s + STEP_S * np.arange(found.steps_until(stroke.end_s) + 1)
        seen_mm = np.stack(
            [np.interp(times_s, [t for t, _ in way], [complex(*at) for _, at in way]) for way in ways], 1
        )
        # An early error sends everything after it astray, so the fit takes in one contact after another.
        for steps in sorted(
            {found.steps_until(each.time_s + SETTLING_S) for each in stroke.contacts} | {len(times_s) - 1}
        ):
            found = found._fitted(seen_mm[: steps + 1])
        again = found.played(found.numbers[None], len(times_s) - 1)
        errors_mm = np.sqrt(np.mean(np.abs(again.places_mm[:, 0] - seen_mm) ** 2, axis=0))
        is_alike = found._touches(again.contacts[0]) == found._touches(list(stroke.contacts))
        return found if is_alike and errors_mm.max() < REPRODUCED_MM else None

    def steps_until(self, time_s: float) -> int:
        return int(np.ceil((time_s - self.stroke.start_s) / STEP_S))

    def varied(self, turns_rad: Array, speed_shares: Array) -> Array:
        """The fitted stroke, aimed so much further left and played with so much of its speed."""
        strokes = np.tile(self.numbers, (len(turns_rad), 1))
        strokes[:, AIM] += turns_rad / AIM_RAD
        strokes[:, SPEED] += np.log(speed_shares) / SPEED_SHARE
        return strokes

    def played(self, strokes: Array, steps: int) -> Outcomes:
        states, bed = self._at_the_strike(strokes), Bed(np.array(self.stroke.half_mm), DIAMETER_MM / 2)
        draws = np.pad(
            strokes[:, ROOM[-1] + 1 :].reshape(len(strokes), len(BALLS), -1, DRAWS), [(0, 0), (0, 0), (0, 1), (0, 0)]
        )
        rows, counts = np.arange(len(strokes)), np.zeros((len(strokes), len(BALLS)), int)
        spans_s, in_hand = np.full(len(strokes), STEP_S), np.zeros(counts.shape, bool)
        places_mm, contacts = [vectors(states)[0].copy()], [list[Contact]() for _ in rows]
        for step in range(steps):
            soon_s = approaches(states, spans_s, bed)[1]
            ball = FIRST_BALL[soon_s.argmin(1)]
            rollout = play(
                states, spans_s, soon_s, in_hand, draws[rows, ball, np.minimum(counts[rows, ball], MOST_CONTACTS)], bed
            )
            for row, turn in zip(*np.nonzero(rollout.contacts >= 0), strict=True):
                kind, at_mm = rollout.contacts[row, turn], rollout.places_mm[row, turn, 0]
                counts[row, FIRST_BALL[kind]] += 1
                other = BALLS[LAST_BALL[kind]] if kind >= AT_CUSHIONS else CUSHION
                time_s = self.stroke.start_s + step * STEP_S + rollout.after_s[row, turn]
                contacts[row].append(Contact(time_s, 0.0, BALLS[FIRST_BALL[kind]], other, (at_mm.real, at_mm.imag)))
            places_mm.append(vectors(states)[0].copy())
        return Outcomes(np.array(places_mm), contacts)

    def as_stroke(self, outcomes: Outcomes, row: int) -> Stroke:
        times_s = tuple(self.stroke.start_s + STEP_S * np.arange(len(outcomes.places_mm)))
        ways = (tuple((at.real, at.imag) for at in way) for way in outcomes.places_mm[:, row].T.tolist())
        trails = tuple(Trail(ball, times_s, way) for ball, way in zip(BALLS, ways, strict=True))
        return replace(self.stroke, trails=trails, contacts=tuple(outcomes.contacts[row]))

    def _at_the_strike(self, strokes: Array) -> Array:
        states = np.zeros((len(strokes), SIZE))
        states[:, CONSTANTS] = USUAL_CONSTANTS
        states[:, CONSTANTS[:4]] += ROOM_MM * strokes[:, ROOM]
        states[:, BRAKING] *= np.exp(CLOTH_SHARE * strokes[:, CLOTH])
        place, velocity, slip, _ = vectors(states)
        own = BALLS.index(self.stroke.cue_ball)
        place[:] = self.starts_mm
        velocity[:, own] = self.velocity_mm_s * np.exp(SPEED_SHARE * strokes[:, SPEED] + 1j * AIM_RAD * strokes[:, AIM])
        slip[:, own] = velocity[:, own] * (
            FOLLOW_SHARE * (strokes[:, FOLLOW] - 1) + 1j * SWERVE_SHARE * strokes[:, SWERVE]
        )
        return states

    def _fitted(self, seen_mm: Array) -> "Simulation":
        """Levenberg-Marquardt, with all the nudged strokes played at once, and then all the dampings."""

        def residuals(strokes: Array) -> Array:
            errors = (self.played(strokes, len(seen_mm) - 1).places_mm - seen_mm[:, None]).swapaxes(0, 1) / SIGHTING_MM
            return np.hstack([errors.real.reshape(len(strokes), -1), errors.imag.reshape(len(strokes), -1), strokes])

        numbers = self.numbers
        for _ in range(TRIES):
            nudged = residuals(numbers + NUDGE * np.eye(LENGTH + 1, LENGTH, -1))
            slopes = (nudged[1:] - nudged[0]) / NUDGE
            curvature, pull = slopes @ slopes.T, slopes @ nudged[0]
            tried = numbers - np.array(
                [np.zeros(LENGTH), *(np.linalg.solve(curvature + each * np.eye(LENGTH), pull) for each in DAMPINGS)]
            )
            costs = np.square(residuals(tried)).sum(1)
            numbers = tried[costs.argmin()]
            if costs.min() > 0.9 * costs[0]:
                break
        return replace(self, numbers=numbers)

    def _touches(self, contacts: list[Contact]) -> list[str]:
        return list(filter(None, (contact.partner_of(self.stroke.cue_ball) for contact in contacts)))
