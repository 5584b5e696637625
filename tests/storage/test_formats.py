"""What a release has stored must open whole in every later one. Never edit the files in the `format_` folders."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from messages.errors import UnusableInputError
from referee.storage.archive import club_matches, listings
from referee.storage.codec import KINDS, encoded
from referee.storage.matches import load, load_calibration
from referee.storage.profiles import load_profile
from tests.storage.disks import restore

FORMAT_1 = Path(__file__).parent / "format_1"
MATCHES = {"kikkeren": 1, "crokinole": 2}


@pytest.fixture
def database(home):
    home.mkdir()
    with closing(sqlite3.connect(home / "matches.sqlite")) as opened:
        opened.executescript((FORMAT_1 / "matches.sql").read_text(encoding="utf-8"))
        yield opened


def known_part(now, then):
    """`now`, without any fields that have been added since `then`."""
    if isinstance(then, dict):
        return {key: known_part(now[key], part) for key, part in then.items()}
    if isinstance(then, list):
        return [known_part(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.mark.parametrize("game", MATCHES)
def test_a_match_opens_with_every_entry_and_the_same_result(database, game):
    stored = load(MATCHES[game])
    rows = database.execute("SELECT entry FROM entries WHERE match = ? ORDER BY place", (stored.id,))
    for (text,), entry in zip(rows, stored.match.entries, strict=True):
        then = json.loads(text.replace('"doubts":[],', ""))
        assert "disc_value" in text or known_part(json.loads(encoded(entry)), then) == then  # see test_legacy.py
    result = json.loads((FORMAT_1 / f"{game}-match.json").read_text(encoding="utf-8"))
    assert known_part(stored.match.as_json(), result) == result
    assert load_calibration(stored).picture.shape == (144, 256, 3)


def test_the_matches_are_listed(database):
    assert [(each.game, each.result.sides) for each in listings()] == [
        (game, ("Ann", "Zoë")) for game in [*MATCHES][::-1]
    ]


def test_players_have_their_records_from_old_matches(database):
    assert [[record.player for record in match.result.records] for match in club_matches()] == [["Ann", "Zoë"]] * 2


@pytest.mark.parametrize("name", ["format_2", "format_3", "format_4", "format_5"])
def test_a_later_format_opens_whole(home, name):
    restore(home, name)
    results = json.loads((FORMAT_1.with_name(name) / "results.json").read_bytes())
    assert known_part([load(each.id).match.as_json() for each in listings()], results) == results
    assert all(len(match.result.totals) == len(match.result.sides) for match in club_matches())


@pytest.mark.parametrize("game", MATCHES)
def test_a_profile_opens_whole(game):
    path = FORMAT_1 / f"{game}-profile.json"
    then = json.loads(path.read_text(encoding="utf-8"))["scene"]
    assert known_part(json.loads(encoded(load_profile(str(path)).calibration.scene)), then) == then


def test_every_kind_of_stored_value_has_an_example():
    examples = "".join(path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("format_*/*.sql"))
    assert [kind for kind in KINDS if f'"kind":"{kind}"' not in examples] == []


def test_what_a_newer_referee_wrote_is_refused_and_left_alone(database, tmp_path):
    database.execute("PRAGMA user_version = 99")
    (profile := tmp_path / "club.json").write_text('{"format": 99}')
    for opening in (lambda: list(listings()), lambda: load_profile(str(profile))):
        with pytest.raises(UnusableInputError, match="newer referee"):
            opening()
    assert database.execute("SELECT count(*) FROM matches").fetchone() == (2,)


def test_a_match_that_was_paused_in_format_2_still_is(home):
    restore(home, "format_2", "UPDATE matches SET is_paused = 1 WHERE id = 1;")
    assert (load(1).match.is_paused, load(2).match.is_paused, bool(load(1).match.calls)) == (True, False, True)
    assert load(1).match.setup.edition == 1
