"""Calls, warnings and results as sentences."""

from messages import Message, Text, joined
from referee.match.sheet import Call, Description, Sheet
from vision.events import Notice


def clock(time_s: float) -> str:
    minutes, seconds = divmod(int(max(time_s, 0)), 60)
    return f"{minutes}:{seconds:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def seconds(text: str) -> float:
    """From "83.5", "83,5", "1:23" or "0:01:23". Raises ValueError for anything else."""
    parts = [float(part) for part in text.replace(",", ".").split(":")]
    if len(parts) > 3 or not all(0 <= part < float("inf") for part in parts):
        raise ValueError(f"{text} is not a time")
    return sum(part * 60.0**place for place, part in enumerate(reversed(parts)))


def sentence(text: Text) -> Text:
    """With a capital and a full stop, unless it is whole sentences already."""
    return text if str(text).endswith(".") else Message("text.sentence", text=text)


def headline(description: Description) -> Text:
    return (
        Message("text.labelled", label=description.intent, text=description.verdict)
        if description.intent
        else description.verdict
    )


def touched(description: Description, between: str = ", ") -> Text | None:
    if description.touches is None:
        return None
    return joined(description.touches, between) if description.touches else Message("call.nothing_hit")


def remarks(call: Call, description: Description) -> tuple[Text, ...]:
    return (*description.remarks, *[Message("call.overruled")] * call.is_overruled)


def name_of(call: Call, place: int) -> Message:
    """Its place among the calls is from 1."""
    return Message(f"unit.{call.unit}", number=call.own_number or place)


def summary(call: Call) -> Text:
    """Without its time or its flag: "Ann, Direct: red, white. Point."."""
    description = call.describe()
    who = joined((call.player, description.intent))
    ruling = (
        Message("text.labelled", label=description.verdict, text=description.why)
        if description.why
        else description.verdict
    )
    if call.unit == "round":
        return sentence(ruling)
    shot = touched(description) or Message("call.added")
    opening = joined((Message("text.labelled", label=who, text=shot), "."), "")
    return joined((opening, *map(sentence, (ruling, *remarks(call, description)))), " ")


def flag(call: Call) -> Text | None:
    return call.doubt and Message("call.please_check", doubt=call.doubt)


def call_line(call: Call) -> Text:
    return joined((clock(call.shot.start_s), summary(call), flag(call)), " ")


def warning(notice: Notice) -> Text:
    text = notice.text if str(notice.text).endswith(".") else joined((notice.text, "."), "")
    if notice.time_s is None:
        return Message("warning.plain", text=text)
    return Message("warning.timed", time=clock(notice.time_s), text=text)


def result(sheet: Sheet) -> Text:
    winners = joined((sheet.setup.sides[side] for side in sheet.winners), Message("text.and"))
    scores = joined(f"{side} {score}" for side, score in zip(sheet.setup.sides, sheet.scores, strict=True))
    if sheet.given_up_by is not None:
        scores = joined((scores, Message("result.gave_up", side=sheet.setup.sides[sheet.given_up_by])), "; ")
    return Message(
        "result.alone" if sheet.winners and sheet.setup.is_alone else f"result.{sheet.status}",
        winners=winners,
        scores=scores,
    )
