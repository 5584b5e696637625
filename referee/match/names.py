"""Names as people type them."""

import re
import unicodedata

LONGEST_NAME = 60


def tidy_name(name: str) -> str:
    """An é can be typed in two ways, which look the same."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def simplified(text: str) -> str:
    """Without case, accents or punctuation."""
    letters = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return " ".join(re.findall(r"[^\W_]+", letters.casefold()))


def printable(text: str) -> str:
    """Control characters would steer a terminal, and a font cannot take stray bytes."""
    return "".join(each if each.isprintable() else " " for each in text)
