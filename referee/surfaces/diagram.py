"""A shot from above, as SVG in millimetres. The page and the report show the same one."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, tostring

import cv2
import numpy as np
from PIL import ImageColor

from referee.match.trajectories import trajectory_mm
from vision.events import Contact, Point, Shot

CROWDED_MM = 70.0  # labels nearer than this would cover each other
TRAIL_TOLERANCE_MM = 1.0  # points that bend a trail by less than this are left out, which keeps a report small
MID_GREY = 140


@dataclass(frozen=True)
class Piece:
    """A ball or disc in one shot. A place is None if the piece was not there, or not seen."""

    name: str  # as in trails and contacts
    colour: str  # "#rrggbb"
    start_mm: Point | None
    end_mm: Point | None
    label: str = ""  # written on it where it ends
    out: bool = False  # it lies on the surface but does not count


@dataclass(frozen=True)
class Layout:
    """An empty table or board."""

    shapes: list[Element]
    half_mm: Point  # with its frame
    turn_deg: float  # so that it lies as the camera sees it
    piece_radius_mm: float
    piece_height_mm: float  # of the middle of what a camera sees of a piece


def shape(tag: str, *children: Element, text: str | None = None, **attributes: object) -> Element:
    values = {
        name.replace("_", "-"): round(each, 1) if isinstance(each, float) else each for name, each in attributes.items()
    }
    element = Element(tag, {name: str(value) for name, value in values.items()})
    element.text = text
    element.extend(children)
    return element


def diagram(
    layout: Layout, pieces: Sequence[Piece] = (), shot: Shot | None = None, numbered: Sequence[Contact] = ()
) -> str:
    """The surface's y axis points up, and a page's points down."""
    half_x, half_y = map(round, layout.half_mm)
    drawn = [*layout.shapes, *_paths(layout, pieces, shot), *_pieces(layout, pieces), *_labels(layout, numbered)]
    world = shape("g", *drawn, transform=f"scale(1 -1) rotate({-layout.turn_deg:.0f})")
    whole = shape(
        "svg",
        world,
        viewBox=f"{-half_x} {-half_y} {2 * half_x} {2 * half_y}",
        role="img",
        text_anchor="middle",
        font_weight=700,
    )
    return tostring(whole, encoding="unicode")


def order_labels(contacts: Sequence[Contact]) -> list[tuple[Point, str]]:
    """Numbers the contacts from 1. Those in one place share a label, such as "2,3"."""
    numbers: dict[Point, list[str]] = {}
    for number, contact in enumerate(contacts, start=1):
        near = (place_mm for place_mm in numbers if math.dist(place_mm, contact.place_mm) < CROWDED_MM)
        numbers.setdefault(next(near, contact.place_mm), []).append(str(number))
    return [(place_mm, ",".join(each)) for place_mm, each in numbers.items()]


def _paths(layout: Layout, pieces: Sequence[Piece], shot: Shot | None) -> Iterator[Element]:
    if shot is None:
        return
    radius_mm, width_mm = layout.piece_radius_mm, layout.half_mm[0] / 110
    for piece in pieces:
        if len(passed_mm := trajectory_mm(shot, piece.name)) > 1:
            kept_mm = cv2.approxPolyDP(np.array(passed_mm, np.float32), TRAIL_TOLERANCE_MM, closed=False)
            points = " ".join(f"{x:.0f},{y:.0f}" for x, y in kept_mm.reshape(-1, 2))
            yield shape(
                "polyline",
                points=points,
                fill="none",
                stroke=piece.colour,
                stroke_width=width_mm,
                stroke_linejoin="round",
            )
        if piece.start_mm and piece.start_mm != piece.end_mm:
            x, y = piece.start_mm
            yield shape(
                "circle", cx=x, cy=y, r=radius_mm, fill="none", stroke=piece.colour, stroke_width=0.7 * width_mm
            )
    for x, y in (contact.place_mm for contact in shot.contacts):
        yield shape("circle", cx=x, cy=y, r=radius_mm / 3, fill="#fff", stroke="#000a")


def _pieces(layout: Layout, pieces: Sequence[Piece]) -> Iterator[Element]:
    radius_mm = layout.piece_radius_mm
    for piece in pieces:
        if piece.end_mm:
            ink = "#000" if np.mean(ImageColor.getrgb(piece.colour)) > MID_GREY else "#fff"
            label = (
                [shape("text", text=piece.label, font_size=1.25 * radius_mm, dy="0.36em", fill=ink)]
                if piece.label
                else []
            )
            body = shape("circle", r=radius_mm, fill=piece.colour, stroke="#000a", stroke_width=radius_mm / 12)
            yield shape("g", body, *label, transform=_upright_at(piece.end_mm, layout), opacity=0.6 if piece.out else 1)


def _labels(layout: Layout, contacts: Sequence[Contact]) -> Iterator[Element]:
    size_mm = layout.half_mm[0] / 15
    for place_mm, label in order_labels(contacts):
        yield shape(
            "text",
            text=label,
            transform=_upright_at(place_mm, layout),
            y=-1.6 * layout.piece_radius_mm,
            font_size=size_mm,
            fill="#fff",
            stroke="#10283c",
            stroke_width=size_mm / 5,
            paint_order="stroke",
        )


def _upright_at(place_mm: Point, layout: Layout) -> str:
    return f"translate({place_mm[0]:.0f} {place_mm[1]:.0f}) rotate({layout.turn_deg:.0f}) scale(1 -1)"
