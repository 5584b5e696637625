"""Telling players apart by name."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable

from messages import Message
from messages.errors import UnusableInputError
from referee.match.names import LONGEST_NAME, simplified, tidy_name

UNNAMED = re.compile(r"(Player|Speler) \d")
ALIKE = 0.8


def key_of(name: str) -> str:
    """Capitals make no other player."""
    return tidy_name(name).casefold()


def checked_name(name: str) -> str:
    if not 0 < len(name := tidy_name(name)) <= LONGEST_NAME:
        raise UnusableInputError(
            Message("refusal.long_name", most=LONGEST_NAME) if name else Message("refusal.no_name")
        )
    return name


def known_names(used: Iterable[str]) -> list[str]:
    return [name for name in usual_spellings(used).values() if not UNNAMED.fullmatch(name)]


def usual_spellings(used: Iterable[str]) -> dict[str, str]:
    """By key, in the order of first use. Of two that are as common, the one with capitals."""
    counts = Counter(used)
    usual = {key_of(name): name for name in sorted(counts, key=lambda name: (counts[name], not name.islower()))}
    return {key: usual[key] for key in map(key_of, counts)}


def meant_by(name: str, known: Iterable[str]) -> str | None:
    """A known name that this one is nearly, but not quite."""
    by_spelling = {simplified(each): each for each in known}
    if key_of(name) in map(key_of, by_spelling.values()):
        return None
    return next(
        (by_spelling[each] for each in difflib.get_close_matches(simplified(name), by_spelling, 1, ALIKE)), None
    )
