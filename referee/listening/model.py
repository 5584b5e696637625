"""The speech model: what it is told in each language, and fetching it once into the user's cache."""

import platform
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from messages import Message
from messages.errors import UnusableInputError


@dataclass(frozen=True)
class Model:
    repository: str  # on Hugging Face
    revision: str


# A fixed revision, because the limits in `phrases` go with these weights.
WHISPER_BASE = Model("openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb")

# Whisper takes a prompt for what was said just before, and so expects the same words. A name stands alone in it:
# given a whole sentence that announces a figure, Whisper writes that sentence for any talk that it cannot make out.
PROMPTS = {
    "en": "Frog. Red first. Direct. One cushion. Two cushions. Three cushions. Cushion first.",
    "nl": "Ik speel biljart. Kikker. Van rood. Rood eerst. Direct. Eén band. Twee banden. Drie banden. Losse band. "
    "Band eerst. Wat speel jij?",
}


@contextmanager
def needs_extra() -> Iterator[None]:
    """Goes round an import of a library that only listening needs. Those are an optional install."""
    try:
        yield
    except ImportError as error:
        if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
            raise UnusableInputError(Message("listening.intel_mac")) from error
        raise UnusableInputError(Message("listening.no_extra")) from error


def model_folder(model: Model) -> Path:
    """Touches the network only if the model is not there yet."""
    name = f"{model.repository.replace('/', '-')}-{model.revision[:8]}"
    folder = user_cache_path("table-referee", appauthor=False) / name
    if not folder.is_dir():
        try:
            _prepare(_fetched(model), folder)
        except OSError as error:
            raise UnusableInputError(
                Message("listening.no_room", path=str(folder.parent), cause=str(error.strerror))
            ) from error
    return folder


def _fetched(model: Model) -> Path:
    with needs_extra():
        from huggingface_hub import hf_hub_download

        from referee.listening.conversion import PUBLISHED_FILES
    try:
        paths = [hf_hub_download(model.repository, name, revision=model.revision) for name in PUBLISHED_FILES]
    except Exception as error:  # the client passes on the errors of whichever HTTP library its version uses
        raise UnusableInputError(Message("listening.no_model", name=model.repository)) from error
    return Path(paths[0]).parent


def _prepare(published: Path, folder: Path) -> None:
    """The folder appears whole or not at all."""
    from referee.listening.conversion import convert

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, folder.name)
        draft.mkdir()
        convert(published, draft)
        if not folder.is_dir():  # another run may have got there first
            draft.rename(folder)
