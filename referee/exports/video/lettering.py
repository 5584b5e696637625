"""Text and panels at a size that suits the picture."""

from typing import TypeAlias

import cv2
from PIL import ImageColor

from calibration.arrays import Picture

Colour: TypeAlias = tuple[int, int, int]  # blue, green, red
BLACK: Colour = (20, 18, 16)
WHITE: Colour = (255, 255, 255)
FONT = cv2.FONT_HERSHEY_SIMPLEX
DESIGN_SIDE_PX = 960  # sizes are given for a picture with the area of a square like this, such as 1280 × 720
SMALLEST_SCALE = 0.6
TEXT_SCALE = 0.7
TAG_SCALE = 0.5
LETTER_PX = 22  # the height of a capital at OpenCV's scale 1
PANEL_DARKNESS = 0.75


def colour_of(code: str) -> Colour:
    red, green, blue = ImageColor.getrgb(code)[:3]
    return blue, green, red


class Pen:
    def __init__(self, size: tuple[int, int]) -> None:
        self._scale: float = max((size[0] * size[1]) ** 0.5 / DESIGN_SIDE_PX, SMALLEST_SCALE)

    def px(self, length: float) -> int:
        return max(round(length * self._scale), 1)

    def width_px(self, text: str, scale: float = TEXT_SCALE, *, bold: bool = False) -> int:
        return cv2.getTextSize(text, FONT, scale * self._scale, 1 + bold)[0][0]

    def write(
        self, picture: Picture, text: str, left: int, middle: int, colour: Colour = WHITE, *, bold: bool = False
    ) -> None:
        base = middle + self.px(LETTER_PX * TEXT_SCALE / 2)
        cv2.putText(picture, text, (left, base), FONT, TEXT_SCALE * self._scale, colour, 1 + bold, cv2.LINE_AA)

    def tag(self, picture: Picture, text: str, middle: int, bottom: int) -> None:
        """A small label on a panel of its own."""
        half, pad = self.width_px(text, TAG_SCALE) // 2, self.px(3)
        panel(
            picture, middle - half - pad, bottom - self.px(LETTER_PX * TAG_SCALE) - 2 * pad, middle + half + pad, bottom
        )
        cv2.putText(picture, text, (middle - half, bottom - pad), FONT, TAG_SCALE * self._scale, WHITE, 1, cv2.LINE_AA)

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


def panel(picture: Picture, left: int, top: int, right: int, bottom: int) -> None:
    """Darkens a box, so that the play still shows through it."""
    box = picture[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)]
    if box.size:
        box[:] = cv2.convertScaleAbs(box, alpha=1 - PANEL_DARKNESS)
