"""Simulated flicks as a camera would report them. Unlike in the model there is drag, and discs brake unequally."""

from dataclasses import dataclass

import numpy as np

from vision.motion.evidence import Evidence, Piece
from vision.motion.slides import Observation, Smear

LINE_MM, EDGE_MM, TOUCHING_MM, PEG_REACH_MM = 304.8, 330.2, 31.8, 20.7
PEGS_MM = (101.6 * np.exp(1j * np.pi * (np.arange(8) + 0.5) / 4)).tolist()
TICK_S, START_S = 1 / 600, 1.0
NOWHERE = np.empty(0, complex)


@dataclass
class Truth:
    colour: int
    origin_mm: complex
    hitters: dict  # of each disc that was struck
    ends_mm: dict  # of those that moved and stayed on the surface


def board(rng):
    pieces = []
    for n in range(rng.integers(7)):
        place_mm = complex(rng.uniform(30, 270) * np.exp(2j * np.pi * rng.random()))
        if all(abs(place_mm - other) > 36 for other in (*PEGS_MM, *(each.place_mm for each in pieces))):
            pieces.append(Piece(f"disc{n}", int(rng.integers(2)), place_mm))
    return pieces


def flick(seed, missed=0.2, frames_a_second=30):
    """(Evidence, Truth). `missed` is the share of the smears that the camera loses."""
    rng = np.random.default_rng(seed)
    pieces, colour, origin_mm = board(rng), int(rng.integers(2)), complex(LINE_MM * np.exp(2j * np.pi * rng.random()))
    ahead = [each.place_mm for each in pieces if abs(each.place_mm) < 200]
    aim = (rng.choice(ahead) if ahead else 0) + complex(*rng.normal(0, 12, 2)) - origin_mm
    places = {each.name: each.place_mm for each in pieces} | {"shot": origin_mm}
    colours = {each.name: each.colour for each in pieces} | {"shot": colour}
    velocities = {"shot": rng.uniform(800, 2500) * aim / abs(aim)}
    braking = {name: rng.uniform(500, 1100) for name in places}
    hitters, stirred_s, seen, suits, moved = {}, {}, [], {}, {"shot"}
    hand_mm = np.array([origin_mm * 1.08])
    for tick in range(1, 2400):
        _advance(places, velocities, braking, hitters)
        if tick % round(1 / TICK_S / frames_a_second):
            continue
        time_s = START_S + tick * TICK_S
        for each in pieces:
            if abs(places.get(each.name, np.inf) - each.place_mm) > 6:
                stirred_s.setdefault(each.name, time_s)
                moved.add(each.name)
        smears = []
        for name in sorted(moved & places.keys()):
            if rng.random() > missed:
                smears.append(Smear(places[name] + complex(*rng.normal(0, 2.5, 2)), np.zeros(3)))
                suits[smears[-1]] = (0.1, 1.0) if colours[name] else (1.0, 0.1)
        seen.append(Observation(time_s, smears, hand_mm if time_s < START_S + 0.5 else NOWHERE))
        if not velocities and time_s > START_S + 0.3:
            break
    gone = [each._replace(stirred_s=stirred_s[each.name]) for each in pieces if each.name in moved]
    ends_mm = {name: places[name] for name in sorted(moved & places.keys())}
    new = [Piece(str(n), colours[name], place_mm) for n, (name, place_mm) in enumerate(ends_mm.items())]
    truth = Truth(colour, origin_mm, {name: hitters[name] for name in moved - {"shot"}}, ends_mm)
    return evidence(seen, suits, hand_mm, gone, new), truth


def evidence(seen, suits, hands_mm, gone=(), new=(), sunk_odds=(0.1, 0.1)):
    return Evidence(
        seen, suits, dict.fromkeys(suits, 1.0), hands_mm, gone, new, sunk_odds, LINE_MM, EDGE_MM, TOUCHING_MM
    )


def _advance(places, velocities, braking, hitters):
    for name in list(velocities):
        speed = abs(velocities[name])
        velocities[name] *= max(speed - (braking[name] + 0.3 * speed) * TICK_S, 0) / speed
        places[name] += velocities[name] * TICK_S
        for other, other_mm in (*places.items(), *(("", peg_mm) for peg_mm in PEGS_MM)):
            apart = other_mm - places[name]
            if other == name or abs(apart) > (TOUCHING_MM if other else PEG_REACH_MM):
                continue
            normal = apart / abs(apart)
            if (closing := ((velocities[name] - velocities.get(other, 0)) / normal).real) > 0:
                velocities[name] -= closing * normal * (0.92 if other else 1.6)
                if other:
                    velocities[other] = velocities.get(other, 0) + 0.92 * closing * normal
                    hitters.setdefault(other, name)
    for name in list(velocities):
        if abs(places[name]) > EDGE_MM:
            del places[name], velocities[name]
        elif not velocities[name]:
            del velocities[name]
