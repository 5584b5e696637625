"""A recorder whose every entry is on the disk before anybody sees it."""

from collections import deque
from collections.abc import Callable
from functools import partial

from messages import Message, Text
from referee.match.entries import Entry
from referee.recorder.recorder import Recorder
from referee.storage.database import StorageError, keep_room
from referee.storage.matches import StoredMatch, append
from vision.events import Event, Notice


class StoredRecorder(Recorder):
    def __init__(self, stored: StoredMatch) -> None:
        super().__init__(stored.match)
        self.stored = stored
        self.trouble: Text | None = None  # with the disk
        self._unstored: deque[Callable[[], None]] = deque()

    @property
    def is_behind(self) -> bool:
        return bool(self._unstored)

    def append(self, *entries: Entry) -> None:
        self.take(append(self.stored, entries))

    def take(self, stored: StoredMatch) -> None:
        """Its match as it now stands on the disk."""
        self.stored, self.match = stored, stored.match

    def saw(self, event: Event | Notice, *, is_live: bool = True, is_listening: bool = False) -> None:
        """Players can be asked to try again, but a camera cannot. So what it saw waits, in order, for the disk."""
        self._unstored.append(partial(super().saw, event, is_live=is_live, is_listening=is_listening))
        self.catch_up()

    def catch_up(self) -> None:
        while self._unstored:
            store = self._unstored.popleft()
            try:
                store()
            except StorageError as error:
                self._unstored.appendleft(store)
                self.trouble = error.text
                return
        try:
            keep_room()
            self.trouble = None
        except StorageError:
            self.trouble = Message("storage.nearly_full")
