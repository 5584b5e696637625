"""From what the recogniser may have heard to the figure that was announced."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from referee.games.kikkeren.annotations import Announced
from referee.games.kikkeren.figures import Figure, figure_named
from referee.match.names import simplified

# Spelling likeness will not do instead: "the cushion" is two letters from "three cushions".
SOUND_ALIKES = {
    **{"won": "one", "to": "two", "too": "two", "tree": "three", "free": "three", "read": "red", "1st": "first"},
    **{"rot": "rood", "lose": "losse", "loseband": "losseband", "direkt": "direct", "kicker": "kikker"},
}
DENIALS = {"not", "isn", "wasn", "niet", "geen"}
ARTICLES = {"a", "an", "the", "een", "de", "het", "t"}  # which also ends "isn't"
TELLTALES = ("cushion", "cushions", "band", "banden")  # talk that ends so was probably meant for a figure

LEAST_SHARE_OF_TRANSCRIPTS = 0.25  # with less, it was other talk
LEAST_SHARE_OF_FIGURES = 0.8  # with less, two figures are too close to call
LEAST_LOG_CHANCE = -3.0  # the names that Whisper makes up from its prompt are less likely than this
LOG_CHANCE_PER_OTHER_WORD = -1.0  # the rest of the sentence need not be clear


@dataclass(frozen=True)
class Transcript:
    """One way to write down an utterance."""

    text: str
    log_chance: float


@dataclass(frozen=True)
class _Mention:
    figure: Figure
    places: range  # of its words in the sentence


def announcement_in(transcripts: Sequence[Transcript]) -> Announced | None:
    """None for other talk, and `Announced(None)` if a figure was said but it is unclear which."""
    chances: dict[Figure, float] = defaultdict(float)
    clear: set[Figure] = set()
    garbled = 0.0
    for transcript in transcripts:
        words = [SOUND_ALIKES.get(word, word) for word in simplified(transcript.text).split()]
        mentions = _mentions(words)
        if figure := _last_figure(mentions):
            chances[figure] += math.exp(transcript.log_chance)
            if transcript.log_chance >= _least_log_chance(words, mentions):
                clear.add(figure)
        elif mentions or (words and words[-1] in TELLTALES):
            garbled += math.exp(transcript.log_chance)
    named, total = sum(chances.values()), sum(math.exp(transcript.log_chance) for transcript in transcripts)
    if named + garbled <= LEAST_SHARE_OF_TRANSCRIPTS * total:
        return None
    needed = max(LEAST_SHARE_OF_FIGURES * named, LEAST_SHARE_OF_TRANSCRIPTS * total)
    return Announced(next((figure for figure in clear if chances[figure] >= needed), None))


def _mentions(words: Sequence[str]) -> list[_Mention]:
    """In the order said. A name has one word or two."""
    return [
        _Mention(figure, range(start, stop))
        for start in range(len(words))
        for stop in range(start + 1, min(start + 2, len(words)) + 1)
        if (figure := figure_named(" ".join(words[start:stop]))) and not _ends_in_denial(words[:start])
    ]


def _ends_in_denial(words: Sequence[str]) -> bool:
    return next((word for word in reversed(words) if word not in ARTICLES), None) in DENIALS


def _last_figure(mentions: Sequence[_Mention]) -> Figure | None:
    """None if it shares a word with another, as in "one cushion first"."""
    if not mentions:
        return None
    last = mentions[-1]
    shared = any(each.figure != last.figure and last.places.start in each.places for each in mentions)
    return None if shared else last.figure


def _least_log_chance(words: Sequence[str], mentions: Sequence[_Mention]) -> float:
    if len({mention.figure for mention in mentions}) > 1:  # Whisper may just be reading on in its prompt
        return LEAST_LOG_CHANCE
    in_names = {place for mention in mentions for place in mention.places}
    return LEAST_LOG_CHANCE + LOG_CHANCE_PER_OTHER_WORD * (len(words) - len(in_names))
