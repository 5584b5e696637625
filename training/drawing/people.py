"""Hands, arms and players, as limbs."""

import cv2
import numpy as np

from calibration.arrays import Array
from training.drawing.canvas import CUE, PERSON, Canvas
from training.drawing.chance import Chance
from training.drawing.solids import Limb


def draw_limbs(chance: Chance, canvas: Canvas, limbs: list[Limb]) -> None:
    """Real fingers run into each other, and hands move."""
    for limb in limbs:
        limb.draw(chance, canvas)
    people = np.isin(canvas.owners, (PERSON, CUE)).view(np.uint8)
    left, top, width, height = cv2.boundingRect(people)
    if width and chance.odds(0.6):
        window, smear = np.s_[top : top + height, left : left + width], (chance.count(2, 12), chance.count(2, 7))
        canvas.blend(
            window, cv2.blur(canvas.colours[window], smear), cv2.blur(people[window] * np.float32(1), smear), None
        )


def skin(chance: Chance) -> Array:
    return chance.colour(
        chance.pick([(-8, 30), (-8, 30), (-45, 10)]), (0.12, 0.6), (0.3, 1) if chance.odds(0.3) else (0.6, 1)
    )


def cloth(chance: Chance) -> Array:
    return chance.pick([chance.black(), chance.black(), chance.white(), chance.colour(), chance.colour()])


def hand_and_arm(chance: Chance, tip_mm: Array, back: Array, colour: Array, lift_mm: float = 0.0) -> list[Limb]:
    """The first fingertip is at this place, and the arm runs off along `back`. The lowest limb comes first."""
    aside = np.array([-back[1], back[0]]) * chance.pick([-1, 1])
    size, arch_mm, spread = chance(0.8, 1.25), chance(15, 65), chance.log(0.85, 1.9)

    def at(back_mm: float, aside_mm: float, height_mm: float) -> Array:
        return np.append(tip_mm + size * (back_mm * back + aside_mm * aside), size * height_mm + lift_mm)

    limbs = [
        Limb(
            at(chance(10, 50), chance(-55, -5), 10),
            at(115, -15, 0.7 * arch_mm),
            (9 * size, 15 * size),
            colour,
            dimming=chance(0, 0.5),
        )
    ]
    dimming = chance.pick([0, chance(0, 0.6)])  # fingers curl away from the light
    wrist = at(145, 25, arch_mm + 12)
    for finger in range(4):
        curl_mm = chance(0, 50) if finger else 0
        tip = at(curl_mm, finger * 19 * spread, 8 + chance(0, 25) * chance.odds(0.4 * bool(finger)))
        joint = at(30 + curl_mm / 3, finger * 9.5 * (1 + spread), arch_mm + chance(-8, 8))
        knuckle = at(72, finger * 19, arch_mm + 8)
        tone = colour * chance(0.85, 1.06)
        limbs += [
            Limb(tip, joint, (8 * size, 10.5 * size), tone, dimming=dimming),
            Limb(joint, knuckle, (10.5 * size, 12 * size), tone),
            Limb(knuckle, wrist, (13 * size, 26 * size), colour),
        ]
    elbow = at(420, chance(-120, 170), arch_mm + chance(20, 160))
    cuff = wrist + (elbow - wrist) * chance(0.05, 1)
    limbs.append(Limb(wrist, elbow, (27 * size, 42 * size), colour if chance.odds(0.8) else skin(chance)))
    return [*limbs, Limb(cuff, elbow, (chance(30, 45), 52), cloth(chance), chance.log(0.03, 0.5))]


def bystander(chance: Chance, place_mm: Array) -> list[Limb]:
    """A trunk and a head, which may lean in over the middle."""
    shoulders = np.append(place_mm * chance(0.5, 1), chance(250, 550))
    head = shoulders + np.append(-0.15 * place_mm, 200)
    return [
        Limb(np.append(place_mm, -100), shoulders, (160, chance(140, 200)), cloth(chance), chance.log(0.03, 0.5)),
        Limb(head, head + 10, (88, 88), chance.pick([skin(chance), chance.black(), chance.timber()]), 0.1),
    ]


def player(chance: Chance, aim_mm: Array, back: Array) -> list[Limb]:
    """Bent over a cue whose tip is at this place."""
    colour, bridge_mm = skin(chance), aim_mm + back * chance(70, 250)

    def along(distance_mm: float) -> Array:
        return np.append(aim_mm + back * distance_mm, 32 + 0.08 * distance_mm)

    glove = colour if chance.odds(0.55) else chance.pick([chance.black(), chance.colour()])
    limbs = hand_and_arm(chance, bridge_mm, back, glove, 10)
    sleeve = limbs[-1]
    shaft = chance.black() if chance.odds(0.2) else chance.colour((25, 55), (0.1, 0.5), (0.75, 1))
    limbs += [
        Limb(along(start), along(start + 300), (6 + start / 150, 8 + start / 150), shaft, owner=CUE)
        for start in (0, 300, 600)
    ]
    limbs.append(Limb(along(0), along(15), (6, 6), chance.white(), owner=CUE))
    for _ in range(chance.count(0, 4)):  # badges and watches, of about a ball's size
        badge_mm = sleeve.start_mm + (sleeve.end_mm - sleeve.start_mm) * chance(0, 1) + (0, 0, 20)
        print_colour = chance.pick([chance.white(), chance.white(), chance.colour((-10, 60), (0.6, 1), (0.6, 1))])
        limbs.append(
            Limb(badge_mm, badge_mm + chance.scatter(14, 3), (chance(8, 26),) * 2, print_colour, chance(0, 0.5))
        )
    if chance.odds(0.6):
        head = np.append(bridge_mm + back * chance(350, 550) + chance.scatter(60), chance(200, 350))
        shoulders, hips = head + np.append(back * 220, -20), head + np.append(back * 600, 0)
        limbs.append(Limb(shoulders, hips, (chance(150, 210), 170), cloth(chance), chance.log(0.03, 0.5)))
        limbs.append(Limb(head, head + 10, (88, 88), chance.pick([colour, chance.black(), chance.timber()]), 0.1))
    return limbs
