"""A stand-in for speech that needs no model: each phrase is a tone of its own pitch."""

from fractions import Fraction

import av
import numpy as np

from referee.listening.phrases import Transcript
from referee.listening.recogniser import Recogniser
from referee.listening.sound import RATE_HZ, Sound

PHRASES = ["Frog.", "Direct.", "I'll try two cushions.", "Nice shot.", "Mumble cushions."]
FROG, DIRECT, TWO_CUSHIONS, CHATTER, MUMBLE = PHRASES
PITCH_STEP_HZ = 300
PHRASE_S = 0.6


def speech(said, length_s, rate_hz=RATE_HZ):
    """`said` has the phrases by the time at which each starts."""
    times_s = np.arange(round(length_s * rate_hz)) / rate_hz
    samples = np.zeros(len(times_s), np.float32)
    for start_s, phrase in said.items():
        during = (start_s <= times_s) & (times_s < start_s + PHRASE_S)
        samples[during] = 0.5 * np.sin(2 * np.pi * PITCH_STEP_HZ * (PHRASES.index(phrase) + 1) * times_s[during])
    return samples


def sounds(said, length_s):
    return [Sound(0.0, speech(said, length_s))]


def loud(window):
    return float(np.abs(window).max() > 0.1)


def read_tone(samples):
    pitch_hz = np.abs(np.fft.rfft(samples)).argmax() * RATE_HZ / len(samples)
    return [Transcript(PHRASES[round(pitch_hz / PITCH_STEP_HZ) - 1], -0.1)]


TONE_RECOGNISER = Recogniser(loud, read_tone)


def write_video(path, said, length_s, *, clock_start_s=0, rate_hz=8000):
    """Black pictures, with no sound track if `said` is None."""
    with av.open(str(path), "w") as container:
        video = container.add_stream("libx264", rate=5, width=64, height=64)
        track = None if said is None else container.add_stream("aac", rate=rate_hz, layout="stereo")
        for number in range(length_s * 5):
            picture = av.VideoFrame.from_ndarray(np.zeros((64, 64, 3), np.uint8), format="rgb24")
            picture.pts, picture.time_base = clock_start_s * 5 + number, Fraction(1, 5)
            container.mux(video.encode(picture))
        container.mux(video.encode())
        if track:
            samples = speech(said, length_s, rate_hz)
            frame = av.AudioFrame.from_ndarray(np.array([samples, samples]), format="fltp", layout="stereo")
            frame.sample_rate, frame.pts, frame.time_base = rate_hz, clock_start_s * rate_hz, Fraction(1, rate_hz)
            container.mux([*track.encode(frame), *track.encode()])
    return path
