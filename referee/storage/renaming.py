"""Giving a player another name in every match and competition. If that name is in use, the two become one player."""

from dataclasses import dataclass, replace
from pathlib import Path

from messages import Message
from messages.errors import UnusableInputError
from referee.club.names import key_of
from referee.storage.archive import listings, versions_of
from referee.storage.codec import decoded, encoded
from referee.storage.competitions import competitions, save_competition
from referee.storage.database import transaction
from referee.storage.matches import load, rename_players


@dataclass(frozen=True)
class Renaming:
    old: str
    new: str
    match_ids: tuple[int, ...]
    competition_ids: tuple[str, ...]
    is_merge: bool = True  # if not, whoever has the new name is this player
    namesake_ids: tuple[int, ...] = ()  # the matches that had the new name already


def rename(old: str, new: str) -> None:
    with transaction() as database:
        renaming = _everywhere(old, new)
        if not (renaming.match_ids or renaming.competition_ids):
            raise UnusableInputError(Message("refusal.stale"))
        database.execute("INSERT INTO renamings (renaming) VALUES (?)", (encoded(renaming),))
        _apply(renaming)


def renamings(other_file: Path | None = None) -> list[Renaming]:
    """The oldest first."""
    with transaction(writes=False, other_file=other_file) as database:
        return [decoded(text, Renaming) for (text,) in database.execute("SELECT renaming FROM renamings ORDER BY id")]


def last_renaming() -> Renaming | None:
    return next(reversed(renamings()), None)


def undo_renaming(old: str, new: str) -> None:
    with transaction() as database:
        last = last_renaming()
        if last is None or (last.old, last.new) != (old, new):
            raise UnusableInputError(Message("refusal.stale"))
        names = [name for each in listings() for name in each.setup.players]
        names += [entrant.name for each in competitions() for entrant in each.entrants]
        if key_of(old) in {*map(key_of, names)} - {key_of(new)}:
            raise UnusableInputError(Message("refusal.name_in_use", old=old, new=new))
        _apply(replace(last, old=new, new=old) if last.is_merge else _everywhere(new, old))
        database.execute("DELETE FROM renamings WHERE id = (SELECT max(id) FROM renamings)")


def names_in_competitions() -> dict[str, set[tuple[int | None, str]]]:
    """Each with the match in which it stands, or None for an entrant. A deleted competition still has its matches."""
    names: dict[str, set[tuple[int | None, str]]] = {
        each.id: {(None, key_of(one.name)) for one in each.entrants} for each in competitions()
    }
    for each in listings():
        if competition_id := each.filing.competition:
            names.setdefault(competition_id, set()).update((each.id, key_of(name)) for name in each.setup.players)
    return names


def carry_over(renaming: Renaming, competition_ids: set[str]) -> None:
    """To the rest of each of these competitions, if a backup has mixed the old name and the new there."""
    old, new = key_of(renaming.old), key_of(renaming.new)
    concerned = competition_ids.intersection(renaming.competition_ids)
    by_competition = names_in_competitions() if concerned else {}
    for competition_id in concerned:
        names = by_competition[competition_id]
        if any(name == new for _, name in names) and not names >= {(None, old), (None, new)}:
            _apply(replace(renaming, match_ids=(), competition_ids=(competition_id,), namesake_ids=()))


def _everywhere(old: str, new: str) -> Renaming:
    listed = list(listings())
    in_matches = {each.id: set(map(key_of, each.setup.players)) for each in listed}
    in_competitions = {each.id: {key_of(one.name) for one in each.entrants} for each in competitions()}
    with_new = [keys for keys in (*in_matches.values(), *in_competitions.values()) if key_of(new) in keys]
    if key_of(old) != key_of(new) and any(key_of(old) in keys for keys in with_new):
        raise UnusableInputError(Message("refusal.two_players", old=old, new=new))
    with_old = [each for each in listed if key_of(old) in in_matches[each.id]]
    entered = [each for each, keys in in_competitions.items() if key_of(old) in keys]
    played_in = {each.filing.competition for each in with_old if each.filing.competition}
    deleted = sorted(played_in - in_competitions.keys())  # which a backup may bring back
    namesakes = (each for each, keys in in_matches.items() if key_of(new) in keys and key_of(old) not in keys)
    return Renaming(
        old,
        new,
        tuple(each.id for each in with_old),
        (*entered, *deleted),
        is_merge=bool(with_new),
        namesake_ids=tuple(namesakes),
    )


def _apply(renaming: Renaming) -> None:
    def renamed(name: str) -> str:
        return renaming.new if key_of(name) == key_of(renaming.old) else name

    own, namesakes = map(versions_of, (renaming.match_ids, renaming.namesake_ids))
    for listing in list(listings()):
        is_concerned = listing.id in own or listing.filing.competition in renaming.competition_ids
        is_concerned &= listing.id not in namesakes
        if is_concerned and any(renamed(name) != name for name in listing.setup.players):
            stored = load(listing.id)
            rename_players(stored, tuple(map(renamed, stored.match.setup.players)))
    for competition in competitions():
        entrants = tuple(replace(each, name=renamed(each.name)) for each in competition.entrants)
        if competition.id in renaming.competition_ids and entrants != competition.entrants:
            save_competition(replace(competition, entrants=entrants))
