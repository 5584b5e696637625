import pytest

from messages.errors import UnusableInputError
from referee.games.kikkeren.figures import Figure
from referee.listening.recogniser import Recogniser
from referee.listening.recorded import LITTLE_HEARD, SoundTrackListener, listen_to
from referee.listening.sound import sound_track_of
from tests.listening.tones import CHATTER, DIRECT, FROG, MUMBLE, TONE_RECOGNISER, loud, read_tone, sounds, write_video
from vision.events import Shot
from vision.video.footage import Footage

SHOTS = [Shot(start_s=4, end_s=7), Shot(start_s=11, end_s=14)]


def figures_heard(listener):
    return [heard and heard.figure for heard in map(listener.heard_before, SHOTS)]


def heard_in(footage):
    return [TONE_RECOGNISER.recognise(each) for each in TONE_RECOGNISER.utterances(sound_track_of(footage))]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        pytest.param({2: FROG, 9: DIRECT}, [Figure.FROG, Figure.DIRECT], id="one each"),
        pytest.param({1: FROG, 3: DIRECT}, [Figure.DIRECT, None], id="the last counts, and only once"),
        pytest.param({1: FROG, 3: CHATTER}, [Figure.FROG, None], id="other talk changes nothing"),
        pytest.param({1: FROG, 3: MUMBLE}, [None, None], id="an unclear change of mind is not guessed"),
        pytest.param({1: MUMBLE, 3: FROG}, [Figure.FROG, None], id="said again"),
        pytest.param({2: FROG, 5: DIRECT}, [Figure.FROG, None], id="talk while the balls roll"),
        pytest.param({3.5: FROG, 6.5: DIRECT}, [Figure.FROG, None], id="talk belongs where most of it is"),
        pytest.param({6.9: DIRECT}, [None, Figure.DIRECT], id="begun as the balls stop"),
    ],
)
def test_which_figure_a_shot_gets(said, expected):
    assert figures_heard(SoundTrackListener(sounds(said, 15), TONE_RECOGNISER)) == expected


def test_only_talk_that_can_count_is_recognised():
    recognised = []
    recogniser = Recogniser(loud, lambda samples: recognised.append(samples) or read_tone(samples))
    figures_heard(SoundTrackListener(sounds({1: CHATTER, 3: FROG, 5: CHATTER, 9: DIRECT, 12: CHATTER}, 15), recogniser))
    assert len(recognised) == 2


@pytest.mark.parametrize(("said", "notices"), [({2: CHATTER}, [LITTLE_HEARD]), ({2: FROG}, [])])
def test_a_match_in_which_nothing_is_heard_gets_a_warning(said, notices):
    listener = SoundTrackListener(sounds(said, 15), TONE_RECOGNISER)
    figures_heard(listener)
    assert listener.notices == notices


def test_so_does_one_in_which_a_few_figures_are_heard():
    listener = SoundTrackListener(sounds({2: DIRECT}, 22), TONE_RECOGNISER)
    for shot in (*SHOTS, Shot(start_s=18, end_s=21)):
        listener.heard_before(shot)
    assert listener.notices == [LITTLE_HEARD]


@pytest.mark.parametrize("name", ["match.mp4", "match.mkv", "match.ts"])
def test_times_count_from_the_first_picture(tmp_path, name):
    (heard,) = heard_in(Footage([write_video(tmp_path / name, {2: FROG}, 4, clock_start_s=100)]))
    assert (heard.figure, heard.time_s) == (Figure.FROG, pytest.approx(2.3, abs=0.2))


def test_a_part_of_joined_files(tmp_path):
    first = write_video(tmp_path / "1.mp4", {1: DIRECT, 4: FROG}, 6)
    second = write_video(tmp_path / "2.mp4", {1: DIRECT, 4: FROG}, 6, rate_hz=22050)
    heard = heard_in(Footage([first, second], from_s=3, to_s=9))
    assert [each.figure for each in heard] == [Figure.FROG, Figure.DIRECT]
    assert [each.time_s for each in heard] == pytest.approx([4.3, 7.3], abs=0.1)


def test_a_file_with_no_sound_is_refused_before_any_model_is_needed(tmp_path):
    footage = Footage([write_video(tmp_path / "1.mp4", {}, 1), write_video(tmp_path / "2.mp4", None, 1)])
    with pytest.raises(UnusableInputError, match=r"2\.mp4 has no sound track.*--announcements"):
        listen_to(footage, "en")
