"""Our frozen dataclasses as JSON, and back. A field that has a default may be absent."""

import json
from typing import Any, get_args

import cattrs
import numpy as np
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from messages import Joined, Message, Text, translated
from referee.games.crokinole.annotations import BoardSet, RoundOver, RoundPoints, Twenties, WholeRound
from referee.games.innings.sheet import Ruled, Run, Total
from referee.games.kikkeren.annotations import Announced, Overruled
from referee.match.entries import (
    Added,
    Annotation,
    AnnouncementList,
    Belated,
    Confirmed,
    Dismissed,
    Finished,
    Foul,
    Line,
    MatchOver,
    Paused,
    Played,
    PlayedOn,
    Redo,
    Said,
    Seen,
    Shooter,
    Undo,
)
from referee.match.setup import OptionValue, Setup
from referee.storage import schema
from referee.storage.legacy import DiscValue
from referee.storage.mapping import STORED_AS, from_stored, to_stored
from vision.events import Event

# These names are in users' files. A class may move or be renamed; its name here may not change.
# Nor may the code of a message that is stored: a warning, a doubt about a stroke, or a statistic's label.
KINDS: dict[str, type] = {
    "seen": Seen,
    "added": Added,
    "said": Said,
    "undo": Undo,
    "redo": Redo,
    "notice": schema.Notice,
    "paused": Paused,
    "listed": AnnouncementList,
    "finished": Finished,
    "shooter": Shooter,
    "foul": Foul,
    "belated": Belated,
    "confirmed": Confirmed,
    "dismissed": Dismissed,
    "played": Played,
    "played_on": PlayedOn,
    "scored": Ruled,
    "run": Run,
    "total": Total,
    "match_over": MatchOver,
    "announced": Announced,
    "overruled": Overruled,
    "shot": schema.Shot,
    "stroke": schema.Stroke,
    "table": schema.TableScene,
    "twenties": Twenties,
    "disc_value": DiscValue,
    "round_over": RoundOver,
    "board_set": BoardSet,
    "round_points": RoundPoints,
    "whole_round": WholeRound,
    "flick": schema.Flick,
    "found": schema.Found,
    "sweep": schema.Sweep,
    "board": schema.BoardScene,
}
_NAMES = {kind: name for name, kind in KINDS.items()}


def encoded(value: object) -> str:
    """JSON that says what kind of value it holds, if that is one of `KINDS`."""
    stored = to_stored(value)
    data = _with_kind(stored) if type(stored) in _NAMES else _converter.unstructure(stored)
    return json.dumps(data, separators=(",", ":"), default=np.generic.item)


def as_data(annotation: Annotation) -> dict[str, Any]:
    """What `from_data` takes."""
    return _with_kind(annotation)


def decoded(text: str, expected: type | None = None) -> Any:
    """The inverse of `encoded`. Raises ValueError if the text is no such value."""
    return from_data(json.loads(text), expected)


def from_data(data: Any, expected: type | None = None) -> Any:
    try:
        if expected is None:
            return _by_kind(data, object)
        return from_stored(_converter.structure(data, STORED_AS.get(expected, expected)))
    except (cattrs.BaseValidationError, ArithmeticError, AttributeError, LookupError, TypeError) as error:
        raise ValueError("not a value that this version knows") from error


def _with_kind(value: object) -> dict[str, Any]:
    stored = to_stored(value)
    return {"kind": _NAMES[type(stored)], "fields": _converter.unstructure(stored)}


def _by_kind(data: dict[str, Any], base: type) -> Any:
    value = from_stored(_converter.structure(data.get("fields", {}), KINDS[data["kind"]]))
    if not isinstance(value, base):
        raise TypeError(f"{data['kind']} is no {base.__name__}")
    return value


def _is_open_ended(kind: Any) -> bool:
    """Each game adds events and annotations of its own, so such a field must say which it holds."""
    return kind is Event or kind is Annotation


def _is_text(kind: Any) -> bool:
    return Message in get_args(kind) and str in get_args(kind)


def _text_as_data(text: Text | float | None) -> Any:
    match text:
        case Message(code, values):
            return {"code": code, "values": {name: _text_as_data(value) for name, value in values}}
        case Joined(parts, between):
            return {"parts": list(map(_text_as_data, parts)), "between": _text_as_data(between)}
    return text


def _text_from(data: Any, _kind: object = None) -> Any:
    """Format 1 has plain English sentences, which stay as they are."""
    if not isinstance(data, dict):
        return data
    if "parts" in data:
        return Joined(tuple(map(_text_from, data["parts"])), _text_from(data["between"]))
    message = Message(data["code"], **{name: _text_from(value) for name, value in data["values"].items()})
    translated(message)  # fails here, and not on the page, if the code is a newer release's
    return message


def _setup_from(data: dict[str, Any], _kind: object) -> Setup:
    rules = {name: _option_value(value) for name, value in data.items() if name not in ("players", "edition")}
    return Setup(tuple(data["players"]), rules, data.get("edition", Setup.edition))


def _option_value(data: Any, _kind: object = None) -> Any:
    return tuple(data) if isinstance(data, list) else data


def _override(kind: type, **fields: Any) -> None:
    _converter.register_unstructure_hook(kind, make_dict_unstructure_fn(kind, _converter, **fields))
    _converter.register_structure_hook(kind, make_dict_structure_fn(kind, _converter, **fields))


_converter = cattrs.Converter()
_converter.register_unstructure_hook_func(_is_text, _text_as_data)
_converter.register_structure_hook_func(_is_text, _text_from)
_converter.register_unstructure_hook_func(_is_open_ended, _with_kind)
_converter.register_structure_hook_func(_is_open_ended, _by_kind)
_converter.register_structure_hook(OptionValue, _option_value)
_converter.register_structure_hook(Setup, _setup_from)
_converter.register_unstructure_hook(
    Setup, lambda setup: {"players": setup.players, **setup.rules, "edition": setup.edition}
)
_override(schema.Stroke, doubts=override(omit_if_default=True))
for _kind in (Added, Said, Line):
    _override(_kind, annotations=override(rename="words"))
