"""What a disc is worth where it lies, and what it is called. Pure."""

from dataclasses import dataclass

from messages import Message
from referee.match.sheet import Call, Json
from vision.discs.events import Disc, Flick

TWENTY = 20
ZONE_VALUES = (15, 10, 5)  # inside each line, from the middle outwards
DOUBT_SIGMAS = 2.5
SHADES = ("dark", "light")
HEX_COLOURS = {
    "black": "#26262b",
    "white": "#fbfbf8",
    "natural": "#f6e3bd",
    "brown": "#7a4a25",
    "red": "#d62f2f",
    "pink": "#f08cb8",
    "orange": "#ee7d1a",
    "yellow": "#f2cb1d",
    "green": "#259a4c",
    "blue": "#2569d6",
    "purple": "#8447c4",
    "dark": "#26262b",  # two sides of one hue are named "dark …" and "light …"
    "light": "#fbfbf8",
}


@dataclass(frozen=True)
class ScoredDisc:
    """A disc on the board."""

    disc: Disc
    side: int
    value: int


@dataclass(frozen=True, kw_only=True)
class FlickCall(Call):
    """What the board's diagram shows of a call."""

    shot: Flick
    twenties: tuple[int, int]  # by side, that this shot made and that count
    discs: tuple[ScoredDisc, ...]  # that stay in play
    to_lift: tuple[ScoredDisc, ...]  # twenties, and discs that are out but not in the ditch

    def side_of_colour(self, colour: int) -> int | None:
        return None if self.shot.colour is None else self.side ^ (colour != self.shot.colour)


def colour_name(name: str) -> Message:
    first, _, hue = name.partition(" ")
    return Message(f"name.{first}", colour=colour_name(hue)) if hue else Message(f"name.{first}")


def is_colour(name: str) -> bool:
    shade, _, hue = name.rpartition(" ")
    return shade in ("", *SHADES) and hue in HEX_COLOURS.keys() - SHADES


def hex_colour(name: str) -> str:
    return HEX_COLOURS[name.partition(" ")[0]]


def place_fields(disc: Disc) -> Json:
    margin_mm = min(disc.inside_mm, key=abs)
    return {
        "pixel": list(disc.pixel),
        "place_mm": list(disc.place_mm),
        "margin_mm": margin_mm,
        "sigma_mm": disc.sigma_mm,
    }


def value(disc: Disc, give_mm: float = 0.0) -> int:
    """Touching a line gives the lower value, and 0 is out. `give_mm` moves the disc inwards, to ask what if."""
    if disc.in_hole:
        return TWENTY
    zones = zip(ZONE_VALUES, disc.inside_mm, strict=True)
    return next((worth for worth, inside_mm in zones if inside_mm + give_mm > 0), 0)


def reaches_middle(disc: Disc, give_mm: float = 0.0) -> bool:
    """In the hole, or inside or touching the 15 line."""
    return disc.in_hole or disc.reach_mm + give_mm >= 0


def doubt_mm(disc: Disc) -> float:
    return DOUBT_SIGMAS * disc.sigma_mm


def values_in_doubt(disc: Disc) -> tuple[int, int]:
    """The least and the most that it may be worth."""
    return value(disc, -doubt_mm(disc)), value(disc, doubt_mm(disc))


def value_doubt(disc: Disc) -> Message | None:
    """Says so if the disc is too near a line for its value to be sure."""
    least, most = values_in_doubt(disc)
    if least == most:
        return None
    margin_mm = min(disc.inside_mm, key=abs)
    code = "doubt.clear_of_line" if margin_mm > 0 else "doubt.onto_line"
    return Message(code, margin=round(abs(margin_mm), 1), sigma=round(disc.sigma_mm, 1), least=least, most=most)
