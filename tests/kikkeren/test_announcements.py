"""Announcements as people type them."""

import pytest

from calibration.errors import UnusableInputError
from referee.announcements.announcer import Announcer, players_in
from referee.announcements.typed import parse_announcements, read_announcements
from referee.rules.entries import Shooter
from referee.rules.kikkeren.words import Announced
from referee.rules.sheet import Setup
from tests.kikkeren.notation import shot


def said(text):
    return parse_announcements(text, "said.txt").said


def read(text):
    return [(each.time_s, each.player, each.figure) for each in said(text)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("two_cushions", (None, None, "two_cushions")),
        ("  RED   first. ", (None, None, "red_first")),
        ("Eén band", (None, None, "one_cushion")),
        ("een band", (None, None, "one_cushion")),
        ("Rood eerst", (None, None, "red_first")),
        ("losse-band", (None, None, "cushion_first")),
        ("2 banden", (None, None, "two_cushions")),
        ("1. kikker", (None, None, "frog")),
        ("- 3 cushions", (None, None, "three_cushions")),
        ("83.5 direct", (83.5, None, "direct")),
        ("83,5 direct", (83.5, None, "direct")),
        ("83;direct", (83, None, "direct")),
        ("1:23 Cushion First", (83, None, "cushion_first")),
        ("0:01:23 2 banden", (83, None, "two_cushions")),
        ("1:23,2 banden", (83, None, "two_cushions")),
        ("1:23 Ann: direct", (83, "Ann", "direct")),
        ("1:23\tAnn de Wit\tdirect\t", (83, "Ann de Wit", "direct")),
        ('"1:23","Zoë","Van rood"', (83, "Zoë", "red_first")),
        ("direct;1:23;good shot", (83, None, "direct")),
    ],
)
def test_a_line(line, expected):
    assert read(line) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "frog\ndirect",
        "\r\n\r\nfrog\r\n,,\r\ndirect\r\n",
        "frog\rdirect",
        "Kikkeren\nfrog\ndirect",
        "Club night 25-12-2026\n\ntime;figure\n;frog\n;direct",
        "# first match\n1) frog\n2) direct",
        "frog, direct",
    ],
)
def test_a_file(text):
    assert read(text) == [(None, None, "frog"), (None, None, "direct")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings(tmp_path, encoding):
    (path := tmp_path / "said.txt").write_bytes("0:05 Zoë: Eén band\r\n".encode(encoding))
    assert [(each.player, each.figure) for each in read_announcements(path).said] == [("Zoë", "one_cushion")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("frog\n\n0:14 Two Cusions", 'Line 3 .*"Two Cusions".* nearest is Two Cushions'),
        ("dirct\nfrog", "Line 1 .* nearest is Direct"),
        ("0:05 banana", "Line 1"),
        ("frog\nbanana", "Line 2"),
        ("frog, dirrect", "Line 1 .* nearest is Direct"),
        ("\n", "names no figure"),
    ],
)
def test_a_bad_line_is_named(text, message):
    with pytest.raises(UnusableInputError, match=message):
        said(text)


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"frog\n" * 300_000, "over 1 MB"), (b"PK\3\4\0\0xl", "not plain text")],
    ids=["long", "binary"],
)
def test_other_files_are_refused(tmp_path, data, message):
    (path := tmp_path / "said.txt").write_bytes(data)
    with pytest.raises(UnusableInputError, match=message):
        read_announcements(path)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("frog\ndirect", ["frog", "direct", None]),
        ("0:05 frog\n0:25 direct", ["frog", None, "direct"]),
        ("0:25 direct\n0:05 frog", ["frog", None, "direct"]),
        ("0:04 direct\n0:05 frog", ["frog", None, None]),
        ("0:15 frog\ndirect", [None, "frog", "direct"]),
    ],
)
def test_which_shot_gets_which(text, expected):
    announcer = Announcer(said(text), Setup())
    words = [announcer.words_for(shot("", start_s)) for start_s in (10, 20, 30)]
    assert [each[0].figure if each else None for each in words] == expected


def test_an_announcement_with_no_shot_is_warned_of():
    announcer = Announcer(said("frog\ndirect"), Setup())
    announcer.words_for(shot(""))
    announcer.finish(60)
    assert [notice.text for notice in announcer.notices] == ["no shot was seen for the announcement on line 2"]


def test_names_say_who_shot():
    lines = said("Bo: frog\nann: direct")
    assert players_in(lines, None) == ("Bo", "ann")
    assert players_in(lines, ("Ann", "Bo")) == ("Bo", "Ann")
    assert Announcer(lines, Setup(("Ann", "Bo"))).words_for(shot("")) == (Announced("frog"), Shooter(1))
    with pytest.raises(UnusableInputError, match=r"Line 1 .*Bo"):
        players_in(lines, ("Ann", "Cy"))
