"""From frames to a stored match."""

import io

import av
import numpy as np
import pytest

from calibration.errors import UnusableInputError
from referee.announcements.typed import read_announcements
from referee.live.replay import clip
from referee.live.watching.lookout import COVERED
from referee.rules.sheet import Setup
from referee.scoring import Options, Scoring
from referee.storage.matches import latest_live, listings, load
from tests.live.staging import ANN_AND_BO, CROKINOLE, KIKKEREN, staged_evening
from vision.frames import Frame


def starts_s(evening):
    return [round(call.shot.start_s) for call in evening.scorer.match.calls]


@pytest.mark.parametrize(("video", "typed"), [(KIKKEREN, KIKKEREN.with_suffix(".txt")), (CROKINOLE, None)])
def test_live_calls_equal_those_of_score(video, typed):
    (scored,) = Scoring([video], Options(typed, ANN_AND_BO.players, to_s=18)).run()
    said = read_announcements(typed).said if typed else ()
    with staged_evening(video, starts_at_once=True, announcements=said) as (evening, play_to):
        play_to(18)
    assert len(scored.calls) >= 2
    assert evening.scorer.match.as_json() | {"warnings": []} == scored.as_json() | {"warnings": []}


def test_shots_before_the_start_or_in_a_pause_do_not_count_and_the_next_players_need_no_restart():
    with staged_evening(CROKINOLE) as (evening, play_to):
        play_to(5)
        evening.start(ANN_AND_BO)
        play_to(7)
        evening.pause(True)  # while a disc slides, which counts all the same
        evening.pause(False)
        play_to(9)
        evening.pause(True)
        play_to(12.5)
        evening.pause(False)
        play_to(15.5)
        assert starts_s(evening) == [pytest.approx(6.5, abs=0.5), pytest.approx(13.5, abs=0.5)]
        first = evening.scorer.stored.id
        evening.start(Setup(("Cy", "Di")))
        play_to(19)
        assert [call.player for call in evening.scorer.match.calls] == ["Cy"]
        evening.open(load(first))
        assert (len(starts_s(evening)), evening.is_paused) == (2, True)
    assert [notice.kind for notice in load(first + 1).match.notices] == ["skipped"]
    assert [each.result.sides for each in listings()] == [("Cy", "Di"), ("Ann", "Bo")]


def test_crokinole_goes_on_after_a_restart_with_the_same_discs_and_colours():
    def rulings(match):
        return [(call.side, call.valid, call.twenties, call.round_points, call.review) for call in match.calls]

    with staged_evening(CROKINOLE, starts_at_once=True) as (unbroken, play_to):
        play_to(19)
    with staged_evening(CROKINOLE, starts_at_once=True) as (_, play_to):
        play_to(12.5)
    with staged_evening(CROKINOLE, from_s=12.5, resumed=latest_live()) as (resumed, play_to):
        play_to(19)
    assert len(resumed.scorer.match.calls) == 5
    assert rulings(resumed.scorer.match) == rulings(unbroken.scorer.match)


def test_a_covered_camera_is_shown_as_such_and_picked_up_again():
    def covered(frame):
        return Frame.from_picture(frame.picture() // 100, frame.time_s) if 0.3 < frame.time_s < 1.8 else frame

    with staged_evening(KIKKEREN, change=covered, starts_at_once=True) as (evening, play_to):
        play_to(1.7)
        assert evening.lookout.trouble == COVERED
        play_to(9)
        assert (evening.lookout.trouble, starts_s(evening)) == (None, [3])
        assert [notice.kind for notice in evening.scorer.match.notices] == ["skipped"]


def test_a_replay_shows_the_deciding_moment_and_still_frames_are_forgotten():
    with staged_evening(KIKKEREN, starts_at_once=True) as (evening, play_to):
        play_to(9)
        deciding_s = evening.scorer.part.deciding_s(evening.scorer.call(0))
        assert deciding_s == pytest.approx(5.25, abs=0.05)  # yellow reaches red
        with av.open(io.BytesIO(clip(evening.frames(deciding_s - 0.5, deciding_s + 0.5)))) as replay:
            times_s = [frame.time for frame in replay.decode(video=0)]
        assert times_s == pytest.approx(np.arange(30) / 30, abs=0.001)
        with pytest.raises(UnusableInputError, match="no pictures"):
            clip(evening.frames(0, 0.5))


def test_three_cannot_play_crokinole():
    with staged_evening(CROKINOLE) as (evening, _), pytest.raises(UnusableInputError, match="2 or 4 players"):
        evening.start(Setup(("Ann", "Bo", "Cy")))
