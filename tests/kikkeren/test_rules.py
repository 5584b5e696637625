"""The rule book."""

from dataclasses import replace

import pytest

from referee.games.kikkeren.annotations import Announced, Overruled
from referee.games.kikkeren.figures import Figure, figures
from referee.games.kikkeren.match import tally
from referee.match.entries import Added, Confirmed, Dismissed, Foul, MatchOver, Said, Seen, Shooter, Undo
from referee.match.setup import Setup
from referee.surfaces.carom.strokes import carom_in
from tests.kikkeren.notation import FULL_CARD, MAKES, MISS, played, shot
from vision.balls.events import Story

FROG, RED_FIRST, DIRECT, ONE_CUSHION, TWO_CUSHIONS, THREE_CUSHIONS, CUSHION_FIRST = Figure
TWO, THREE, TEAMS = (Setup(("Ann", "Bo", "Cy", "Di")[:count]) for count in (2, 3, 4))
POINT = (DIRECT, "white red")


def story(touches, likelihood):
    return Story(likelihood=likelihood, text="grazed?", time_s=0.15, cue_ball="yellow", contacts=shot(touches).contacts)


def call_on(stroke, figure=DIRECT):
    return tally([Said(0, (Announced(figure),)), Seen(stroke)], TWO).calls[0]


@pytest.mark.parametrize(
    ("touches", "expected"),
    [
        ("red white", {FROG, RED_FIRST, DIRECT}),
        ("white red", {FROG, DIRECT}),
        ("white red cushion", {DIRECT}),
        ("white white:cushion red", {DIRECT}),
        ("red cushion white", {RED_FIRST, ONE_CUSHION}),
        ("red cushion red white cushion", {RED_FIRST, ONE_CUSHION}),
        ("cushion white cushion red", {CUSHION_FIRST, TWO_CUSHIONS}),
        ("white cushion+cushion red", {TWO_CUSHIONS}),
        ("white cushion cushion cushion red", {THREE_CUSHIONS}),
        ("cushion cushion cushion cushion red white", {CUSHION_FIRST, RED_FIRST, THREE_CUSHIONS}),
        ("white cushion+red", {DIRECT}),
        ("white+red", {FROG, RED_FIRST, DIRECT}),
        ("red:yellow white:yellow", {FROG, RED_FIRST, DIRECT}),
        ("red cushion red", set()),
        ("red red:white", set()),
        ("", set()),
    ],
)
def test_figures(touches, expected):
    assert set(figures(carom_in(shot(touches).contacts, "yellow"))) == expected


@pytest.mark.parametrize(("touches", "is_frog"), [("white red cushion", True), ("white white:cushion red", False)])
def test_a_house_frog_ends_at_the_second_ball(touches, is_frog):
    assert (FROG in figures(carom_in(shot(touches).contacts, "yellow"), house_rules=True)) == is_frog


@pytest.mark.parametrize(
    ("setup", "shots", "scores", "next_side"),
    [
        pytest.param(TWO, [POINT], (1, 0), 0, id="a point keeps the turn"),
        pytest.param(TWO, [POINT, MISS, POINT], (1, 1), 1, id="a miss ends it"),
        pytest.param(TWO, [(ONE_CUSHION, "white red")], (0, 0), 1, id="only the announced figure scores"),
        pytest.param(TWO, [POINT, (None, "white red")], (1, 0), 1, id="each shot needs its announcement"),
        pytest.param(TWO, [POINT] * 6, (5, 0), 1, id="five of each"),
        pytest.param(TWO, FULL_CARD[:7], (14, 0), 0, id="all seven give a bonus"),
        pytest.param(TWO, FULL_CARD[:13], (20, 0), 0, id="the next bonus needs all seven again"),
        pytest.param(THREE, [MISS, MISS, POINT, MISS], (0, 0, 1), 0, id="three play in a ring"),
        pytest.param(TEAMS, [MISS, MISS, POINT], (1, 0), 0, id="four are two teams"),
    ],
)
def test_scoring(setup, shots, scores, next_side):
    sheet = tally(played(shots), setup)
    assert (sheet.scores, sheet.next_side) == (scores, next_side)


@pytest.mark.parametrize(
    ("setup", "shots", "status", "winners"),
    [
        pytest.param(TWO, [POINT] + [MISS] * 59, "playing", (), id="the last of 30 turns is still to come"),
        pytest.param(TWO, [POINT] + [MISS] * 60, "won", (0,), id="the highest score wins"),
        pytest.param(TWO, [MISS] * 59 + [POINT], "playing", (), id="the last turn goes on after a point"),
        pytest.param(TWO, [MISS] * 60, "drawn", (0, 1), id="equal is a draw"),
        pytest.param(TEAMS, [MISS, POINT] + [MISS] * 39, "won", (1,), id="teams have 20 turns"),
        pytest.param(THREE, [MISS] * 90, "drawn", (0, 1, 2), id="three have 30 each"),
        pytest.param(TWO, FULL_CARD, "playing", (), id="at 70 the side that did not start has a final turn"),
        pytest.param(TWO, [*FULL_CARD, POINT, MISS], "won", (0,), id="and only one"),
        pytest.param(TWO, FULL_CARD * 2, "drawn", (0, 1), id="reaching 70 in it makes a draw"),
        pytest.param(TWO, [MISS, *FULL_CARD], "won", (1,), id="the starter gets no final turn"),
        pytest.param(THREE, [*FULL_CARD, MISS], "playing", (), id="each of the others gets one"),
        pytest.param(THREE, [MISS, *FULL_CARD, *FULL_CARD], "drawn", (1, 2), id="two of three share a draw"),
        pytest.param(THREE, [MISS] * 89 + FULL_CARD, "won", (2,), id="no final turn beyond the limit"),
    ],
)
def test_the_end(setup, shots, status, winners):
    sheet = tally(played(shots), setup)
    assert (sheet.status, sheet.winners) == (status, winners)


