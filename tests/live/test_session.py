"""From frames to a stored match."""

import io
from dataclasses import replace

import av
import numpy as np
import pytest

from messages.errors import UnusableInputError
from referee.exports.clip import encoded_clip
from referee.games.kikkeren.figures import Figure
from referee.listening.recogniser import Heard
from referee.live.replay import Replays
from referee.live.replay_buffer import ReplayBuffer
from referee.live.scoreboard import Scoreboard
from referee.live.snapshot import Snapshot
from referee.live.worker import COVERED
from referee.match.setup import Setup
from referee.scoring.recording import VideoScorer
from referee.scoring.settings import Settings
from referee.storage.archive import listings, to_resume
from referee.storage.files import read_announcements
from referee.storage.matches import load
from tests.crokinole.notation import Game
from tests.kikkeren.notation import MISS, played, shot
from tests.live.staging import ANN_AND_BO, CROKINOLE, KIKKEREN, calibrated_on, new_recorder, staged_session
from tests.storage.disks import full_disk
from vision.video.frames import Frame


def starts_s(session):
    return [round(call.shot.start_s) for call in session.snapshot.stored.match.calls]


@pytest.mark.slow
@pytest.mark.parametrize(("video", "typed"), [(KIKKEREN, KIKKEREN.with_suffix(".txt")), (CROKINOLE, None)])
def test_live_calls_equal_those_of_score(video, typed):
    (scored,) = VideoScorer([video], Settings(typed, ANN_AND_BO.players, to_s=18)).run()
    said = read_announcements(typed).said if typed else ()
    with staged_session(video, starts_at_once=True, announcements=said) as (session, play_to):
        play_to(18)
    assert len(scored.calls) >= 2
    assert session.snapshot.stored.match.as_json() | {"warnings": []} == scored.as_json() | {"warnings": []}


def test_a_table_is_cleared_of_its_match_and_camera_once_play_has_stopped():
    with staged_session(CROKINOLE, starts_at_once=True) as (session, play_to):
        play_to(1)
        match_id, worker = session.snapshot.match_id, session.snapshot.worker
        with pytest.raises(UnusableInputError, match="Pause it first"):
            session.clear(replacing=match_id)
        session.do(Scoreboard.pause, match_id)
        with pytest.raises(UnusableInputError):
            session.clear(replacing=None)
        session.clear(replacing=match_id)
        assert (session.snapshot, worker.feed.source.is_closed) == (Snapshot(), True)
        assert to_resume(None).id == match_id


def test_shots_before_the_start_or_in_a_pause_do_not_count_and_the_next_players_need_no_restart():
    with staged_session(CROKINOLE) as (session, play_to):
        play_to(5)
        session.do(Scoreboard.start, ANN_AND_BO, replacing=session.snapshot.match_id)
        play_to(7)
        session.do(Scoreboard.pause, 1)  # while a disc slides, which counts all the same
        session.do(Scoreboard.play_on, 1, replacing=1)
        play_to(9)
        session.do(Scoreboard.pause, 1)
        play_to(12.5)
        session.do(Scoreboard.play_on, 1, replacing=1)
        play_to(15.5)
        assert starts_s(session) == [pytest.approx(6.5, abs=0.5), pytest.approx(13.5, abs=0.5)]
        first = session.snapshot.stored.id
        session.do(Scoreboard.start, Setup(("Cy", "Di")), replacing=session.snapshot.match_id)
        play_to(19)
        assert [call.player for call in session.snapshot.stored.match.calls] == ["Cy"]
        assert (len(session.looking_at(first).match.calls), session.snapshot.is_counting) == (2, True)
    assert [notice.kind for notice in load(first).match.notices] == ["skipped"]
    assert [each.result.sides for each in listings()] == [("Cy", "Di"), ("Ann", "Bo")]


@pytest.mark.slow
def test_crokinole_goes_on_after_a_restart_with_the_same_discs_and_colours():
    def rulings(match):
        return [(call.side, call.valid, call.twenties, call.round_points, call.review) for call in match.calls]

    with staged_session(CROKINOLE, starts_at_once=True) as (unbroken, play_to):
        play_to(19)
    with staged_session(CROKINOLE, starts_at_once=True) as (_, play_to):
        play_to(12.5)
    with staged_session(CROKINOLE, from_s=12.5, resumed=to_resume(None)) as (resumed, play_to):
        play_to(19)
    assert len(resumed.snapshot.stored.match.calls) == 5
    assert rulings(resumed.snapshot.stored.match) == rulings(unbroken.snapshot.stored.match)


