"""What is stored does not change when vision does."""

from dataclasses import dataclass, fields, is_dataclass
from typing import get_args, get_type_hints

import pytest

from calibration.camera import Camera
from messages import Joined, Message
from referee.storage import mapping, schema
from referee.storage.codec import decoded, encoded
from referee.storage.mapping import STORED_AS, to_stored

STORED = '{"kind":"shot","fields":{"start_s":1.0,"end_s":2.5}}'


def classes_in(hint):
    return {hint} if is_dataclass(hint) else set().union(*map(classes_in, get_args(hint)))


@pytest.mark.parametrize("own", STORED_AS, ids=lambda own: own.__name__)
def test_nothing_that_vision_reports_is_lost(own):
    """Where this fails, add the field to `schema`, or register functions in `mapping` and name the class here."""
    assert {each.name for each in fields(own)} == {each.name for each in fields(STORED_AS[own])} - {"doubts"}
    hints = get_type_hints(own, localns={"Camera": Camera})
    assert set().union(*map(classes_in, hints.values())) <= {*STORED_AS, Message, Joined}


def test_a_class_with_other_fields_and_defaults_reads_and_writes_the_same_files(monkeypatch):
    @dataclass
    class Changed:
        start_s: float
        end_s: float
        start_seen: bool = False
        spin: float = 0.0

    written = encoded(decoded(STORED))
    monkeypatch.setitem(STORED_AS, Changed, schema.Shot)
    monkeypatch.setitem(mapping._READ_AS, schema.Shot, Changed)
    assert decoded(STORED) == Changed(1.0, 2.5, start_seen=True)
    assert encoded(Changed(1.0, 2.5, start_seen=True, spin=3.0)) == written


def test_a_class_of_another_shape_needs_only_a_function_that_gives_the_stored_form():
    @dataclass
    class Reshaped:
        span_s: tuple[float, float]

    to_stored.register(Reshaped, lambda shot: schema.Shot(*shot.span_s))
    assert encoded(Reshaped((1.0, 2.5))) == encoded(decoded(STORED))
