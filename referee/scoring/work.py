"""Heavy work, such as reading a photo or making a video, one piece at a time so that memory stays bounded."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from messages import Message
from messages.errors import UnusableInputError

MOST_TASKS = 8

Result = TypeVar("Result")


@dataclass(frozen=True)
class Task(Generic[Result]):
    future: Future[Result]
    stop: threading.Event

    def cancel(self) -> None:
        self.stop.set()
        self.future.cancel()


class WorkQueue:
    """What takes seconds does not wait behind what takes minutes. Any thread may call it."""

    def __init__(self) -> None:
        self._short, self._long = ThreadPoolExecutor(1, "photos"), ThreadPoolExecutor(1, "videos")
        self._tasks: list[Task[Any]] = []
        self._lock = threading.Lock()

    def submit(self, work: Callable[[threading.Event], Result], *, is_long: bool = False) -> Task[Result]:
        """`work` gets an event that is set when nobody waits for it any longer."""
        with self._lock:
            self._tasks = [task for task in self._tasks if not task.future.done()]
            if len(self._tasks) >= MOST_TASKS:
                raise UnusableInputError(Message("refusal.busy"))
            stop = threading.Event()
            self._tasks.append(Task((self._long if is_long else self._short).submit(work, stop), stop))
            return self._tasks[-1]

    def close(self) -> None:
        with self._lock:
            for task in self._tasks:
                task.cancel()
        self._short.shutdown()
        self._long.shutdown()