def test_the_bonus_is_in_the_points_of_the_shot_that_earns_it():
    assert [call.points for call in tally(played(MAKES.items()), TWO).calls] == [1] * 6 + [8]


def test_partners_take_turns():
    calls = tally(played([MISS, MISS, POINT, MISS, MISS, MISS]), TEAMS).calls
    assert [call.player for call in calls] == ["Ann", "Bo", "Cy", "Cy", "Di", "Ann"]


@pytest.mark.parametrize(
    ("fields", "foul"),
    [
        ({"cue_ball": "white"}, "white was struck instead of yellow"),
        ({"left_table": ("red",)}, "red left the table"),
        ({"still_rolling": ("white",)}, "white was still rolling"),
        ({"moved_by_hand": ("red",)}, "red was moved by hand"),
    ],
)
def test_a_foul_scores_nothing(fields, foul):
    call = call_on(shot("white red", **fields))
    assert (call.points, str(call.foul)) == (0, foul)


@pytest.mark.parametrize(
    ("shots", "review"),
    [
        ([POINT, (None, "white red")], "no figure was announced"),
        ([POINT, (None, "white")], None),
        ([(None, "white red")], None),
        ([POINT] * 6, "Direct had already been made five times"),
    ],
)
def test_flags_for_announcements(shots, review):
    assert tally(played(shots), TWO).calls[-1].review == review


def test_practice_is_warned_of_once_and_never_ends():
    sheet = tally(played([(None, "white red")] * 70), TWO)
    assert ([notice.kind for notice in sheet.notices], sheet.status) == (["practice"], "playing")


def test_a_full_figure_may_not_be_announced():
    sheet = tally(played([POINT] * 5), TWO)
    assert (sheet.may_announce(DIRECT), sheet.may_announce(FROG)) == (False, True)


@pytest.mark.parametrize(("figure", "review"), [(DIRECT, "grazed?"), (RED_FIRST, None), (TWO_CUSHIONS, None)])
def test_a_doubt_is_flagged_only_if_it_decides_the_point(figure, review):
    assert call_on(shot("red white", stories=(story("red cushion white", 0.2),)), figure).review == review


@pytest.mark.parametrize(
    ("likelihoods", "points", "is_flagged"),
    [((0.03,), 1, False), ((0.03, 0.03), 1, True), ((0.3, 0.3), 0, True)],
    ids=["one rare story", "two together are not rare", "two together outweigh the likeliest"],
)
def test_stories_with_the_same_outcome_count_together(likelihoods, points, is_flagged):
    call = call_on(shot("red white", stories=tuple(map(story, ("red", "red cushion white"), likelihoods))))
    assert (call.points, bool(call.review)) == (points, is_flagged)


def test_a_shot_seen_in_part_is_flagged_until_confirmed():
    entries = [Seen(shot("red", end_seen=False))]
    assert "end of this shot" in tally(entries, TWO).calls[0].review
    assert tally([*entries, Said(0, (Confirmed(),))], TWO).calls[0].review is None


@pytest.mark.parametrize(
    ("correction", "scores"),
    [
        pytest.param(Said(1, (Announced(DIRECT),)), (2, 0), id="a late announcement"),
        pytest.param(Said(0, (Foul(),)), (0, 0), id="a foul"),
        pytest.param(Said(0, (Overruled(()),)), (0, 0), id="overruled"),
        pytest.param(Said(0, (Shooter(1),)), (0, 1), id="another shooter"),
        pytest.param(Said(0, (Dismissed(),)), (0, 0), id="no shot"),
        pytest.param(Added(5.0, (Announced(FROG), Overruled((FROG,)))), (2, 0), id="a missed shot"),
    ],
)
def test_corrections(correction, scores):
    entries = [*played([POINT, (None, "white red")]), correction]
    assert tally(entries, TWO).scores == scores
    assert tally([*entries, Undo()], TWO).scores == (1, 0)


def test_a_correction_never_changes_who_shot_live():
    live = [replace(entry, side=0) if isinstance(entry, Seen) else entry for entry in played([POINT, POINT])]
    sheet = tally([*live, Said(0, (Overruled(()),))], TWO)
    assert (sheet.scores, sheet.turns_left) == ((1, 0), (29, 30))


def test_partners_alternate_from_the_one_who_is_said_to_have_shot():
    entries = [
        *played([MISS] * 6),
        Said(2, (Shooter(0, second_partner=False),)),
        Said(6, (Shooter(1, second_partner=False),)),
    ]
    sheet = tally(entries, TEAMS)
    assert [*(call.player for call in sheet.calls), sheet.next_player] == ["Ann", "Bo", "Ann", "Di", "Cy", "Bo", "Bo"]


def test_the_players_can_end_a_match_early_and_take_that_back():
    entries = played([POINT, MISS, MISS])
    for winners in ((0,), ()):
        sheet = tally(entries, TWO)
        entries.append(Said(2, sheet.endings_at(sheet.calls[2]).choices[0 if winners else -1].annotations))
        assert tally(entries, TWO).winners == winners


def test_shots_after_the_players_have_ended_the_match_are_in_no_statistics():
    entries = [*played([POINT, MISS, MISS]), Said(0, (MatchOver(),))]
    assert str(tally(entries, TWO).statistics("Ann")[0].text) == "1 of 1"


def test_a_high_run_ends_with_its_turn_though_the_miss_was_not_seen():
    sheet = tally([*played([POINT, POINT, MISS, POINT]), Said(2, (Shooter(1),))], TWO)
    assert [each.count for each in sheet.statistics("Ann") if each.kind == "best"] == [2]
