"""Matches in innings, in a few letters."""

from dataclasses import replace

from referee.games import GAMES
from referee.match.entries import Seen
from referee.match.match import Match
from referee.match.setup import Setup
from tests.exports.matches import TABLE
from tests.kikkeren.notation import shot

BALLS = {"w": ("white", "yellow"), "y": ("yellow", "white"), "r": ("red", "white")}


def struck(letter, touches, start_s=0.0, **fields):
    """In `touches`, "other" is the other cue ball."""
    own, other = BALLS[letter]
    stroke = shot(touches.replace("other", other), start_s, cue_ball=own, **fields)
    return replace(stroke, contacts=tuple(replace(contact, piece=own) for contact in stroke.contacts))


def shots(letters, from_s=10):
    """As "w+ y-", for a carom with white and then a miss with yellow."""
    return [
        struck(each[0], "red other" if each[1] == "+" else "red", from_s + 10 * n)
        for n, each in enumerate(letters.split())
    ]


def innings(letters, game="libre", players=("Ann", "Bo"), **options):
    return Match(GAMES[game], TABLE, Setup(players, options), map(Seen, shots(letters, 0.0)))
