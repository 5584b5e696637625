"""Stored competitions. Their standings are worked out from their matches."""

import secrets
from dataclasses import replace

from messages import Message
from messages.errors import UnusableInputError
from referee.club.round_robin import RoundRobin
from referee.storage.codec import decoded, encoded
from referee.storage.database import now, transaction

SAVING = """INSERT INTO competitions VALUES (?, ?, ?) ON CONFLICT (id)
    DO UPDATE SET competition = excluded.competition, changed = excluded.changed WHERE excluded.changed >= changed"""


def competitions() -> list[RoundRobin]:
    """The newest first."""
    with transaction(writes=False) as database:
        rows = database.execute("SELECT competition FROM competitions ORDER BY rowid DESC").fetchall()
    return [decoded(text, RoundRobin) for (text,) in rows]


def competition_of(competition_id: str) -> RoundRobin:
    if (found := next((each for each in competitions() if each.id == competition_id), None)) is None:
        raise UnusableInputError(Message("refusal.no_competition"))
    return found


def save_competition(competition: RoundRobin) -> RoundRobin:
    """One that has no id yet is given one."""
    competition = replace(competition, id=competition.id or secrets.token_hex(8))
    with transaction() as database:
        database.execute(SAVING, (competition.id, encoded(competition), now()))
    return competition


def delete_competition(competition_id: str) -> None:
    """Its matches stay."""
    with transaction() as database:
        database.execute("DELETE FROM competitions WHERE id = ?", (competition_id,))
