from itertools import pairwise

import numpy as np
import pytest

from referee.listening.sound import RATE_HZ, Sound
from referee.listening.utterances import LONGEST_S, WINDOW_S, utterances
from tests.listening.tones import FROG, loud, sounds, speech


def spans_s(heard):
    return np.array([(each.start_s, each.end_s) for each in utterances(heard, loud)])


def test_a_pause_parts_utterances_and_a_breath_does_not():
    found = spans_s(sounds({1.0: FROG, 1.8: FROG, 3.0: FROG}, 5))
    assert found == pytest.approx(np.array([(1.0, 2.4), (3.0, 3.6)]), abs=WINDOW_S)


def test_speech_at_the_very_end_is_kept():
    assert len(spans_s(sounds({1.0: FROG}, 1.6))) == 1


def test_a_click_is_no_utterance():
    samples = np.zeros(RATE_HZ, np.float32)
    samples[4000:4200] = 1
    assert len(spans_s([Sound(0.0, samples)])) == 0


def test_a_gap_in_the_sound_shifts_nothing():
    found = spans_s([Sound(0.0, speech({}, 1)), Sound(10.0, speech({1.0: FROG}, 3))])
    assert found == pytest.approx(np.array([(11.0, 11.6)]), abs=WINDOW_S)


def test_endless_talk_comes_in_short_pieces_that_overlap():
    found = list(utterances([Sound(0.0, np.ones(20 * RATE_HZ, np.float32))], loud))
    assert max(len(each.samples) for each in found) <= (LONGEST_S + 2 * WINDOW_S) * RATE_HZ
    assert all(later.start_s < earlier.end_s - 1 for earlier, later in pairwise(found))
    assert found[-1].end_s == pytest.approx(20, abs=WINDOW_S)
