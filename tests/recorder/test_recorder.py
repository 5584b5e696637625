"""The players have the last word, and nothing is shown that is not stored."""

from dataclasses import replace
from datetime import date

import pytest

from messages.errors import UnusableInputError
from referee.club.matches import Filing
from referee.games import GAMES
from referee.games.crokinole.annotations import BoardSet, Placed, RoundOver, Twenties, WholeRound
from referee.games.crokinole.boards import board_of
from referee.games.innings.sheet import Ruled, Run
from referee.games.kikkeren.annotations import Announced, Overruled
from referee.games.kikkeren.figures import Figure
from referee.match.corrections import after_choice
from referee.match.entries import AnnouncementList, Dismissed, Foul, Line, MatchOver, PlayedOn, Said, Seen, Shooter
from referee.match.log import late_shots_in, plays_in
from referee.match.setup import TARGET, Setup
from referee.recorder.paper import from_runs
from referee.recorder.recorder import Recorder
from referee.recorder.stored import StoredRecorder
from referee.storage.archive import listings, to_resume
from referee.storage.matches import Origin, load, refile, store
from referee.web.views.effects import about_late_shots
from tests.carom.notation import innings
from tests.crokinole.notation import Game
from tests.kikkeren.notation import MISS, played, shot
from tests.live.staging import CROKINOLE, new_recorder
from tests.storage.disks import full_disk
from vision.discs.events import Sweep
from vision.events import Trail

DIRECT, FROG = Announced(Figure.DIRECT), Announced(Figure.FROG)


def summary(recorder):
    return [(call.player, call.announced, call.points) for call in recorder.match.calls]


def test_a_correction_changes_points_but_not_who_played_later_shots():
    recorder = new_recorder()
    for start_s, touches in ((10, "white"), (20, "white red")):
        recorder.say(recorder.match.next_number, [DIRECT], start_s - 1)
        recorder.saw(shot(touches, start_s))
    recorder.say(0, [Overruled((Figure.DIRECT,)), PlayedOn(1)], 99)
    assert summary(recorder) == [("Ann", "direct", 1), ("Bo", "direct", 1)]
    assert load(recorder.stored.id).match.as_json() == recorder.match.as_json()


def test_a_late_announcement_scores_and_gives_the_turn_back():
    recorder = new_recorder()
    recorder.saw(shot("white red"))
    assert recorder.match.sheet.next_side == 1
    recorder.say(0, [DIRECT], 99)
    assert (recorder.match.sheet.scores, recorder.match.sheet.next_side) == ((1, 0), 0)


def test_a_figure_changed_while_the_balls_roll_is_for_the_next_shot():
    recorder = new_recorder()
    recorder.say(recorder.match.next_number, [DIRECT], 9)
    recorder.say(recorder.match.next_number, [FROG], 12)
    recorder.saw(shot("white red", 10))
    assert summary(recorder) == [("Ann", "direct", 1)]
    assert recorder.match.sheet.next_figure == Figure.FROG


def test_a_first_figure_tapped_while_the_balls_roll_is_for_that_shot_and_is_flagged():
    recorder = new_recorder()
    recorder.say(recorder.match.next_number, [DIRECT], 12)
    recorder.saw(shot("white red", 10))
    assert summary(recorder) == [("Ann", "direct", 1)]
    assert recorder.match.calls[0].review == "the figure was announced after the strike"


def test_undo_passes_over_what_was_read_or_heard():
    recorder = new_recorder(entries=[AnnouncementList(0, (Line(1, (DIRECT,)),))])
    recorder.saw(shot("white red", 10))
    with pytest.raises(UnusableInputError, match="nothing to undo"):
        recorder.undo(100)
    recorder.say(0, [Foul()], 99)
    recorder.heard(FROG, 19)
    recorder.undo(100)
    assert (recorder.match.sheet.scores, recorder.match.sheet.next_figure) == ((1, 0), Figure.FROG)


def test_resuming_takes_the_match_last_played_not_the_one_last_corrected():
    earlier, later = new_recorder(entries=played([(Figure.DIRECT, "white red")])), new_recorder()
    earlier.say(0, [Foul()], 99)
    assert to_resume(None).id == later.stored.id


