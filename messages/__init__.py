"""What the referee says, as codes with values. They become English or Dutch here, and nowhere else.

Each language has a catalogue beside this file, in i18next's JSON format. The pages use the same ones.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TypeAlias

LANGUAGES = ("en", "nl")
PLACEHOLDER = re.compile(r"\{\{(\w+)(, capitalised)?\}\}")


@dataclass(frozen=True, init=False)
class Message:
    code: str
    values: tuple[tuple[str, "Text | float"], ...]

    def __init__(self, code: str, /, **values: "Text | float") -> None:
        object.__setattr__(self, "code", code)
        object.__setattr__(self, "values", tuple(values.items()))

    def __str__(self) -> str:
        return translated(self)


@dataclass(frozen=True)
class Joined:
    parts: tuple["Text", ...]
    between: "Text"

    def __str__(self) -> str:
        return translated(self)


Text: TypeAlias = Message | Joined | str  # a plain string is shown as it is: a name, or what an older release stored


def joined(parts: Iterable[Text | None], between: Text = ", ") -> Joined:
    return Joined(tuple(filter(None, parts)), between)


def capitalised(text: Text) -> Message:
    return Message("text.capitalised", text=text)


@cache
def catalogue(language: str) -> dict[str, str]:
    templates: dict[str, str] = json.loads((files(__name__) / f"{language}.json").read_bytes())
    return templates


def translated(text: Text | float, language: str = "en") -> str:
    match text:
        case Joined(parts, between):
            return translated(between, language).join(translated(part, language) for part in parts)
        case Message():
            return _filled(text.code, dict(text.values), language)
        case float():
            return f"{text:g}".replace(".", catalogue(language)["text.decimal_mark"])
    return str(text)


def _filled(code: str, values: dict[str, Text | float], language: str) -> str:
    def fill(found: re.Match[str]) -> str:
        words = translated(values[found[1]], language)
        return words[:1].upper() + words[1:] if found[2] else words

    templates = catalogue(language)
    template = templates[code if code in templates else code + ("_one" if values.get("count") == 1 else "_other")]
    return PLACEHOLDER.sub(fill, template)
