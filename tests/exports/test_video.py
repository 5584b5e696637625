from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from calibration.table.table import BALL_RADIUS_MM
from messages.errors import UnusableInputError
from referee.exports.formats import Format, save
from referee.exports.match_video import MatchWithVideo
from referee.exports.video import drawn
from referee.exports.video.overlay import Overlay
from referee.games import candidates
from referee.match.entries import Seen
from referee.match.match import Match
from referee.match.setup import Setup
from referee.surfaces.calibrating import calibrate
from tests.exports.matches import CAMERA, SAMPLE, kikkeren, stroke
from vision.video.recording import Recording

SIZE = (640, 360)
SOUND_HZ = 44_100
TIMES_S = np.arange(20) / 10


@pytest.fixture(scope="module")
def view():
    return calibrate(
        [cv2.resize(next(Recording(SAMPLE).frames()).picture(), SIZE, interpolation=cv2.INTER_AREA)], candidates(None)
    )


def film(path, view, *, times_s=TIMES_S, drift_px_s=0.0, beep_s=None, sound_from_s=0.0):
    """A still table, whose picture slides downwards. The sound is one channel with one beep."""
    with av.open(str(path), "w") as file:
        video = file.add_stream("libx264", 10, options={"preset": "ultrafast"}, width=SIZE[0], height=SIZE[1])
        video.codec_context.time_base = Fraction(1, 1000)
        video.codec_context.colorspace = 1
        audio = None if beep_s is None else file.add_stream("pcm_s16le", SOUND_HZ, layout="mono")
        for time_s in times_s:
            frame = av.VideoFrame.from_ndarray(np.roll(view.picture, round(drift_px_s * time_s), axis=0), "bgr24")
            frame.pts, frame.time_base = round(time_s * 1000), Fraction(1, 1000)
            file.mux(video.encode(frame))
        file.mux(video.encode(None))
        if audio:
            ticks = np.arange(round(sound_from_s * SOUND_HZ), 2 * SOUND_HZ)
            wave = 20_000 * np.sin(ticks / 8) * (np.abs(ticks / SOUND_HZ - beep_s) < 0.02)
            for first in range(0, len(ticks), 1000):
                frame = av.AudioFrame.from_ndarray(wave[None, first : first + 1000].astype(np.int16), "s16", "mono")
                frame.sample_rate, frame.pts = SOUND_HZ, int(ticks[first])
                file.mux(audio.encode(frame))
    return path


def refereed(view, *paths, from_s=0.0):
    match = Match(view.game, view.scene, Setup(), [Seen(stroke(0.2, ""))])
    out = paths[0].with_name("out.mp4")
    save(MatchWithVideo(match, paths, from_s, np.inf, view.picture, paths), Format.VIDEO, out)
    return out


def pictures_of(path):
    with av.open(str(path)) as file:
        return {round(frame.time, 3): frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)}


def beeps_s(path):
    with av.open(str(path)) as file:
        frames = list(file.decode(audio=0))
    loud_s = np.concatenate([each.time + np.flatnonzero(each.to_ndarray()[0] > 0.2) / each.rate for each in frames])
    return [beep.mean() for beep in np.split(loud_s, np.flatnonzero(np.diff(loud_s) > 0.1) + 1)]


def test_browsers_can_play_it_and_every_frame_keeps_its_time(tmp_path, view):
    times_s = [0, 0.1, 0.15, 0.6, 0.633, 1.2]
    out = refereed(view, film(tmp_path / "in.mkv", view, times_s=times_s))
    with av.open(str(out)) as file:
        (stream,) = file.streams
        coded = stream.codec_context
        assert (coded.name, coded.pix_fmt, coded.width, coded.height, coded.colorspace) == ("h264", "yuv420p", *SIZE, 1)
    assert out.read_bytes().index(b"moov") < out.read_bytes().index(b"mdat")
    assert list(pictures_of(out)) == times_s


