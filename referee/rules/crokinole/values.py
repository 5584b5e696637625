"""What a disc is worth where it lies."""

from vision.discs.events import Disc

TWENTY = 20
ZONE_VALUES = (15, 10, 5)  # inside each line, from the middle outwards
DOUBT_SIGMAS = 2.5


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


def value_doubt(disc: Disc) -> str | None:
    """Says so if the disc is too near a line for its value to be sure."""
    least, most = value(disc, -doubt_mm(disc)), value(disc, doubt_mm(disc))
    if least == most:
        return None
    margin_mm = min(disc.inside_mm, key=abs)
    where = f"{margin_mm:.1f} mm clear of" if margin_mm > 0 else f"{abs(margin_mm):.1f} mm onto"
    return f"is {where} a line, give or take {disc.sigma_mm:.1f} mm, so it may be worth {least} or {most}"