def test_resuming_takes_a_match_last_played_by_hand_and_never_a_result_from_paper():
    by_hand, _ = new_recorder(), new_recorder()
    by_hand.play_by_hand([Foul()], 9)
    store(from_runs(GAMES["libre"], Setup(("Ann", "Bo"), {"target": (5,)}), [[5], [3]]), Origin())
    assert to_resume(None).id == by_hand.stored.id


def test_a_tap_overrides_the_announcements_file():
    recorder = new_recorder(entries=[AnnouncementList(0, (Line(1, (FROG, Shooter(1))),))])
    recorder.say(recorder.match.next_number, [DIRECT], 9)
    recorder.saw(shot("white red", 10))
    assert summary(recorder) == [("Bo", "direct", 1)]


@pytest.mark.parametrize("annotation", [Foul(), Dismissed(), Overruled(()), Shooter(1)])
def test_whatever_is_said_can_be_undone(annotation):
    recorder = new_recorder(entries=played([(Figure.DIRECT, "white red")]))
    before = recorder.match.as_json()
    recorder.say(0, [annotation], 99)
    assert recorder.match.sheet.scores[0] == 0
    recorder.undo(100)
    assert recorder.match.as_json() == before
    recorder.redo(101)
    assert recorder.match.sheet.scores[0] == 0


def test_a_missed_shot_can_be_added_between_two_others():
    recorder = new_recorder(entries=played([MISS, MISS]))
    recorder.add_missed_shot([Shooter(1), FROG, Overruled((Figure.FROG,)), PlayedOn(1)], 0)
    assert summary(recorder) == [("Ann", "direct", 0), ("Bo", "frog", 1), ("Bo", "direct", 0)]


def test_an_added_shot_leaves_what_was_said_of_the_coming_one():
    recorder = new_recorder(entries=played([MISS]))
    recorder.say(recorder.match.next_number, [FROG, Foul()], 20)
    recorder.add_missed_shot([Shooter(1), DIRECT, Overruled((Figure.DIRECT,))], 0)
    assert (recorder.match.sheet.scores, recorder.match.sheet.coming.annotations) == ((0, 1), (FROG, Foul()))


def test_a_side_with_no_turns_left_cannot_score():
    recorder = new_recorder(entries=played([MISS] * 59))
    recorder.say(recorder.match.next_number, [Shooter(0), DIRECT], 999)
    recorder.saw(shot("white red", 1000))
    assert (recorder.match.sheet.scores, recorder.match.calls[-1].review) == ((0, 0), "this side had no turns left")


def test_a_full_figure_is_refused():
    recorder = new_recorder(entries=played([(Figure.FROG, "red white")] * 5))
    with pytest.raises(UnusableInputError, match="Frog has been made five times"):
        recorder.say(recorder.match.next_number, [FROG], 100)


def test_shots_after_a_false_end_count_once_it_is_put_right():
    recorder = new_recorder(setup=Setup(("Ann", "Bo"), {"target": (2,)}), game=GAMES["libre"])
    for entry in innings("w- y+ y+ w+ w+").entries:
        recorder.saw(entry.event)
    assert (recorder.match.sheet.scores, len(recorder.match.calls), len(list(listings()))) == ((0, 2), 3, 1)
    recorder.say(2, [Ruled(point=False)], 99)
    assert load(recorder.stored.id).match.sheet.scores == (2, 1)


def test_a_correction_that_ends_a_live_match_early_hides_no_shot():
    recorder = new_recorder(setup=Setup(("Ann", "Bo"), {"target": (1,)}), game=GAMES["libre"])
    for entry in innings("w- y- w- y-").entries:
        recorder.saw(entry.event)
    recorder.say(1, [Ruled(point=True)], 99)
    assert (recorder.match.sheet.winners, len(recorder.match.calls)) == ((1,), 4)


def test_a_shot_in_a_pause_is_stored_but_does_not_count_or_take_the_figure():
    recorder = new_recorder()
    recorder.say(recorder.match.next_number, [DIRECT], 1)
    recorder.set_paused(True, 5)
    recorder.saw(shot("red", 10))
    recorder.set_paused(False, 19)
    recorder.saw(shot("white red", 20))
    match = load(recorder.stored.id).match
    assert (match.next_number, summary(recorder), match.is_paused) == (2, [("Ann", "direct", 1)], False)


