import numpy as np

from referee.live import replay_buffer
from vision.video.frames import Frame


def test_a_shot_that_overflows_the_buffer_is_thinned_evenly_and_earlier_ones_go_first(monkeypatch):
    monkeypatch.setattr(replay_buffer, "MOST_BYTES", 400_000)
    buffer, rng = replay_buffer.ReplayBuffer(), np.random.default_rng(0)
    for time_s in np.arange(0, 18, 1 / 30):
        buffer.is_rolling = 1 < time_s < 4 or time_s > 10
        buffer.add(Frame.from_picture(rng.integers(0, 256, (64, 96, 3), np.uint8), time_s))
    times_s = [frame.time_s for frame in buffer.frames(0, 16)]
    assert 7.9 < times_s[0] < 8.2
    assert 1 / 30 < np.median(np.diff(times_s)) <= np.diff(times_s).max() < 0.3
