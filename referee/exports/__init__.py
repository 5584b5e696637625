"""A scored match as something to keep or share: JSON, a spreadsheet, match notation, a report or a video."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TypeAlias

# Takes a title and a way to ask what share is done, and shows that for as long as the context lasts.
Progress: TypeAlias = Callable[[str, Callable[[], float]], AbstractContextManager[None]]


def unshown(title: str, share_done: Callable[[], float]) -> AbstractContextManager[None]:
    return nullcontext()
