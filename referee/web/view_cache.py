"""Building a match's view once, however many pages ask for it at the same moment."""

import threading
from functools import lru_cache

from referee.match.sheet import Call, Json
from referee.storage.matches import StoredMatch
from referee.web.match_view import call_view, match_view
from referee.web.responses import json_bytes, plain

MOST_KEPT = 8


class ViewCache:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._view = lru_cache(MOST_KEPT)(self._built)
        self._worded = lru_cache(MOST_KEPT)(lambda match_id, language: dict[int, tuple[Call, Json]]())

    def of(self, stored: StoredMatch, shown_number: int | None, language: str) -> bytes:
        with self._lock:
            return self._view(stored, shown_number, language)

    def _built(self, stored: StoredMatch, shown_number: int | None, language: str) -> bytes:
        """Wording takes longest, and most calls are as they were."""
        worded = self._worded(stored.id, language)
        for call in stored.match.calls:
            if call.number not in worded or worded[call.number][0] != call:
                worded[call.number] = call, plain(call_view(call), language)
        calls = [worded[call.number][1] for call in stored.match.calls]
        return json_bytes(plain(match_view(stored, shown_number), language) | {"calls": calls})
