"""The stored matches that screens look at, so that each is read from the disk once."""

from referee.storage.matches import StoredMatch, is_up_to_date, load

MOST_KEPT = 8


class OpenMatches:
    """Any thread may call it."""

    def __init__(self) -> None:
        self._kept: dict[int, StoredMatch] = {}  # replaced, never changed

    def get(self, match_id: int) -> StoredMatch:
        stored = self._kept.get(match_id)
        if stored is None or not is_up_to_date(stored):
            self.put(stored := load(match_id))
        return stored

    def put(self, stored: StoredMatch) -> None:
        others = [each for each in self._kept.values() if each.id != stored.id]
        self._kept = {each.id: each for each in (*others[1 - MOST_KEPT :], stored)}