def test_a_covered_camera_is_shown_as_such_and_picked_up_again():
    def covered(frame):
        return Frame.from_picture(frame.picture() // 100, frame.time_s) if 0.3 < frame.time_s < 1.8 else frame

    with staged_session(KIKKEREN, change=covered, starts_at_once=True) as (session, play_to):
        play_to(1.7)
        assert session.snapshot.worker.trouble == COVERED
        play_to(9)
        assert (session.snapshot.worker.trouble, starts_s(session)) == (None, [3])
        assert [notice.kind for notice in session.snapshot.stored.match.notices] == ["skipped"]


def test_a_flagged_shot_keeps_its_replay_and_still_frames_are_forgotten():
    with staged_session(KIKKEREN, starts_at_once=True) as (session, play_to):
        play_to(9)
        call = session.snapshot.stored.match.call(0)
        assert call.deciding_s == pytest.approx(5.25, abs=0.05)  # yellow reaches red
        assert call.review == "no figure was announced"
        with pytest.raises(UnusableInputError, match="no pictures"):
            encoded_clip(session.snapshot.worker.replays.frames(0, 0.5))
        replays, stored = Replays(), session.snapshot.stored
        replays.keep(stored, ReplayBuffer())  # a buffer that has lost the pictures
        session.replays.finish()
        assert replays.of(stored, call, is_whole=True)
    with av.open(io.BytesIO(Replays().of(load(1), call, is_whole=False))) as replay:  # as after a restart
        times_s = [frame.time for frame in replay.decode(video=0)]
    assert load(1).match.call(0).shot.camera.lens.size == (1280, 720)
    assert times_s == pytest.approx(np.arange(45) / 30, abs=0.001)


def test_a_pause_survives_resuming_and_a_running_match_is_never_taken():
    with staged_session(CROKINOLE, starts_at_once=True) as (session, _):
        session.do(Scoreboard.pause, 1)
        assert to_resume(None) is None
    assert to_resume("another camera") is None
    with staged_session(CROKINOLE, resumed=to_resume(str(CROKINOLE))) as (session, play_to):
        play_to(5)
        assert (session.snapshot.is_paused, starts_s(session)) == (True, [])


def test_shots_that_wait_on_a_full_disk_survive_another_match():
    with staged_session(KIKKEREN, starts_at_once=True) as (session, _):
        with full_disk(is_room_used_up=True):
            session.do(Scoreboard.saw, shot("cushion " * 200, 10))
            assert session.snapshot.stored.match.calls == ()
        session.do(Scoreboard.start, Setup(("Cy", "Di")), replacing=session.snapshot.match_id)
        session.do(Scoreboard.catch_up)
    assert (len(load(1).match.calls), session.trouble) == (1, None)


def test_shots_that_come_late_go_to_the_match_in_which_they_were_played():
    with staged_session(KIKKEREN, starts_at_once=True) as (session, play_to):
        play_to(2)
        session.do(Scoreboard.start, Setup(("Cy", "Di")), replacing=1)
        session.do(Scoreboard.heard, Heard(Figure.DIRECT, 0.5))
        session.do(Scoreboard.saw, shot("red white", 1))
        assert (load(1).match.sheet.scores, session.snapshot.stored.match.entries) == ((1, 0), ())
        session.do(Scoreboard.delete, 1)
        session.do(Scoreboard.saw, shot("red white", 1.5))
        assert session.snapshot.stored.match.entries == ()


def test_three_cannot_play_crokinole():
    with staged_session(CROKINOLE) as (session, _), pytest.raises(UnusableInputError, match="2 or 4 players"):
        session.do(Scoreboard.start, Setup(("Ann", "Bo", "Cy")), replacing=session.snapshot.match_id)


def test_a_loose_fit_is_among_the_warnings_of_the_match():
    with staged_session(CROKINOLE) as (session, play_to):
        play_to(0.5)
        session.do(Scoreboard.start, ANN_AND_BO, replacing=session.snapshot.match_id)
        found = calibrated_on(CROKINOLE)
        assert session.snapshot.stored.match.warnings == []
        loose = replace(found.scene, board=replace(found.scene.board, is_confirmed=False))
        session.do(Scoreboard.calibrated, replace(found, scene=loose))
        assert ["fit loosely" in str(each.text) for each in session.snapshot.stored.match.warnings] == [True]


@pytest.mark.parametrize("then", ["an older match", "two more", "another and back"])
def test_late_shots_find_their_match_whatever_was_shown_meanwhile(then):
    older = new_recorder(entries=played([MISS] * 3)).stored.id
    with staged_session(KIKKEREN, starts_at_once=True) as (session, play_to):
        play_to(2)
        first = session.snapshot.match_id
        if then != "an older match":
            session.do(Scoreboard.start, Setup(("Cy", "Di")), replacing=first)
        if then == "two more":
            session.do(Scoreboard.start, Setup(("Ed", "Flo")), replacing=session.snapshot.match_id)
        else:
            session.do(
                Scoreboard.play_on, older if then == "an older match" else first, replacing=session.snapshot.match_id
            )
        session.do(Scoreboard.saw, shot("red white", 1))
    assert (len(load(first).match.calls), len(load(older).match.calls)) == (1, 3)


def test_the_clock_is_put_past_a_match_that_waits_for_its_surface():
    waiting = new_recorder(CROKINOLE, entries=Game().miss(20).entries).stored
    with staged_session(KIKKEREN) as (session, play_to):
        play_to(1)
        session.do(Scoreboard.play_on, waiting.id, replacing=None)
        assert session.snapshot.worker.feed.present_s >= waiting.match.end_s
