import pytest

from referee.listening.sources import Pushed
from referee.live.hearing import UNHEARD, hearing
from referee.rules.kikkeren.figures import Figure
from referee.rules.kikkeren.words import Announced
from tests.kikkeren.notation import played
from tests.listening.tones import DIRECT, FROG, RATE_HZ, TONE_EAR, speech
from tests.live.staging import KIKKEREN, new_scorer, staged_evening, until


@pytest.fixture
def microphone():
    return Pushed()


def utter(microphone, phrase):
    microphone.push(speech({0.3: phrase}, 2), RATE_HZ)


def test_a_heard_figure_is_shown_at_once_and_a_tap_overrides_it(microphone):
    with (
        staged_evening(KIKKEREN, starts_at_once=True, unannounced=UNHEARD) as (evening, play_to),
        hearing(evening, "en", microphone, TONE_EAR),
    ):
        play_to(2.5)
        utter(microphone, FROG)
        until(lambda: evening.heard)
        assert evening.scorer.match.sheet.next_figure == Figure.FROG
        with evening.scoring() as scorer:
            scorer.say_in_advance([Announced(Figure.DIRECT)], evening.now_s)
        utter(microphone, FROG)
        play_to(18)
    tapped, unheard = evening.scorer.match.calls
    assert (tapped.announced, tapped.points) == (Figure.DIRECT, 1)
    assert unheard.review == "no announcement was heard clearly"


def test_a_full_figure_is_refused_and_another_can_be_said(microphone):
    stored = new_scorer(entries=played([(Figure.FROG, "red white")] * 5)).stored
    with (
        staged_evening(KIKKEREN, from_s=48, resumed=stored, unannounced=UNHEARD) as (evening, _),
        hearing(evening, "en", microphone, TONE_EAR),
    ):
        utter(microphone, FROG)
        _, refusal = until(lambda: evening.heard)
        assert (refusal, evening.scorer.match.sheet.next_figure) == (
            "Frog has been made five times. Announce another figure.",
            None,
        )
        utter(microphone, DIRECT)
        until(lambda: evening.scorer.match.sheet.next_figure == Figure.DIRECT)
