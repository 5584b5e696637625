"""Text and panels at a size that suits the picture."""

import math
from contextlib import suppress
from functools import cache, lru_cache
from typing import TypeAlias

import cv2
import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from calibration.arrays import Array, Picture

Colour: TypeAlias = tuple[int, int, int]  # blue, green, red
BLACK: Colour = (20, 18, 16)
WHITE: Colour = (255, 255, 255)
# Pillow looks for these among the system's fonts: Windows', macOS' and Linux', for Latin and then for other scripts.
FONT_FILES = (
    *("segoeui.ttf", "Arial.ttf", "DejaVuSans.ttf", "NotoSans-Regular.ttf", "LiberationSans-Regular.ttf"),
    *("malgun.ttf", "msyh.ttc", "Nirmala.ttf", "LeelawUI.ttf", "Arial Unicode.ttf", "NotoSansCJK-Regular.ttc"),
)
NO_LETTER = "\U0010ffff"  # which a font draws as it does any letter that it lacks
DESIGN_SIDE_PX = 960  # sizes are given for a picture with the area of a square like this, such as 1280 × 720
SMALLEST_SCALE = 0.6
TEXT_SIZE, TAG_SIZE = 20, 15
PANEL_DARKNESS = 0.75


def colour_of(code: str) -> Colour:
    red, green, blue = ImageColor.getrgb(code)[:3]
    return blue, green, red


class Pen:
    def __init__(self, size: tuple[int, int]) -> None:
        self._scale: float = max((size[0] * size[1]) ** 0.5 / DESIGN_SIDE_PX, SMALLEST_SCALE)

    def px(self, length: float) -> int:
        return max(round(length * self._scale), 1)

    def width_px(self, text: str, size: float = TEXT_SIZE, *, bold: bool = False) -> int:
        return int(_ink(text, self.px(size), bold).shape[1])

    def write(
        self, picture: Picture, text: str, left: int, middle: int, colour: Colour = WHITE, *, bold: bool = False
    ) -> None:
        _stamp(picture, _ink(text, self.px(TEXT_SIZE), bold), left, middle, colour)

    def tag(self, picture: Picture, text: str, middle: int, bottom: int) -> None:
        """A small label on a panel of its own."""
        half, pad, height = self.width_px(text, TAG_SIZE) // 2, self.px(3), self.px(TAG_SIZE * 1.2)
        panel(picture, middle - half - pad, bottom - height, middle + half + pad, bottom)
        _stamp(picture, _ink(text, self.px(TAG_SIZE), False), middle - half, bottom - height // 2, WHITE)

    def shortened(self, text: str, most_px: int) -> str:
        endings = (text if kept == len(text) else f"{text[:kept]}..." for kept in range(len(text), 0, -1))
        return next((each for each in endings if self.width_px(each) <= most_px), "")

    def wrapped(self, text: str, most_px: int) -> list[str]:
        lines: list[str] = []
        for word in text.split():
            if lines and self.width_px(f"{lines[-1]} {word}") <= most_px:
                lines[-1] += f" {word}"
            else:
                lines.append(self.shortened(word, most_px))
        return lines


@cache
def _font(name: str, size_px: int) -> ImageFont.FreeTypeFont | None:
    with suppress(OSError):
        return ImageFont.truetype(name, size_px)
    return None


def font_for(text: str, size_px: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """The first that has all its letters, or else the most. Pillow's own has only Latin ones."""
    lacking = {}
    for font in filter(None, (_font(name, size_px) for name in FONT_FILES)):
        no_letter = bytes(font.getmask(NO_LETTER))
        lacking[font] = sum(not each.isascii() and bytes(font.getmask(each)) == no_letter for each in set(text))
        if not lacking[font]:
            return font
    return min(lacking, key=lacking.__getitem__) if lacking else ImageFont.load_default(size_px)


@lru_cache(256)  # every frame has the same few texts
def _ink(text: str, size_px: int, bold: bool) -> Array:
    """How much of each pixel the letters cover, from 0 to 1. The middle row is that of the line."""
    font, stroke = font_for(text, size_px), bold * size_px / 40
    mask = Image.new("L", (math.ceil(font.getlength(text) + 2 * stroke), 2 * size_px))
    ImageDraw.Draw(mask).text((stroke, size_px), text, 255, font, anchor="lm", stroke_width=stroke)
    return np.asarray(mask, np.float32)[..., None] / 255


def _stamp(picture: Picture, ink: Array, left: int, middle: int, colour: Colour) -> None:
    top = middle - len(ink) // 2
    box = picture[max(top, 0) : max(top + len(ink), 0), max(left, 0) : max(left + ink.shape[1], 0)]
    ink = ink[max(-top, 0) :, max(-left, 0) :][: box.shape[0], : box.shape[1]]
    box[:] = box + ink * (np.array(colour, np.float32) - box)


def panel(picture: Picture, left: int, top: int, right: int, bottom: int) -> None:
    """Darkens a box, so that the play still shows through it."""
    box = picture[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)]
    if box.size:
        box[:] = cv2.convertScaleAbs(box, alpha=1 - PANEL_DARKNESS)
