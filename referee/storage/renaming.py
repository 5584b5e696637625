"""Giving a player another name in every match and competition. If that name is in use, the two become one player."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from messages import Message
from messages.errors import UnusableInputError
from referee.club.names import key_of
from referee.storage.archive import listings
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


def rename(old: str, new: str) -> None:
    def has_old(names: Iterable[str]) -> bool:
        keys = set(map(key_of, names))
        if key_of(old) != key_of(new) and keys >= {key_of(old), key_of(new)}:
            raise UnusableInputError(Message("refusal.two_players", old=old, new=new))
        return key_of(old) in keys

    match_ids = tuple(each.id for each in listings() if has_old(each.setup.players))
    competition_ids = tuple(each.id for each in competitions() if has_old(one.name for one in each.entrants))
    if not (match_ids or competition_ids):
        raise UnusableInputError(Message("refusal.stale"))
    renaming = Renaming(old, new, match_ids, competition_ids)
    with transaction() as database:  # first, so that one which breaks off can be undone
        database.execute("INSERT INTO renamings (renaming) VALUES (?)", (encoded(renaming),))
    _apply(renaming)


def last_renaming() -> Renaming | None:
    with transaction(writes=False) as database:
        row = database.execute("SELECT renaming FROM renamings ORDER BY id DESC").fetchone()
    return decoded(row["renaming"], Renaming) if row else None


def undo_renaming(old: str, new: str) -> None:
    last = last_renaming()
    if last is None or (last.old, last.new) != (old, new):
        raise UnusableInputError(Message("refusal.stale"))
    _apply(replace(last, old=new, new=old))
    with transaction() as database:
        database.execute("DELETE FROM renamings WHERE id = (SELECT max(id) FROM renamings)")


def _apply(renaming: Renaming) -> None:
    def renamed(name: str) -> str:
        return renaming.new if key_of(name) == key_of(renaming.old) else name

    for listing in list(listings()):
        is_later = listing.filing.competition in renaming.competition_ids  # than a renaming that is undone
        if listing.id in renaming.match_ids or (
            is_later and key_of(renaming.old) in map(key_of, listing.setup.players)
        ):
            stored = load(listing.id)
            rename_players(stored, tuple(map(renamed, stored.match.setup.players)))
    for competition in competitions():
        if competition.id in renaming.competition_ids:
            entrants = tuple(replace(each, name=renamed(each.name)) for each in competition.entrants)
            save_competition(replace(competition, entrants=entrants))
