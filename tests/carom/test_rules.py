import pytest

from messages import Message
from referee.cli.commentary import Commentary
from referee.games import GAMES, ignored_options, other_games
from referee.games.innings.sheet import POINT, Run
from referee.match.corrections import after_choice, said_about
from referee.match.describe import summary
from referee.match.entries import Added, Confirmed, Said, Seen, Shooter
from referee.match.match import Match
from referee.match.setup import Setup
from tests.carom.notation import innings, struck
from tests.exports.matches import TABLE
from vision.balls.events import Story
from vision.events import Trail


@pytest.mark.parametrize(
    ("touches", "games"),
    [
        ("red cushion", set()),
        ("red other cushion cushion cushion", {"libre"}),
        ("cushion red other", {"libre", "one-cushion"}),
        ("red cushion cushion other", {"libre", "one-cushion"}),
        ("cushion other cushion cushion red", {"libre", "one-cushion", "three-cushion"}),
    ],
)
def test_what_is_a_point(touches, games):
    names = "libre", "one-cushion", "three-cushion"
    assert {name for name in names if GAMES[name].tally([Seen(struck("w", touches))], Setup()).scores[0]} == games


@pytest.mark.parametrize(
    ("shots", "options", "scores", "winners"),
    [
        pytest.param("y+ y- w+ w+", {}, (1, 2), (), id="whoever starts has the ball that they strike"),
        pytest.param("w+ w+", {"target": (2,)}, (2, 0), (), id="the other gets an equalising inning"),
        pytest.param("w+ w+ y+ y-", {"target": (2,)}, (2, 1), (0,), id="and loses"),
        pytest.param("w+ w+ y+", {"target": (2, 1)}, (2, 1), (0, 1), id="or draws on its own target"),
        pytest.param("w- y+", {"target": (1,)}, (0, 1), (1,), id="the starter gets none"),
        pytest.param("w+ w+ w- y+ y-", {"target": (10, 4), "innings": 1}, (2, 1), (1,), id="the larger share wins"),
        pytest.param("w+ r+ y+", {}, (1, 1), (), id="striking red ends the inning"),
    ],
)
def test_a_match(shots, options, scores, winners):
    sheet = innings(shots, **options).sheet
    assert (sheet.scores, sheet.winners) == (scores, winners)


def test_the_other_ball_in_mid_run_is_flagged_and_shifts_no_points():
    match = innings("w+ y+ y- w+")
    assert (match.sheet.scores, [bool(call.review) for call in match.calls]) == ((2, 1), [False, True, False, False])


def test_the_sheet_has_averages_cut_off_and_high_runs():
    result = innings("w+ w+ w- y- w- y- w- y+").as_json()
    assert (result["innings"], result["averages"], result["high_runs"]) == (
        [[2, 0, 0], [0, 0, 1]],
        [0.666, 0.333],
        [2, 1],
    )


def test_alone_either_ball_is_the_players():
    match = innings("w+ y+ w- y+", players=("Ann",))
    assert (match.as_json()["innings"], [call.review for call in match.calls]) == ([[2, 1]], [None] * 4)


@pytest.mark.parametrize(("leaves", "points"), [(False, 0), (True, 1)])
def test_after_dedans_a_ball_must_leave_the_corner(leaves, points):
    def in_the_corner(start_s, by_way_of=(1100, 540)):
        trails = Trail("red", (0, 1, 2), ((1100, 540), by_way_of, (1100, 540))), Trail("yellow", (0,), ((1050, 520),))
        return Seen(struck("w", "red other", start_s, trails=trails, half_mm=(1150, 575)))

    shots = in_the_corner(0, (0, 0)), in_the_corner(10), in_the_corner(20, (900, 400) if leaves else (1100, 540))
    entree, dedans, last = Match(GAMES["libre"], TABLE, Setup(rules={"corner_zones": True}), shots).calls
    assert (entree.zone, dedans.zone, last.points) == ("entree", "dedans", points)


@pytest.mark.parametrize(("shots", "is_told"), [("w+ w- y+ y- w-", True), ("y+ y- w- y+ y-", False)])
def test_taking_turns_with_white_and_yellow_suggests_another_game(shots, is_told):
    assert (
        any("--game with one of libre" in str(each.text) for each in other_games(innings(shots, "kikkeren"))) == is_told
    )


def test_an_option_of_another_game_is_not_passed_over_in_silence():
    assert "no use for --target" in str(ignored_options(innings("", "kikkeren", target=(5,)))[0].text)
    assert ignored_options(innings("", target=(5,))) == []


