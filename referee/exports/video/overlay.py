"""What is drawn on each frame: the score at the top, the call at the bottom and the shot in between."""

import math
from bisect import bisect_right

import cv2

from calibration.arrays import Picture
from calibration.camera import Camera
from messages import Text, joined, translated
from referee.exports.video.lettering import WHITE, Colour, Pen, colour_of, panel
from referee.exports.video.trails import Trails
from referee.match.describe import flag, result, summary
from referee.match.match import Match
from referee.match.names import printable
from referee.match.sheet import Call, Tone

INTENT_LEAD_S = 1.0
READING_S = 1.5
TRAILS_STAY_S = 1.5  # soon after a shot, hands move the pieces
CALL_STAYS_S = 5.0
TONE_COLOURS: dict[Tone, Colour] = {Tone.GOOD: (70, 140, 25), Tone.PLAIN: (110, 100, 92), Tone.BAD: (40, 48, 200)}
CHECK_COLOUR: Colour = (110, 215, 255)
MARGIN, PAD, GAP, LINE = 10, 10, 3, 32  # in the pen's pixels
BESIDE_NAME = 90  # for a side's dot and score


class Overlay:
    def __init__(self, match: Match, size: tuple[int, int], end_s: float = math.inf, language: str = "en") -> None:
        self._match, self._language, self._pen = match, language, Pen(size)
        self._trails = Trails(match, self._pen)
        self._width, self._height = size
        self._starts_s = [call.shot.start_s for call in match.calls]
        # A clip often stops before the pieces do, and its call must still be read.
        self._called_s = [min(call.shot.end_s, end_s - READING_S) for call in match.calls]
        name_px = (self._width - 2 * self._pen.px(MARGIN)) // len(match.setup.sides) - self._pen.px(BESIDE_NAME)
        self._names = [self._pen.shortened(printable(side), name_px) for side in match.setup.sides]

    def draw(self, picture: Picture, camera: Camera | None, time_s: float) -> None:
        """The camera is None while the surface is out of view."""
        calls, begun = self._match.calls, bisect_right(self._starts_s, time_s)
        latest, coming = calls[begun - 1] if begun else None, calls[begun] if begun < len(calls) else None
        since_s = time_s - self._called_s[begun - 1] if latest else math.inf
        if latest and camera and time_s < latest.shot.end_s + TRAILS_STAY_S:
            self._trails.draw(picture, camera, latest, time_s)
        ended = begun - (since_s < 0)
        self._score(picture, calls[ended - 1] if ended else None)
        if latest and since_s < 0:
            self._caption(picture, _intent(latest))
        elif coming and coming.shot.start_s - time_s < INTENT_LEAD_S and since_s > READING_S:
            self._caption(picture, _intent(coming))
        elif latest and since_s < CALL_STAYS_S:
            self._call(picture, latest)
        elif not coming and self._match.sheet.winners:
            self._caption(picture, result(self._match.sheet))

    def _score(self, picture: Picture, call: Call | None) -> None:
        """As it stands after this call."""
        pen, scores = self._pen, call.scores if call else (0,) * len(self._names)
        left = top = pen.px(MARGIN)
        pad, middle = pen.px(PAD), top + pen.px(LINE / 2)
        for name, score, colour in zip(self._names, scores, self._match.sheet.side_colours(), strict=True):
            name_left = left + pen.px(2.8 * PAD)
            score_left = name_left + pen.width_px(name) + pad
            right = score_left + pen.width_px(str(score), bold=True) + pad
            panel(picture, left, top, right, top + pen.px(LINE))
            for ink, radius in ((WHITE, pen.px(6) + 1), (colour_of(colour), pen.px(6))):
                cv2.circle(picture, (left + pen.px(1.5 * PAD), middle), radius, ink, cv2.FILLED, cv2.LINE_AA)
            pen.write(picture, name, name_left, middle)
            pen.write(picture, str(score), score_left, middle, bold=True)
            left = right + pen.px(GAP)
        if call and (standing := self._worded(call.describe().standing)):
            left, top = pen.px(MARGIN), top + pen.px(LINE + GAP)
            panel(picture, left, top, left + pen.width_px(standing) + 2 * pad, top + pen.px(LINE))
            pen.write(picture, standing, left + pad, top + pen.px(LINE / 2))

    def _call(self, picture: Picture, call: Call) -> None:
        description = call.describe()
        self._caption(picture, summary(call), (self._worded(description.verdict), description.tone), flag(call))

    def _worded(self, text: Text | None) -> str:
        return printable(translated(text or "", self._language))

    def _caption(
        self, picture: Picture, text: Text, verdict: tuple[str, Tone] | None = None, review: Text | None = None
    ) -> None:
        pen = self._pen
        margin, pad, line_px = pen.px(MARGIN), pen.px(PAD), pen.px(LINE)
        left = margin + (pen.width_px(verdict[0], bold=True) + 2 * pad if verdict else 0)
        most_px = self._width - margin - left - 2 * pad
        parts = (text, WHITE), (review, CHECK_COLOUR)
        lines = [(line, ink) for part, ink in parts for line in pen.wrapped(self._worded(part), most_px)]
        bottom = self._height - margin
        top = bottom - line_px * len(lines)
        panel(picture, left, top, left + max(pen.width_px(line) for line, _ in lines) + 2 * pad, bottom)
        for row, (line, ink) in enumerate(lines):
            pen.write(picture, line, left + pad, top + row * line_px + line_px // 2, ink)
        if verdict:
            cv2.rectangle(picture, (margin, top), (left - 1, bottom - 1), TONE_COLOURS[verdict[1]], cv2.FILLED)
            pen.write(picture, verdict[0], margin + pad, (top + bottom) // 2, bold=True)


def _intent(call: Call) -> Text:
    return joined((call.player, call.describe().intent))
