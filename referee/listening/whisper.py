"""Writing down one short utterance with Whisper."""

import json
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from tokenizers import Tokenizer
from tokenizers.decoders import ByteLevel

from messages import Message
from messages.errors import UnusableInputError
from referee.listening.model import PROMPTS
from referee.listening.phrases import Transcript
from referee.listening.sound import RATE_HZ, Samples

CONTEXT_S = 15.0  # half of Whisper's usual, for speed; with much less it stutters and mishears
TRANSCRIPTS = 5
PEAK = 0.5  # every voice is brought to this level, however far from the microphone
SPARE_TOKENS, TOKENS_PER_S = 6, 5  # a limit, since Whisper can repeat itself without end
SPECTRUM_SAMPLES, STEP_SAMPLES = 400, 160


class Whisper:
    def __init__(self, folder: Path, language: str) -> None:
        prompt = f"<|startofprev|> {PROMPTS[language]}<|startoftranscript|><|{language}|><|transcribe|><|notimestamps|>"
        try:
            # The tokenizer takes 25 MB, so it is let go before the model is loaded.
            self._prompt = (
                Tokenizer.from_file(str(folder / "tokenizer.json")).encode(prompt, add_special_tokens=False).ids
            )
            # Two threads: it works only while the balls are at rest, when the video needs little.
            self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=2)
            self._mel_filters = np.array(json.loads((folder / "preprocessor_config.json").read_bytes())["mel_filters"])
        except Exception as error:  # the tokenizer raises no narrower kind
            raise UnusableInputError(Message("listening.damaged_model", path=str(folder))) from error

    def transcripts(self, samples: Samples) -> list[Transcript]:
        """The likeliest few."""
        (found,) = self._model.generate(
            ctranslate2.StorageView.from_array(self._spectrogram(samples)),
            [self._prompt],
            beam_size=TRANSCRIPTS,
            num_hypotheses=TRANSCRIPTS,
            length_penalty=0,  # makes each score the log of the whole transcript's chance
            max_length=len(self._prompt) + SPARE_TOKENS + int(TOKENS_PER_S * len(samples) / RATE_HZ),
            return_scores=True,
        )
        return [
            Transcript(ByteLevel().decode(tokens), score)
            for tokens, score in zip(found.sequences, found.scores, strict=True)
        ]

    def _spectrogram(self, samples: Samples) -> Samples:
        """The log-mel spectrogram that Whisper was trained on, as a batch of one."""
        levelled = samples * PEAK / max(float(np.abs(samples).max()), 1e-6)
        centred = np.pad(np.pad(levelled, (0, SPECTRUM_SAMPLES)), (SPECTRUM_SAMPLES // 2, 0), mode="reflect")
        pieces = sliding_window_view(centred, SPECTRUM_SAMPLES)[::STEP_SAMPLES]
        power = np.abs(np.fft.rfft(pieces * np.hanning(SPECTRUM_SAMPLES + 1)[:-1])) ** 2
        # einsum, because a matrix product would wake the linear algebra library's threads.
        mels = np.einsum("mf,tf->mt", self._mel_filters, power)
        silence = max(int(CONTEXT_S * RATE_HZ / STEP_SAMPLES) - len(pieces), 0)
        bels = np.log10(np.maximum(np.pad(mels, ((0, 0), (0, silence))), 1e-10))
        return np.array([(np.maximum(bels, bels.max() - 8) + 4) / 4], np.float32, order="C")
