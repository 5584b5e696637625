"""From vision's values to their stored forms, and back.

Fields of the same name are copied. Where a class comes to differ from its stored form, register a function for it.
"""

from collections.abc import Callable
from dataclasses import fields
from functools import singledispatch
from typing import Any

from calibration.board.model import Board, Ring
from calibration.camera import Camera, Lens
from calibration.table.table import Table
from referee.storage import schema
from referee.storage.legacy import Doubt, with_stories
from vision.balls.colours import BallColours
from vision.balls.events import NearMiss, Story, Stroke
from vision.balls.scene import TableScene
from vision.discs.events import Disc, Flick, Found, Rebound, Sweep
from vision.discs.scene import BoardScene
from vision.events import Contact, Notice, Shot, Trail

STORED_AS: dict[type, type] = {
    Notice: schema.Notice,
    Contact: schema.Contact,
    Trail: schema.Trail,
    Shot: schema.Shot,
    NearMiss: schema.NearMiss,
    Story: schema.Story,
    Doubt: schema.Doubt,
    Stroke: schema.Stroke,
    Disc: schema.Disc,
    Rebound: schema.Rebound,
    Flick: schema.Flick,
    Found: schema.Found,
    Sweep: schema.Sweep,
    Lens: schema.Lens,
    Camera: schema.Camera,
    Table: schema.Table,
    BallColours: schema.BallColours,
    TableScene: schema.TableScene,
    Ring: schema.Ring,
    Board: schema.Board,
    BoardScene: schema.BoardScene,
}
_READ_AS = {stored: own for own, stored in STORED_AS.items()}


@singledispatch
def to_stored(value: Any) -> Any:
    """Any other value is stored as it is."""
    return _copied(value, STORED_AS, to_stored)


@singledispatch
def from_stored(value: Any) -> Any:
    return _copied(value, _READ_AS, from_stored)


@from_stored.register
def _stroke_from(stored: schema.Stroke) -> Stroke:
    stroke: Stroke = _copied(stored, _READ_AS, from_stored)
    return stroke if stored.doubts is None else with_stories(stroke, from_stored(stored.doubts))


def _copied(value: Any, kinds: dict[type, type], convert: Callable[[Any], Any]) -> Any:
    if isinstance(value, tuple) and value and type(value[0]) in kinds:
        return tuple(map(convert, value))
    if (kind := kinds.get(type(value))) is None:
        return value
    shared = (each.name for each in fields(kind) if hasattr(value, each.name))
    return kind(**{name: convert(getattr(value, name)) for name in shared})
