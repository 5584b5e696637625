"""Results go to standard output; progress and warnings go to standard error."""

import errno
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from rich.cells import cell_len

from messages import Text
from referee.match.names import printable

CLOSED_PIPE = errno.EPIPE, errno.EINVAL  # Windows gives the second


def say(line: Text = "") -> None:
    _write(sys.stdout, f"{printable(str(line))}\n")


def warn(line: Text) -> None:
    _write(sys.stderr, f"{printable(str(line))}\n")


def show_rows(rows: Sequence[Sequence[Text]]) -> None:
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        say("  ".join([row[0] + gaps[0], *(gap + cell for gap, cell in zip(gaps[1:], row[1:], strict=True))]))


@contextmanager
def progress_bar(title: str, share_done: Callable[[], float]) -> Iterator[None]:
    """Asks for the share as it redraws, so that the work need not report to it."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        Progress,
        ProgressColumn,
        Task,
        TaskProgressColumn,
        TextColumn,
        TimeRemainingColumn,
    )
    from rich.text import Text as Styled

    class Title(ProgressColumn):
        def render(self, task: Task) -> Styled:
            progress.update(task.id, completed=share_done())
            return Styled(printable(title))

    console = Console(stderr=True)
    columns = Title(), BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), TextColumn("left")
    progress = Progress(
        *columns,
        console=console,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=sys.stdout.isatty(),
    )
    with progress:
        progress.add_task(title, total=1)
        yield


def _write(stream: TextIO, text: str) -> None:
    """A reader that leaves early, as `head` does, must not cost the files that are still to be saved."""
    try:
        print(text, end="", file=stream, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if error.errno not in CLOSED_PIPE:
            warn(f"Warning: the rest cannot be printed: {error.strerror}. Send the output to another place.")
