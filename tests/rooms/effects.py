"""What rooms and recorders do to drawn frames."""

from dataclasses import replace

import cv2
import numpy as np

from vision.video.frames import Frame


def each_plane(frame, change):
    return Frame(frame.time_s, change(frame.luma, 16), change(frame.blueness, 128), change(frame.redness, 128))


def filmed(frames):
    """With a lens's blur and a sensor's noise."""
    grains = np.random.default_rng(0).normal(0, 1.5, (7, *frames[0].luma.shape)).round().astype(np.int16)
    return [
        replace(frame, luma=cv2.add(cv2.GaussianBlur(frame.luma, (0, 0), 0.7), grains[n % 7], dtype=cv2.CV_8U))
        for n, frame in enumerate(frames)
    ]


def banded(frames, depth=0.15, axis=0):
    def lit(frame):
        def change(plane, black):
            wave = np.sin(2 * np.pi * (np.linspace(0, 3, plane.shape[axis]) + 1.3 * frame.time_s))
            gains = np.expand_dims(1 - depth + depth * wave, 1 - axis).astype(np.float32)
            return cv2.convertScaleAbs((plane - np.float32(black)) * gains, beta=black)

        return each_plane(frame, change)

    return list(map(lit, frames))


def shadowed(frames, from_share=0.6, pace=-0.15):
    """Somebody stands in the light, and moves so much of the picture's width in a second."""

    def lit(frame):
        def change(plane, black):
            beyond = np.linspace(0, 1, plane.shape[1]) - from_share - pace * frame.time_s
            gains = (1 - 0.42 / (1 + np.exp(beyond * 30))).astype(np.float32)
            return cv2.convertScaleAbs((plane - np.float32(black)) * gains, beta=black)

        return each_plane(frame, change)

    return list(map(lit, frames))


def walked_past(frames, from_s, for_s, shirt=(225, 128, 128), width=0.25):
    """Somebody crosses the picture from left to right. `shirt` has luma, blueness and redness."""

    def blocked(frame):
        right, levels = (frame.time_s - from_s) / for_s * (1 + width), iter(shirt)

        def change(plane, _):
            down, across = np.ogrid[0 : 1 : plane.shape[0] * 1j, 0 : 1 : plane.shape[1] * 1j]
            is_hidden = np.hypot((across - right) / width * 2 + 1, (1 - down) ** 3) < 1
            return np.where(is_hidden, np.uint8(next(levels)), plane)

        return each_plane(frame, change)

    return list(map(blocked, frames))


def wobbling(frames, pixels=3.0):
    corners = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], np.float32)
    paces = np.array([4, 5, 4, 3, 3.3, 6, 4.4, 5])

    def warped(frame):
        shifts = pixels * np.sin(30 * frame.time_s / paces + np.arange(8)).reshape(4, 2) / frame.size

        def change(plane, _):
            size = plane.shape[::-1]
            warp = cv2.getPerspectiveTransform(*(np.float32(each * size) for each in (corners, corners + shifts)))
            return cv2.warpPerspective(plane, warp, size, borderMode=cv2.BORDER_REPLICATE)

        return each_plane(frame, change)

    return list(map(warped, frames))


def with_a_clock(frames, pixel):
    def stamped(frame):
        luma = frame.luma.copy()
        cv2.putText(luma, f"20:15:{frame.time_s:05.2f}", pixel, cv2.FONT_HERSHEY_SIMPLEX, 0.6, 235, 2)
        return replace(frame, luma=luma)

    return list(map(stamped, frames))


def slowed(frames, times):
    return [replace(frame, time_s=times * frame.time_s) for frame in frames]


def blinded(frames, how, from_s, to_s):
    first = next(frame for frame in frames if frame.time_s >= from_s)
    spoil = {
        "dark": lambda frame: each_plane(
            frame, lambda plane, black: cv2.convertScaleAbs(plane, None, 0.04, 0.96 * black)
        ),
        "grey": lambda frame: each_plane(
            frame, lambda plane, black: plane if black == 16 else np.full_like(plane, 128)
        ),
        "frozen": lambda frame: replace(first, time_s=frame.time_s),
        "missing": lambda frame: None,
    }[how]
    return list(filter(None, (spoil(frame) if from_s <= frame.time_s < to_s else frame for frame in frames)))


def starting_badly(frames, how, for_s=2.0):
    """As a camera does that has just been opened."""

    def spoilt(frame):
        left = 1 - frame.time_s / for_s
        picture = {
            "glare": lambda picture: cv2.convertScaleAbs(picture, None, 1 + 1.5 * left, 60 * left),
            "blur": lambda picture: cv2.GaussianBlur(picture, (0, 0), 5),
            "cast": lambda picture: cv2.multiply(picture, (0.5, 1.0, 1.3, 0)),
        }[how](frame.picture())
        return Frame.from_picture(picture, frame.time_s)

    return [spoilt(frame) if frame.time_s < for_s else frame for frame in frames]
