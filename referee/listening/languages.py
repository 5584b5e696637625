"""What the recogniser needs for each language."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Model:
    repository: str  # on Hugging Face
    revision: str  # fixed, because the limits in `phrases` go with these weights
    download_mb: int


@dataclass(frozen=True)
class Language:
    code: str
    model: Model
    hint: str  # Whisper takes it for what was said before, and so expects the same words


BASE = Model("openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb", 290)
SMALL = Model("openai/whisper-small", "973afd24965f72e36ca33b3055d56a652f456b4d", 970)

ENGLISH = Language("en", BASE, "Frog. Red first. Direct. One cushion. Two cushions. Three cushions. Cushion first.")
DUTCH = Language(
    "nl",
    SMALL,  # the base model knows too little Dutch
    "Kikker. Van rood. Rood eerst. Direct. Eén band. Twee banden. Drie banden. Losse band. Band eerst.",
)
LANGUAGES = {language.code: language for language in (ENGLISH, DUTCH)}