@pytest.mark.parametrize("restarts", [False, True])
def test_undo_and_redo_leave_a_figure_with_the_shot_that_it_was_for(restarts):
    recorder = new_recorder()
    recorder.say(recorder.match.next_number, [DIRECT], 9)
    recorder.say(recorder.match.next_number, [FROG], 12)
    recorder.undo(13)
    recorder.redo(14)
    recorder = StoredRecorder(load(recorder.stored.id)) if restarts else recorder
    recorder.saw(shot("white red", 10))
    assert (summary(recorder), recorder.match.sheet.next_figure) == ([("Ann", "direct", 1)], Figure.FROG)


def test_a_figure_waits_for_the_real_shot_after_something_that_may_have_been_a_hand():
    recorder = new_recorder()
    recorder.heard(DIRECT, 5)
    recorder.saw(shot("", 10, is_unsure=True), is_listening=True)
    recorder.saw(shot("white red", 20), is_listening=True)
    assert summary(recorder) == [("Ann", "direct", 1)]


def test_an_entry_that_cannot_be_scored_is_not_stored_and_holds_up_no_other():
    recorder = new_recorder(CROKINOLE)
    with pytest.raises(IndexError):
        recorder.saw(shot("", 10, is_unsure=True))  # no flick
    recorder.saw(Game().shoot("r1:15").entries[0].event)
    assert len(load(recorder.stored.id).match.entries) == 1


def test_a_saved_board_leaves_room_for_corrections_to_earlier_shots():
    recorder = new_recorder(CROKINOLE, entries=Game().shoot("r1:15").shoot("b1:10 r1:15", "b1>r1").entries)
    red, black = board_of(recorder.match.sheet.discs, (0, 0)).discs
    recorder.say(1, [BoardSet((red, replace(black, value=5)), (0, 1))], 99)
    assert recorder.match.sheet.round_points == (15, 25)
    recorder.say(0, [BoardSet((red, Placed("placed", 0, 5, (-250, 0))), (1, 0))], 99)
    assert load(recorder.stored.id).match.sheet.round_points == (40, 25)


def test_a_full_disk_does_not_stop_a_match():
    recorder = new_recorder()
    recorder.catch_up()
    path = Trail("yellow", (0.123456789,) * 2000, ((0.123456789, 0.123456789),) * 2000)
    with full_disk():
        for start_s in range(0, 300, 10):
            recorder.saw(shot("red", start_s, trails=(path,)))
    assert len(load(recorder.stored.id).match.calls) == 30
    assert "Shots are still being saved" in str(recorder.trouble)


@pytest.mark.parametrize(
    "annotation",
    [
        Shooter(2),
        Shooter(-1),
        DIRECT,
        Twenties((-1, 0)),
        WholeRound(("mauve", None)),
        WholeRound(("red x", "dark")),
        WholeRound(looks=((),)),
    ],
)
def test_words_that_do_not_fit_the_match_are_not_stored(annotation):
    recorder = new_recorder(CROKINOLE)
    with pytest.raises(UnusableInputError):
        recorder.say(recorder.match.next_number, [annotation], 0)
    assert load(recorder.stored.id).match.entries == ()


def test_on_a_full_disk_shots_wait_unshown_until_there_is_room():
    recorder = new_recorder()
    with full_disk(is_room_used_up=True):
        for start_s in (10, 20):
            recorder.saw(shot("cushion " * 200, start_s))
        assert recorder.match.calls == ()
        assert str(recorder.trouble) == "The disk is full, so the match cannot be saved. Free some space."
    recorder.catch_up()
    assert recorder.trouble is None
    assert [call.player for call in load(recorder.stored.id).match.calls] == ["Ann", "Bo"]


def test_a_shot_that_was_entered_by_hand_does_not_count_again_when_its_pictures_come_late():
    recorder = new_recorder()
    recorder.play_by_hand([DIRECT, Overruled((Figure.DIRECT,))], 17)
    for start_s in (10, 20):
        recorder.saw(shot("white red", start_s))
    assert [round(call.shot.start_s) for call in recorder.match.calls] == [17, 20]
    recorder.undo(30)
    assert [round(call.shot.start_s) for call in recorder.match.calls] == [10, 20]