def test_the_colours_are_those_of_the_recording(tmp_path, view):
    given = film(tmp_path / "in.mkv", view)
    before, after = (next(Recording(path).frames()).picture() for path in (given, refereed(view, given)))
    assert np.median(after[150:210], (0, 1)) == pytest.approx(np.median(before[150:210], (0, 1)), abs=3)


def test_a_trail_stays_on_the_table_when_the_camera_moves(tmp_path, view):
    picture = pictures_of(refereed(view, film(tmp_path / "in.mkv", view, drift_px_s=10)))[1.5]
    x, y = view.scene.camera.project((100, 0), BALL_RADIUS_MM)
    redness = picture[round(y) - 30 : round(y) + 30, round(x) - 5 : round(x) + 5, 0].mean(axis=1)
    assert redness.argmax() - 30 == pytest.approx(15, abs=1)


def test_sound_keeps_in_step_across_a_late_start_a_silent_file_and_joins(tmp_path, view):
    first = film(tmp_path / "1.mov", view, beep_s=1.0)
    silent = film(tmp_path / "2.mov", view)
    late = film(tmp_path / "3.mkv", view, beep_s=1.5, sound_from_s=0.7)
    before_late_s = Recording(first).duration_s + Recording(silent).duration_s
    out = refereed(view, first, silent, late, from_s=0.5)
    assert beeps_s(out) == pytest.approx([0.5, before_late_s + 1.0], abs=0.025)


def test_large_and_fast_video_is_brought_down_to_what_phones_play(tmp_path, view, monkeypatch):
    monkeypatch.setattr(drawn, "MOST_PIXELS", 320 * 180)
    pictures = pictures_of(refereed(view, film(tmp_path / "in.mkv", view, times_s=np.arange(12) / 120)))
    assert [picture.shape for picture in pictures.values()] == [(180, 320, 3)] * 6


def test_an_interrupted_video_leaves_the_earlier_one_and_nothing_else(tmp_path, view, monkeypatch):
    refereed(view, source := film(tmp_path / "in.mkv", view))
    earlier = (tmp_path / "out.mp4").read_bytes()

    def draw(self, picture, camera, time_s):
        if time_s > 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(Overlay, "draw", draw)
    with pytest.raises(KeyboardInterrupt):
        refereed(view, source)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.mkv", "out.mp4"]
    assert (tmp_path / "out.mp4").read_bytes() == earlier


def test_the_source_is_never_replaced(tmp_path, view):
    source = film(tmp_path / "out.mp4", view, times_s=[0])
    with pytest.raises(UnusableInputError, match="is an input"):
        refereed(view, source)


def drawn_at(time_s, match, size=SIZE, end_s=np.inf):
    picture = np.full((size[1], size[0], 3), 128, np.uint8)
    Overlay(match, size, end_s).draw(picture, CAMERA.resized(size), time_s)
    return picture


def test_the_score_and_the_call_wait_until_the_shot_is_over():
    before, during, after, later = (drawn_at(time_s, kikkeren()) for time_s in (0, 3.9, 4.1, 11))
    top, bottom = slice(0, 60), slice(-60, None)
    assert np.array_equal(before[top], during[top])
    assert not np.array_equal(during[top], after[top])
    assert not np.array_equal(during[bottom], after[bottom])
    assert (later[60:] == 128).all()


def test_a_clip_that_ends_with_its_shot_still_shows_the_call():
    assert np.array_equal(drawn_at(3.9, kikkeren(), end_s=4)[-60:], drawn_at(4.1, kikkeren())[-60:])


@pytest.mark.parametrize("size", [(180, 320), (1080, 1920)])
def test_any_name_fits_an_upright_picture(size):
    picture = drawn_at(24.1, kikkeren(("Wolfeschlegelsteinhausenbergerdorff " * 2, "李明 \udcff")), size)
    assert (picture[:, -3:] == 128).all()
    assert (picture[:20] != 128).any()
