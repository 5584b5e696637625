"""Announcements as people type them."""

import pytest

from messages.errors import UnusableInputError
from referee.games.kikkeren.annotations import Announced
from referee.games.kikkeren.announcements import lines_of, parse_announcements, players_in
from referee.games.kikkeren.match import tally
from referee.match.entries import Added, AnnouncementList, Confirmed, Finished, Said, Seen, Shooter
from referee.match.setup import Setup
from referee.storage.files import read_announcements
from tests.kikkeren.notation import shot
from vision.events import Shot, Trail

TWO = Setup()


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
        ('"Wit, Ann de",direct', (None, "Wit, Ann de", "direct")),
        ('"1","Ann: direct"', (None, "Ann", "direct")),
        ("Direct # good", (None, None, "direct")),
        ("Direct (missed)", (None, None, "direct")),
        ("n/a,direct", (None, None, "direct")),
        ("N/A;Ann;direct", (None, "Ann", "direct")),
        ("#DIV/0!,Ann,direct", (None, "Ann", "direct")),
        ('"#N/A","Nan","direct"', (None, "Nan", "direct")),
        ("#ÜBERLAUF!;Direct", (None, None, "direct")),
        ("#1,Direct", (None, None, "direct")),
        ("#REF!", (None, None, None)),
        ("0:14,Ann,n/a", (14, None, None)),
        ("0:14 ?", (14, None, None)),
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
        "1,frog\n3,direct",
        "7) frog\n1. direct",
        "#,player,figure\n1,,frog\nplayer,figure\n2,,direct",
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
        ("Player 1: frog\nPlayer 1: dirct", 'Line 2 .*"dirct"'),
        ("Speler 2: twee bnden", "Line 1 .* nearest is Twee banden"),
        ("frog\nKikkeren", "Line 2 .* nearest is Kikker"),
        ("0:02,Ann,xyz", 'Line 1 .*"xyz"'),
        ("0:02 Ann direct", "colon after a name"),
        ("Direct, Frgo, Frog", "several figures"),
        ("0:02 Direct, 0:09 Frog", "several figures"),
        ("Ann: Direct, Bo: Frog", "several figures"),
        pytest.param("frog\n" + "x" * 200_000, "Line 2 .* over 2000 letters", id="long line"),
        ("A" * 61 + ": frog", "name of over 60 letters"),
        ("time,player,figure\nunknown,Ann,Frog", 'Line 2 .*"unknown" is not a time'),
        ("tijd;figuur\n0:O6;Frog", "is not a time"),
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


def sheet(text, *entries, setup=TWO):
    entries = (Seen(each) if isinstance(each, Shot) else each for each in entries)
    return tally([AnnouncementList(0, lines_of(said(text), setup)), *entries], setup)


def figures(sheet):
    return [call.announced for call in sheet.calls]


def rolled(start_s, from_mm, to_mm, **fields):
    return shot("", start_s, trails=(Trail("yellow", (start_s, start_s + 5), ((from_mm, 0), (to_mm, 0))),), **fields)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("frog\ndirect", ["frog", "direct", None]),
        ("frog\n?\ndirect", ["frog", None, "direct"]),
        ("0:05 frog\n0:25 direct", ["frog", None, "direct"]),
        ("0:25 direct\n0:05 frog", ["frog", None, "direct"]),
        ("0:04 direct\n0:05 frog", ["frog", None, None]),
        ("0:15 frog\ndirect", [None, "frog", "direct"]),
    ],
)
def test_which_shot_gets_which(text, expected):
    assert figures(sheet(text, *(shot("", start_s) for start_s in (10, 20, 30)))) == expected


def test_an_announcement_with_no_shot_is_warned_of():
    (notice,) = sheet("frog\ndirect", shot(""), Finished(60)).notices
    assert str(notice.text) == "no shot was seen for the announcement on line 2"


def test_times_that_miss_the_chosen_part_are_warned_of():
    assert "no shot was seen" in str(sheet("19:02:05 frog", Finished(9, is_whole=False)).notices[0].text)


def test_a_missed_shot_shifts_no_announcement_where_the_balls_show_its_place():
    shots = rolled(10, 0, 100), rolled(30, 500, 600), rolled(40, 600, 700)
    found = sheet("frog\ndirect\nred first\none cushion", *shots, Finished(60))
    assert figures(found) == ["frog", "red_first", "one_cushion"]
    assert [bool(call.doubts) for call in found.calls] == [False, True, False]
    assert "line 2" in str(found.notices[0].text)


def test_where_its_place_is_unclear_the_shots_are_flagged_until_it_is_added():
    entries = rolled(10, 0, 100), rolled(30, 500, 600), rolled(40, 0, 700), Finished(60)
    text = "frog\ndirect\nred first\none cushion"
    assert [bool(call.doubts) for call in sheet(text, *entries).calls] == [False, True, True]
    added = sheet(text, *entries, Added(15.001, is_earlier=True))
    assert figures(added) == ["frog", "direct", "red_first", "one_cushion"]
    assert (added.notices, any(call.doubts for call in added.calls)) == ((), False)


def test_live_the_shots_are_flagged_from_where_balls_moved_until_that_is_confirmed():
    entries = "frog\ndirect\nfrog\nfrog", rolled(10, 0, 100), rolled(30, 500, 600), rolled(40, 600, 700)
    assert [bool(call.doubts) for call in sheet(*entries).calls] == [False, True, True]
    assert not any(call.doubts for call in sheet(*entries, Said(1, (Confirmed(),))).calls)


def test_the_figures_show_that_the_first_shot_was_missed():
    found = sheet(
        "frog\none cushion\ncushion first", shot("red cushion white", 10), shot("cushion red white", 20), Finished(60)
    )
    assert (found.scores, bool(found.calls[0].doubts)) == ((2, 0), True)


def test_balls_that_were_moved_by_hand_shift_nothing():
    found = sheet("frog\ndirect", rolled(10, 0, 100), rolled(30, 500, 600), Finished(60))
    assert (figures(found), found.calls[1].review) == (["frog", "direct"], None)


def test_untimed_announcements_are_not_shifted_by_a_blind_spell():
    found = sheet(
        "frog\ndirect\n0:35 red first", shot("", 0), shot("", 20, follows_break=True), shot("", 30), shot("", 40)
    )
    assert figures(found) == ["frog", None, None, "red_first"]
    assert [bool(call.doubts) for call in found.calls] == [False, True, True, False]


def test_an_announcement_waits_on_if_what_it_went_to_did_not_count():
    assert figures(sheet("frog\ndirect", shot("", 0, is_unsure=True), shot("", 10))) == ["frog"]


def test_a_name_says_which_partner_shot():
    assert sheet("Di: frog", shot(""), setup=Setup(("Ann", "Bo", "Cy", "Di"))).calls[0].player == "Di"


def test_an_accent_typed_in_two_ways_makes_one_player():
    assert players_in(said("Rene\u0301: frog\nRen\u00e9: frog"), None) == ("Ren\u00e9", "Player 2")


def test_names_say_who_shot():
    lines = said("Bo: frog\nann: direct")
    assert players_in(lines, None) == ("Bo", "ann")
    assert players_in(lines, ("Ann", "Bo")) == ("Bo", "Ann")
    assert lines_of(lines, Setup(("Ann", "Bo")))[0].annotations == (Announced("frog"), Shooter(1))
    with pytest.raises(UnusableInputError, match=r"Line 1 .*Bo"):
        players_in(lines, ("Ann", "Cy"))
