"""From typed announcements to the players, and the lines of a match's log."""

import math
from collections.abc import Sequence

from messages.errors import UnusableInputError
from referee.announcements.names import plain
from referee.announcements.typed import Announcement
from referee.games.kikkeren.annotations import Announced
from referee.match.entries import Line, Shooter
from referee.match.setup import Setup


def players_in(said: Sequence[Announcement], given: Sequence[str] | None) -> tuple[str, ...]:
    """The players, starting with whoever shoots first. Names come from the announcements if none are given."""
    named = {plain(each.player): each.player for each in reversed(said) if each.player}
    in_order = [named[key] for key in dict.fromkeys(plain(each.player) for each in said if each.player)]
    players = list(given or in_order[:4])
    keys = [plain(player) for player in players]
    for each in said:
        if each.player and plain(each.player) not in keys:
            raise UnusableInputError(
                f'Line {each.line} of the announcements: "{each.player[:40]}" is not one of the players '
                f"({', '.join(players)}). Correct the line, or name the players with --players."
            )
    if said and said[0].player:
        first = keys.index(plain(said[0].player))
        players = players[first:] + players[:first]
    elif not given and len(players) == 1:
        players.insert(0, Setup().players[0])
    return tuple(players) if given else (*players, *Setup().players[len(players) :])


def lines_of(said: Sequence[Announcement], setup: Setup) -> tuple[Line, ...]:
    """In the order of their times. One with no time follows the line before it."""
    shooters = {
        plain(player): Shooter(seat % len(setup.sides), seat >= 2 if setup.in_teams else None)
        for seat, player in enumerate(setup.players)
    }
    lines, after_s = [], -math.inf
    for each in said:
        after_s = after_s if each.time_s is None else each.time_s
        shooter = (shooters[plain(each.player)],) if each.player else ()
        lines.append((after_s, Line(each.line, (Announced(each.figure), *shooter), each.time_s)))
    return tuple(line for _, line in sorted(lines, key=lambda pair: pair[0]))
