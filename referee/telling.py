"""A match in plain words."""

from typing import TYPE_CHECKING

from referee.rules.sheet import Call, Sheet, Status
from vision.events import Notice

if TYPE_CHECKING:
    from referee.match import Match


def clock(time_s: float) -> str:
    minutes, seconds = divmod(int(max(time_s, 0)), 60)
    return f"{minutes}:{seconds:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def seconds(text: str) -> float:
    """From "83.5", "83,5", "1:23" or "0:01:23". Raises ValueError for anything else."""
    parts = [float(part) for part in text.replace(",", ".").split(":")]
    if len(parts) > 3 or not all(0 <= part < float("inf") for part in parts):
        raise ValueError(f"{text} is not a time")
    return sum(part * 60.0**place for place, part in enumerate(reversed(parts)))


def printable(text: str) -> str:
    """Names are users' text: control characters would steer a terminal, and OpenCV cannot take stray bytes."""
    return "".join(each if each.isprintable() else " " for each in text)


def call_line(match: "Match", call: Call) -> str:
    flag = f" Please check: {call.review.rstrip('.')}." if call.review else ""
    return f"{clock(call.shot.start_s)} {match.game.tell(call)}{flag}"


def warning_line(notice: Notice) -> str:
    when = "" if notice.time_s is None else f" at {clock(notice.time_s)}"
    return f"Warning{when}: {notice.text.rstrip('.')}."


def result_line(sheet: Sheet) -> str:
    winners = " and ".join(sheet.setup.sides[side] for side in sheet.winners)
    outcome = {Status.PLAYING: "Unfinished", Status.WON: f"Won by {winners}", Status.DRAWN: f"Drawn by {winners}"}
    scores = ", ".join(f"{side} {score}" for side, score in zip(sheet.setup.sides, sheet.scores, strict=True))
    return f"{outcome[sheet.status]}: {scores}."
