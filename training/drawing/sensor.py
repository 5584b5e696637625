"""What broadcasters, lenses, sensors and encoders do to a scene."""

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from training.drawing.canvas import GRAPHIC, Canvas
from training.drawing.chance import Chance
from training.drawing.textures import lettering


def add_graphics(chance: Chance, canvas: Canvas) -> None:
    """Score boxes, banners and a burnt-in clock."""
    size = np.array(canvas.camera.lens.size)
    for _ in range(chance.pick([0, 0, 1, 1, 3])):
        corner = size * (chance(-0.1, 0.9), chance.pick([chance(0, 0.15), chance(0.7, 0.95)]))
        box = canvas.window(np.array([corner, corner + size * (chance(0.1, 0.7), chance(0.03, 0.15))]))
        if box is None:
            continue
        shape, opacity = canvas.owners[box].shape, chance.pick([0, chance(0.4, 0.85), 1])
        colour = chance.pick([chance.black(), chance.black(), chance.white(), chance.colour()])
        canvas.blend(box, colour, np.full(shape, opacity, np.float32), GRAPHIC if opacity == 1 else None)
        text = "".join(chance.pick("0123456789:oOCGQ") for _ in range(chance.count(4, 14))) * chance.odds(0.5)
        words = np.pad(lettering(chance, text), (chance.count(0, 20), chance.count(0, 20)))
        # Repeated, so that the letters keep their shape.
        repeats = round(shape[1] / shape[0] * len(words) / words.shape[1] * chance(0.7, 1.3))
        words = cv2.resize(np.tile(words, (1, max(repeats, 1))), shape[::-1])
        canvas.blend(box, chance.pick([chance.white(), chance.colour()]), words / np.float32(255), None)


def colour_response(chance: Chance) -> Array:
    """A camera's exposure, white balance, saturation and haze, as a matrix for `cv2.transform`."""
    exposure = chance.log(0.2, 0.8) if chance.odds(0.2) else chance(0.8, 1.3)
    grey = chance(-0.25, 0.35)
    mixing = np.diag(np.exp(chance.scatter(0.06, 3))) @ ((1 - grey) * np.eye(3) + grey / 3) * exposure
    haze = chance(-0.04, 0.12) * exposure
    return np.column_stack([mixing * (1 - haze), np.full(3, haze)])


def misjudged(chance: Chance, response: Array) -> Array:
    """That response under a bulb or in the shade, burnt out, or with a phone's lurid colours."""
    cast = np.exp(chance.pick([0, 0, 0, chance(-0.25, 0.6)]) * np.array([-1, -0.25, 0.2]))
    grey, gain = chance.pick([0, 0, 0, chance(-0.7, 0.5)]), chance.pick([1, 1, 1, chance(1, 1.4)])
    crushed = chance.pick([0, 0, 0, chance(0, 0.15)])
    changed = gain / (1 - crushed) * np.diag(cast) @ ((1 - grey) * np.eye(3) + grey / 3) @ response
    changed[:, 3] -= crushed
    return np.asarray(changed)


def uneven_light(chance: Chance, shape: tuple[int, ...]) -> Array:
    """The share of the light at each pixel, with a lamp's pool, or a patch of sun and its sharp edge."""
    field = chance.noise(shape, chance(0.25, 0.8) * shape[1]) + chance(-0.5, 0.5)
    depth = chance.pick([0, 0, chance(0.2, 0.6)])
    return np.asarray(1 + depth * (0.75 * np.tanh(field * chance.log(0.5, 60)) - 0.25))


def add_flare(chance: Chance, canvas: Canvas) -> None:
    """A smeared lens veils all that lies towards a window."""
    width, height = canvas.camera.lens.size
    veil = chance(0.1, 0.5) * chance.noise((height, width), chance(0.2, 0.6) * width).clip(0, 1)
    canvas.blend(np.s_[:, :], chance.white(), veil, None)


def exposed(colours: Array, response: Array) -> Picture:
    return np.asarray(cv2.convertScaleAbs(np.maximum(cv2.transform(colours, response), 0), alpha=255))


def photographed(chance: Chance, canvas: Canvas, scale: float, response: Array) -> Picture:
    """At this share of the canvas's size."""
    width, height = (2 * round(side * scale / 2) for side in canvas.camera.lens.size)
    picture = cv2.resize(canvas.colours, (width, height), interpolation=cv2.INTER_AREA)
    picture = cv2.GaussianBlur(picture, (0, 0), chance.log(0.3, 1.3), sigmaY=chance.log(0.3, 1.3))
    if chance.odds(0.12):  # the camera shook
        streak = np.zeros((9, 9), np.uint8)
        tip = np.rint(chance.way() * chance(1, 4)).astype(int)
        cv2.line(streak, (4 - tip).tolist(), (4 + tip).tolist(), (1,))
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    shot = exposed(picture, response)
    if chance.odds(0.3):  # video keeps colour far more coarsely than brightness
        planes = cv2.cvtColor(shot, cv2.COLOR_BGR2YCrCb)
        planes[..., 1:] = cv2.GaussianBlur(planes, (0, 0), chance(0.7, 2))[..., 1:]
        shot = cv2.cvtColor(planes, cv2.COLOR_YCrCb2BGR)
    if chance.odds(0.5):  # sharpening leaves a halo along every edge
        amount = chance(0.2, 1.3)
        shot = cv2.addWeighted(shot, 1 + amount, cv2.GaussianBlur(shot, (0, 0), chance(0.8, 2)), -amount, 0)
    noise = chance.log(0.4, 10) * chance.noise((height, width), chance(1.2, 2.5))
    shifts = chance.pick([(0, 0, 0), (0, 3, 0), (0, 5, 11)])  # grey grain, or coloured
    shot = cv2.add(shot, cv2.merge([np.roll(noise, each) for each in shifts]), dtype=cv2.CV_8U)
    if chance.odds(0.15):
        return shot
    quality = round(chance(20, 60) if chance.odds(0.35) else chance(60, 95))
    return np.asarray(
        cv2.imdecode(cv2.imencode(".jpg", shot, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_COLOR)
    )
