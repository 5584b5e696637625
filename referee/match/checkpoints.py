"""Where a fold had got to, so that a long match is folded again only from where its plays have changed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from referee.match.entries import Play

PLAYS_APART = 50

State = TypeVar("State")


@dataclass(frozen=True)
class Checkpoints(Generic[State]):
    plays: Sequence[Play]
    states: dict[int, State] = field(default_factory=dict)  # by the place of the play that comes next

    def valid_for(self, plays: Sequence[Play]) -> "Checkpoints[State]":
        """A state may depend on the next play too, but on none after it."""
        pairs = enumerate(zip(self.plays, plays, strict=False))
        same = next((place for place, (old, new) in pairs if old != new), min(len(self.plays), len(plays)))
        return Checkpoints(plays, {place: state for place, state in self.states.items() if place < same})

    def is_due(self, place: int) -> bool:
        return place % PLAYS_APART == 0 and not self.plays[place].is_unsure