def back_from_an_outage(entered):
    """Bo has made four points and missed while the camera was cut off."""
    recorder = Recorder(innings("w-"))
    recorder.play_by_hand(entered, 60)
    for entry in innings("w- y+ y+ y+ y+ y-").entries[1:]:
        recorder.saw(entry.event, is_live=True)
    return recorder


def test_a_run_that_was_entered_by_hand_stands_for_all_its_shots():
    match = back_from_an_outage([Run(4)]).match
    assert (match.sheet.scores, len(match.calls), late_shots_in(match.entries)) == ((0, 4), 2, None)


@pytest.mark.parametrize(("keeps", "scores"), [(True, (0, 0)), (False, (0, 4))])
def test_the_players_choose_if_the_camera_saw_more_shots_than_they_entered(keeps, scores):
    recorder = back_from_an_outage([Ruled(point=False)])
    prompt = about_late_shots(recorder.match)
    assert "saw 5 shots where you entered 1" in str(prompt.title)
    [keep] = prompt.choices
    recorder.say(keep.about, keep.annotations, 70) if keeps else recorder.undo(70)
    assert (recorder.match.sheet.scores, about_late_shots(recorder.match)) == (scores, None)


def test_a_second_outage_leaves_the_question_about_the_first():
    recorder = back_from_an_outage([Ruled(point=False)])
    recorder.play_by_hand([Run(9)], 90)
    assert late_shots_in(recorder.match.entries) == (1, 5, 1)


def test_late_shots_follow_their_own_turns_once_the_entry_by_hand_is_undone():
    recorder = new_recorder()
    recorder.say(0, [DIRECT], 8)
    recorder.play_by_hand([Overruled(())], 27)
    recorder.saw(shot("white red", 10))
    recorder.undo(30)
    assert summary(recorder) == [("Ann", "direct", 1)]


def test_a_sweep_that_comes_late_does_not_end_a_round_before_the_one_that_was_typed():
    recorder = new_recorder(CROKINOLE)
    recorder.play_by_hand([WholeRound()], 60)
    recorder.saw(Sweep(start_s=50, end_s=52))
    assert [play.event for play in plays_in(recorder.match.entries)[0]] == [None]


def test_a_set_up_is_corrected_only_as_it_was_seen_and_as_far_as_its_paper_allows():
    setup = Setup(("Ann", "Bo"), {"target": (20,)})
    recorder = Recorder(from_runs(GAMES["libre"], setup, [[5, 5, 10], [3, 4, 8]]))
    recorder.check_setup(setup.choosing(TARGET, (20, 30)), setup)
    with pytest.raises(UnusableInputError, match="changed"):
        recorder.check_setup(setup, setup.choosing(TARGET, (30,)))
    with pytest.raises(UnusableInputError, match="target"):
        recorder.check_setup(setup.choosing(TARGET, (10,)), setup)
    with pytest.raises(UnusableInputError) as short:
        recorder.check_setup(setup.choosing(TARGET, (200,)), setup)
    assert short.value.text.code == "paper.no_longer_whole"


@pytest.mark.parametrize("ending", [RoundOver(), MatchOver()])
@pytest.mark.parametrize("misses", [3, 23])
def test_an_end_that_the_players_marked_moves_to_a_shot_that_they_add_after_it(ending, misses):
    recorder = new_recorder(CROKINOLE, entries=Game().shoot("r1:15").miss(misses).say(ending).entries)
    recorder.add_missed_shot([Shooter(0), Twenties((1, 0))], beside=misses)
    expected = [(15, 0), (20, 0)] if (ending, misses) == (MatchOver(), 23) else [(35, 0)]  # that round was shot out
    assert [each.points for each in load(1).match.sheet.rounds] == expected
    assert recorder.match.is_over == (ending == MatchOver())
    recorder.undo(999)
    assert [each.points for each in recorder.match.sheet.rounds] == [(15, 0)]


