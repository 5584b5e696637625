"""How well announcements are heard from synthetic voices in a noisy room.

    uv run --extra listen python -m benchmarks.listening en en-029+m4 en-gb-x-rp+f3

A voice is one of espeak-ng's, or a Piper model's .onnx file (add `--with piper-tts` to `uv run`).
"""

import argparse
import functools
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np
from scipy.signal import fftconvolve, lfilter, resample_poly

from referee.games.kikkeren.figures import DUTCH_NAMES, Figure
from referee.listening.model import WHISPER_BASE, Model
from referee.listening.recogniser import Heard, Recogniser, load_recogniser
from referee.listening.sound import RATE_HZ, Samples, Sound

SENTENCES = {
    "en": ["{}", "{}", "{}", "I'm going for {}", "right, {}", "I think {}", "{}, please"],
    "nl": ["{}", "{}", "{}", "ik probeer {}", "goed, {}", "ik ga voor {}", "{}, denk ik"],
}
CHATTER = {
    "en": "good try|is it my turn|that is the red one|who went first|three all|what a fluke|I need two more|"
    "any questions|it is raining again|where is my cue|well played|one moment|that was perfect|not bad at all",
    "nl": "goed gespeeld|ben ik aan de beurt|dat is de rode|wie begon er|drie gelijk|wat een geluk|nog twee nodig|"
    "wil je koffie|het regent weer|waar is mijn keu|dat gaat sneller|één moment|dat was perfect|niet slecht",
}
NOISE_BELOW_VOICE_DB = (25, 15, 8)
ECHO_S = 0.4  # to die away by 60 dB
QUIET_S = 1.0
WAV_HEADER_BYTES = 44
SYNTHESIS_HZ = 22_050


def spoken(text: str, voice: str) -> Samples:
    if voice.endswith(".onnx"):
        samples = np.concatenate([piece.audio_float_array for piece in _piper(voice).synthesize(f"{text}.")])
    else:
        wav = subprocess.check_output(["espeak-ng", "-v", voice, "-s", "150", "--stdout", text])
        samples = np.frombuffer(wav[WAV_HEADER_BYTES:], np.int16) / 2**15
    return resample_poly(np.trim_zeros(samples), RATE_HZ, SYNTHESIS_HZ)


@functools.cache
def _piper(path: str) -> Any:
    from piper import PiperVoice

    return PiperVoice.load(path)


def in_a_room(voice: Samples, noise_below_db: float, random: np.random.Generator) -> Samples:
    """With echo and a low rumble, at any level from near the microphone to across the room."""
    echo = random.normal(size=round(ECHO_S * RATE_HZ)) * np.logspace(0, -3, round(ECHO_S * RATE_HZ))
    echo *= 0.5 / np.linalg.norm(echo)
    echo[0] = 1
    sound = np.pad(fftconvolve(voice, echo), round(QUIET_S * RATE_HZ))
    noise = lfilter([1], [1, -0.9], random.normal(size=len(sound)))
    sound += noise / noise.std() * voice.std() * 10 ** (-noise_below_db / 20)
    return (sound / np.abs(sound).max() * 10 ** random.uniform(-1.5, -0.3)).astype(np.float32)


def script(language: str, rounds: int, random: np.random.Generator) -> Iterator[tuple[str, Figure | None]]:
    """Each round has every figure, and two remarks that announce nothing."""
    remarks = cycle(CHATTER[language].split("|"))
    for _ in range(rounds):
        for figure in Figure:
            name = figure.english if language == "en" else random.choice(DUTCH_NAMES[figure])
            yield random.choice(SENTENCES[language]).format(name.lower()), figure
        yield from ((next(remarks), None) for _ in range(2))


def last_heard(recogniser: Recogniser, samples: Samples) -> Heard | None:
    said = list(recogniser.utterances([Sound(0.0, samples)]))
    return next(filter(None, map(recogniser.recognise, reversed(said))), None)


def outcome(heard: Heard | None, figure: Figure | None) -> str:
    if figure is None:
        return "remarks ignored" if not heard else "remarks taken for a figure" if heard.figure else "remarks unclear"
    if heard and heard.figure:
        return "figures right" if heard.figure == figure else "figures wrong"
    return "figures unclear" if heard else "figures not heard"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language", choices=SENTENCES)
    parser.add_argument("voices", nargs="+")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--model", help="another Whisper, such as openai/whisper-tiny")
    chosen = parser.parse_args()
    recogniser = load_recogniser(chosen.language, Model(chosen.model, "main") if chosen.model else WHISPER_BASE)
    random, outcomes, costs_s = np.random.default_rng(0), Counter[str](), []
    for text, figure in script(chosen.language, chosen.rounds, random):
        voice, noise_below_db = random.choice(chosen.voices), random.choice(NOISE_BELOW_VOICE_DB)
        samples = in_a_room(spoken(text, voice), noise_below_db, random)
        start_s = time.process_time()
        result = outcome(last_heard(recogniser, samples), figure)
        costs_s.append(time.process_time() - start_s)
        outcomes[result] += 1
        if result not in ("figures right", "remarks ignored"):
            print(f'"{text}" by {voice}, noise {noise_below_db} dB down: {result}', flush=True)
    for result, count in sorted(outcomes.items()):
        print(f"{result:28}{count:4}")
    print(f"CPU time per utterance: median {np.median(costs_s):.2f} s, longest {max(costs_s):.2f} s")


if __name__ == "__main__":
    main()
