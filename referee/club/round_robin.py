"""A competition in which everybody plays everybody once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from messages import Message
from messages.errors import UnusableInputError
from referee.club.matches import ClubMatch
from referee.club.names import checked_name, key_of
from referee.games.crokinole import CROKINOLE
from referee.match.setup import LARGEST_COUNT, TARGET, Rules, Setup
from referee.match.sheet import Statistic, Status

MOST_ENTRANTS = 40


@dataclass(frozen=True)
class Entrant:
    name: str
    target: int | None = None


@dataclass(frozen=True)
class RoundRobin:
    id: str
    name: str
    game: str
    entrants: tuple[Entrant, ...]
    rules: Rules = field(default_factory=dict)  # the targets are the entrants' own
    win_points: int = 2
    draw_points: int = 1


@dataclass(frozen=True)
class Fixture:
    setup: Setup
    match: ClubMatch | None  # the one that counts, or else the last that was begun

    @property
    def is_played(self) -> bool:
        return bool(self.match and _is_decided(self.match))

    @property
    def is_under_way(self) -> bool:
        """With a shot played. One that has none may have been started by mistake."""
        return bool(self.match and self.is_unfinished and self.match.result.span_s)

    @property
    def is_unfinished(self) -> bool:
        return bool(self.match and self.match.result.status == Status.PLAYING)

    @property
    def goes_on(self) -> bool:
        """With its match. One that has no shot yet makes way for new targets, or another starter."""
        if not (self.match and self.is_unfinished):
            return False
        was, now = ((key_of(each.players[0]), each.targets) for each in (self.match.setup, self.setup))
        return self.is_under_way or was == now


@dataclass(frozen=True)
class Standing:
    player: str
    played: int
    match_points: int
    score: int
    innings: int
    high_run: int
    twenties: int
    share: Fraction | None  # of the targets, in the matches that had them
    place: int = 1  # which players who are level share


def checked_entrants(entrants: Sequence[Entrant]) -> tuple[Entrant, ...]:
    found = tuple(replace(each, name=checked_name(each.name)) for each in entrants)
    if len(_keys(each.name for each in found)) < max(len(found), 2):
        raise UnusableInputError(Message("refusal.entrants"))
    targets = [each.target for each in found]
    if any(each is not None for each in targets) and not all(each in range(1, LARGEST_COUNT + 1) for each in targets):
        raise UnusableInputError(Message("refusal.targets"))
    return found


def target_for(average: Statistic, innings: int) -> int:
    """What a player usually makes in so many innings. A half goes up."""
    return min(max(int(average.count * innings / (average.out_of or 1) + 0.5), 1), LARGEST_COUNT)


def fixtures(competition: RoundRobin, matches: Iterable[ClubMatch]) -> list[Fixture]:
    """In rounds, so that nobody plays twice before the others have played. `matches` has the newest first."""
    own = (match for match in matches if (match.filing.competition, match.game) == (competition.id, competition.game))
    oldest_first = [match for match in own if match.filing.counts is not False][::-1]
    in_order = sorted(oldest_first, key=lambda match: (_is_decided(match), match.filing.played))
    by_pair = {_keys(match.setup.players): match for match in in_order}

    def fixture(pair: Sequence[Entrant]) -> Fixture:
        match = by_pair.get(_keys(each.name for each in pair))
        is_swapped = match and key_of(match.setup.players[0]) != key_of(pair[0].name)
        return Fixture(_setup(competition, pair[::-1] if is_swapped else pair), match)

    return list(map(fixture, _pairings(competition.entrants)))


def open_fixture(competition: RoundRobin, players: Sequence[str], matches: Iterable[ClubMatch]) -> Fixture | None:
    to_play = (each for each in fixtures(competition, matches) if not each.is_played)
    return next((each for each in to_play if _keys(each.setup.players) == _keys(players)), None)


def fixture_to_play(competition: RoundRobin, players: Sequence[str], matches: Iterable[ClubMatch]) -> Fixture:
    """With these two in this order of play. Each has their own target."""
    if (found := open_fixture(competition, players, matches)) is None:
        raise UnusableInputError(Message("refusal.stale"))
    entrants = {key_of(each.name): each for each in competition.entrants}
    return replace(found, setup=_setup(competition, [entrants[key_of(name)] for name in players]))


def standings(competition: RoundRobin, matches: Iterable[ClubMatch]) -> list[Standing]:
    """Ties go by the share of the target and then the average. In crokinole, by head-to-head and then twenties."""
    played = [each.match for each in fixtures(competition, matches) if each.match and each.is_played]
    table = [_standing(entrant.name, competition, played) for entrant in competition.entrants]

    def merit(own: Standing) -> tuple[int, Fraction | int, Fraction | int]:
        if competition.game != CROKINOLE.name:
            return own.match_points, own.share or 0, Fraction(own.score, own.innings or 1)
        level = {key_of(each.player) for each in table if each.match_points == own.match_points}
        among_them = [match for match in played if _keys(match.setup.players) <= level]
        return own.match_points, _standing(own.player, competition, among_them).match_points, own.twenties

    merits = {each: merit(each) for each in table}
    placed = (replace(each, place=1 + sum(other > own for other in merits.values())) for each, own in merits.items())
    return sorted(placed, key=lambda each: each.place)


def _is_decided(match: ClubMatch) -> bool:
    """An unfinished match may count for the averages, but gives no match points."""
    return match.counts and match.result.status != Status.PLAYING


def _standing(player: str, competition: RoundRobin, matches: Iterable[ClubMatch]) -> Standing:
    seats = ((match, list(map(key_of, match.setup.players))) for match in matches)
    own = [(match, keys.index(key_of(player))) for match, keys in seats if key_of(player) in keys]
    results = [(match.result, side) for match, side in own]
    won = (len(result.winners) for result, side in results if side in result.winners)
    begun = [(match, side) for match, side in own if match.result.span_s]  # a walkover gave nobody a chance to score
    aimed = [(match.result.scores[side], target) for match, side in begun if (target := match.setup.target_of(side))]
    totals = [result.totals[side] for result, side in results]
    return Standing(
        player,
        played=len(own),
        match_points=sum(competition.win_points if count == 1 else competition.draw_points for count in won),
        score=sum(result.scores[side] for result, side in results),
        innings=sum(each.innings for each in totals),
        high_run=max((each.high_run for each in totals), default=0),
        twenties=sum(each.twenties for each in totals),
        share=Fraction(sum(made for made, _ in aimed), sum(target for _, target in aimed)) if aimed else None,
    )


def _setup(competition: RoundRobin, pair: Sequence[Entrant]) -> Setup:
    targets = tuple(each.target for each in pair if each.target)
    return Setup(tuple(each.name for each in pair), competition.rules).choosing(TARGET, targets)


def _keys(players: Iterable[str]) -> frozenset[str]:
    return frozenset(map(key_of, players))


def _pairings(entrants: Sequence[Entrant]) -> Iterator[tuple[Entrant, Entrant]]:
    """The circle method: one keeps their seat and the others move round. Each starts about half their matches."""
    seats: list[Entrant | None] = [*entrants, *[None] * (len(entrants) % 2)]
    for turn in range(len(seats) - 1):
        for place in range(len(seats) // 2):
            first, second = seats[place], seats[-1 - place]
            if first and second:
                yield (second, first) if (place or turn) % 2 else (first, second)
        seats.insert(1, seats.pop())