def test_a_shot_that_is_added_after_a_won_match_is_refused():
    setup = Setup(rules={"target": (15,)})
    recorder = new_recorder(CROKINOLE, setup, Game().shoot("r1:15").miss(23).entries)
    with pytest.raises(UnusableInputError, match="over by then"):
        recorder.add_missed_shot([Shooter(1), Twenties((0, 1))], beside=23)


@pytest.mark.parametrize(("ended_s", "calls"), [(90, 3), (26, 2), (21, 1)])
def test_an_end_moves_to_the_shots_that_were_held_back_when_the_players_marked_it(ended_s, calls):
    recorder = new_recorder()
    recorder.saw(shot("white", 10))
    recorder.say(0, [MatchOver()], ended_s)
    for start_s in (20, 30):
        recorder.saw(shot("white", start_s))
    first = load(1).match
    assert (len(first.calls), first.is_over, first.calls[-1].match_end) == (calls, True, MatchOver())


def test_an_end_at_what_was_no_shot_goes_to_the_shot_before():
    recorder = new_recorder(entries=played([(Figure.DIRECT, "white red"), MISS, MISS]))
    recorder.say(2, [MatchOver()], 40)
    recorder.say(2, [Dismissed()], 41)
    assert (len(recorder.match.calls), recorder.match.sheet.winners) == (2, (0,))
    recorder.say(1, [MatchOver(over=False)], 42)
    assert not recorder.match.is_over


def test_a_round_ends_where_it_did_once_a_shot_that_was_added_there_is_dismissed():
    recorder = new_recorder(CROKINOLE, entries=Game().shoot("r1:15").miss(3).say(RoundOver()).sweep().miss(2).entries)
    recorder.add_missed_shot([Shooter(0)], beside=3)
    recorder.say(recorder.match.next_number - 1, [Dismissed()], 999)
    assert recorder.match.sheet.scores == (15, 0)


def test_a_late_flick_on_a_swept_board_is_no_part_of_a_match_that_was_ended():
    game = Game().shoot("r1:15").miss(23)
    recorder = new_recorder(CROKINOLE, entries=[*game.entries, Said(23, (MatchOver(),), time_s=999)])
    for entry in game.sweep().shoot("b1:15").entries[-2:]:
        recorder.saw(entry.event)
    assert load(1).match.sheet.scores == (15, 0)


def test_an_added_shot_leaves_the_cameras_shot_its_timed_announcement():
    listed = AnnouncementList(0.0, (Line(1, (DIRECT,), 8.0),))
    recorder = new_recorder(entries=[listed, Seen(shot("white red", 10))])
    recorder.add_missed_shot([Shooter(1), Overruled(())], beside=0, is_before=True)
    assert summary(recorder) == [("Bo", None, 0), ("Ann", "direct", 1)]


@pytest.mark.parametrize("game", ["libre", "kikkeren"])
def test_a_match_that_follows_by_itself_asks_who_opened(game):
    shots = [Seen(shot("white", start_s), may_open=True) for start_s in (10, 20)]
    first = new_recorder(game=GAMES[game], entries=[*shots, Said(0, (MatchOver(),))]).match
    assert "opened" in first.following.calls[0].review
    answered = after_choice(first.following, first.following.calls[0].answers()[0], 1).calls[0]
    assert (answered.player, answered.review) == ("Bo", None)


@pytest.mark.parametrize(("match_id", "number", "correction"), [(2, 1, Dismissed()), (1, 0, MatchOver(over=False))])
def test_a_match_that_opens_with_another_shot_keeps_its_number_and_date(tmp_path, match_id, number, correction):
    (video := tmp_path / "a.mp4").write_text("a video")
    shots = [Seen(shot("white", start_s), may_open=True) for start_s in (10, 20, 30, 40)]
    match = innings("").extended(*shots, Said(0, (MatchOver(),)))
    store(match, Origin.recorded([video]))
    refile(2, date(2020, 1, 2), counts=False)
    recorder = StoredRecorder(load(match_id))
    recorder.append(Said(number, (correction,)), *[Said(1, (MatchOver(),))] * (number == 0))
    assert (recorder.stored.id, [each.id for each in listings()]) == (match_id, [2, 1])
    assert (load(2).filing, len(load(2).match.calls)) == (Filing(date(2020, 1, 2), counts=False), 2)
