"""Files as cameras and editors write them all give the frames of a clean one."""

from fractions import Fraction

import av
import numpy as np
import pytest

from calibration.errors import UnusableInputError
from vision.footage import Footage
from vision.recording import Recording

WIDTH, HEIGHT, RATE = 160, 96, 25


def picture(number):
    """Noise, so that packets are large, with a white patch at the top left."""
    image = np.random.default_rng(number).integers(60, 100, (HEIGHT, WIDTH, 3), np.uint8)
    image[:24, :40] = 255
    return image


def write(
    path, count=50, codec="libx264", pixels="yuv420p", first=0, times=None, rotation=0, aspect=None, options=None
):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(
            codec, RATE, {"g": "10"} | (options or {}), width=WIDTH, height=HEIGHT, pix_fmt=pixels
        )
        if aspect:
            stream.codec_context.sample_aspect_ratio = aspect
        if rotation:
            stream.set_display_rotation(rotation)
        for number in times or range(count):
            frame = av.VideoFrame.from_ndarray(picture(number))
            frame.pts, frame.time_base = first + number, Fraction(1, RATE)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def times_of(source):
    return [frame.time_s for frame in source.frames()]


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("Café 20:15 (1).mp4", {}),
        ("ten-bit.mp4", {"pixels": "yuv420p10le"}),
        ("hevc.mp4", {"codec": "libx265", "options": {"x265-params": "log-level=none"}}),
        ("webcam.avi", {"codec": "mjpeg", "pixels": "yuvj422p"}),
        ("late-clock.ts", {"first": 90_000}),
    ],
)
def test_any_form_gives_the_same_frames(tmp_path, name, form):
    recording = Recording(write(tmp_path / name, 12, **form))
    frames = list(recording.frames())
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(12) / RATE, abs=0.002)
    assert frames[5].picture()[4:20, 4:36].mean() == pytest.approx(255, abs=5)
    assert frames[5].picture()[40:].mean() == pytest.approx(80, abs=5)
    assert recording.notices == []


def test_times_come_from_the_file_and_not_from_the_rate(tmp_path):
    assert times_of(Recording(write(tmp_path / "uneven.mkv", times=[0, 1, 2, 7, 8, 20]))) == pytest.approx(
        [0, 0.04, 0.08, 0.28, 0.32, 0.8]
    )


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_phone_is_shown_upright(tmp_path, degrees):
    shown = next(Recording(write(tmp_path / "phone.mov", 3, rotation=degrees)).frames()).picture()
    assert np.array_equal(shown[..., 1] > 170, np.rot90(picture(0), degrees // 90)[..., 1] > 170)


def test_wide_pixels_are_made_square(tmp_path):
    assert next(Recording(write(tmp_path / "wide.mp4", 3, aspect=Fraction(3, 2))).frames()).size == (240, HEIGHT)


def test_interlaced_video_gives_both_pictures_of_each_frame(tmp_path):
    times_s = times_of(Recording(write(tmp_path / "camcorder.ts", 12, options={"flags": "+ildct+ilme"})))
    assert np.diff(times_s) == pytest.approx(0.02, abs=0.001)


def test_a_cut_off_file_gives_what_it_has_and_says_where_it_ends(tmp_path):
    path = write(tmp_path / "cut.mkv", 100)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    recording = Recording(path)
    assert times_of(recording)[-1] == pytest.approx(2, abs=0.5)
    assert [(notice.kind, round(notice.time_s)) for notice in recording.notices] == [("damage", 2)]


def test_reading_goes_on_after_damage(tmp_path):
    path = write(tmp_path / "spoilt.ts", 100)
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 3000] = bytes(3000)
    path.write_bytes(data)
    recording = Recording(path)
    assert times_of(recording)[-1] == pytest.approx(3.96)
    assert [(notice.kind, round(notice.time_s)) for notice in recording.notices] == [("damage", 2)]


def test_joined_files_are_one_recording(tmp_path):
    parts = [write(tmp_path / f"part{number}.mp4", 25) for number in (1, 2)]
    assert times_of(Footage(parts)) == pytest.approx(np.arange(50) / RATE)
    assert times_of(Footage(parts, 0.5, 1.5)) == pytest.approx(np.arange(13, 38) / RATE)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "does not exist"),
        (b"", "is empty"),
        (b"some text\n" * 99, "not a video"),
        (b"\0\0\0\x20ftypisom", "damaged"),
    ],
    ids=["missing", "empty", "text", "no index"],
)
def test_an_unusable_file_is_refused(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "match.mp4").write_bytes(content)
    with pytest.raises(UnusableInputError, match=cause):
        Recording(tmp_path / "match.mp4")