@pytest.mark.parametrize(
    ("shots", "label", "runs"),
    [
        ("w+ y+ y+", "Ann struck the wrong ball", [[1], [1]]),
        ("w+ y+ y+", "Ann missed, unseen", [[1], [2]]),
        ("w+ y+ y+", "The shot before was a miss", [[0], [2]]),
        ("w+ w- w+", "It was a point", [[3], []]),
        ("w+ w- w+", "Bo struck the wrong ball", [[1], [0]]),
        ("w+ w- w+", "Bo missed, unseen", [[1, 1], [0]]),
    ],
)
def test_one_answer_settles_a_shot_that_was_out_of_turn(shots, label, runs):
    match = innings(shots)
    assert [bool(call.review) for call in match.calls] == [False, True, False]
    (choice,) = (each for each in match.calls[1].answers() if str(each.label) == label)
    settled = after_choice(match, choice, 1)
    assert (settled.as_json()["innings"], any(call.review for call in settled.calls)) == (runs, False)


@pytest.mark.parametrize(
    ("following", "is_confirmed", "points", "flags"),
    [("y", False, 0, [False, False]), ("w", False, 1, [False, False]), ("w", True, 0, [False, True])],
)
def test_who_shoots_next_settles_a_close_miss_unless_the_players_have(following, is_confirmed, points, flags):
    point = Story(likelihood=0.45, text="?", time_s=1, cue_ball="white", contacts=struck("w", "red other").contacts)
    match = innings("").extended(Seen(struck("w", "red", stories=(point,))))
    assert match.calls[0].doubts
    if is_confirmed:
        match = match.extended(said_about(match, 0, [Confirmed()]))
    calls = match.extended(Seen(struck(following, "red", 20))).calls
    assert (calls[0].points, [bool(call.doubts) for call in calls]) == (points, flags)


@pytest.mark.parametrize(
    ("touches", "hand", "label"),
    [("red", (), "White did not touch yellow: miss"), ("red other", ("red",), "Red was moved by hand: foul")],
)
def test_an_answer_states_the_other_story(touches, hand, label):
    text, contacts = Message("doubt.may_not_touch", piece="white", other="yellow"), struck("w", touches).contacts
    other = Story(likelihood=0.3, text=text, time_s=1, cue_ball="white", contacts=contacts, moved_by_hand=hand)
    (call,) = innings("").extended(Seen(struck("w", "red other", stories=(other,)))).calls
    assert [str(each.label) for each in call.answers()] == [label]


def test_the_terminal_tells_a_call_again_that_the_next_shot_has_changed(capsys):
    commentary = Commentary()
    for shots in ("w-", "w- w+", "w- w+ w+"):
        commentary.update(innings(shots))
    told = [line[:13] for line in capsys.readouterr().out.splitlines() if "Ann:" in line]
    assert told == ["0:00 Ann: red", "Changed: 0:00", "0:10 Ann: red", "0:20 Ann: red"]


def test_a_run_stops_at_the_target_and_an_overruled_shot_says_so():
    match = innings("w-", target=(5,)).extended(Said(0, POINT), Added(9, (Run(2),)), Added(10, (Run(9),)))
    assert (match.as_json()["innings"], match.sheet.winners) == ([[3], [5]], (1,))
    assert [list(map(str, call.doubts)) for call in match.calls] == [[], [], ["that is more than the target"]]
    assert str(summary(match.calls[0])) == "Ann: red. Point. Corrected by the players."


def test_a_point_after_the_end_is_not_called_a_miss():
    match = innings("w+ y-", target=(1,)).extended(Added(30, POINT))
    assert match.sheet.scores == (1, 0)
    assert "No point" in str(summary(match.calls[-1]))


def test_a_run_is_no_longer_shown_once_the_turn_is_given_away():
    match = innings("w+").extended(Said(1, (Shooter(1),)))
    assert [cell.text for cell in match.sheet.panel()[0].cells] == ["", ""]


def test_the_rest_of_a_shot_after_a_break_is_not_taken_for_the_miss_that_the_turns_seem_to_lack():
    cut_short = struck("w", "red", 10, end_seen=False)
    rest = struck("y", "", cut_short.end_s + 2, start_seen=False, is_unsure=True)
    calls = innings("").extended(*map(Seen, (cut_short, rest, struck("w", "red", 30)))).calls
    assert [(call.player, bool(call.doubts)) for call in calls] == [("Ann", True), ("Ann", False)]
