"""The speech model, and what it is told in each language."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Model:
    repository: str  # on Hugging Face
    revision: str


# A fixed revision, because the limits in `phrases` go with these weights.
WHISPER_BASE = Model("openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb")

# Whisper takes a hint for what was said just before, and so expects the same words. A name stands alone in it:
# given a whole sentence that announces a figure, Whisper writes that sentence for any talk that it cannot make out.
HINTS = {
    "en": "Frog. Red first. Direct. One cushion. Two cushions. Three cushions. Cushion first.",
    "nl": "Ik speel biljart. Kikker. Van rood. Rood eerst. Direct. Eén band. Twee banden. Drie banden. Losse band. "
    "Band eerst. Wat speel jij?",
}
