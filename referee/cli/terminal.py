"""Results go to standard output; progress and warnings go to standard error. All are in the user's language."""

import errno
import io
import locale
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from rich.cells import cell_len

from messages import Joined, Message, Text, translated
from referee.match.names import printable

CLOSED_PIPE = errno.EPIPE, errno.EINVAL  # Windows gives the second
LANGUAGE_VARIABLES = "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"  # in gettext's order


def language() -> str:
    """Windows sets none of the variables, and has names such as "Dutch_Belgium"."""
    name = next(filter(None, map(os.environ.get, LANGUAGE_VARIABLES)), None) or locale.setlocale(locale.LC_CTYPE)
    return "nl" if name.lower().startswith(("nl", "dutch")) else "en"


def use_language(chosen: str | None) -> str | None:
    if chosen:
        os.environ[LANGUAGE_VARIABLES[0]] = chosen
    return chosen


def prepare() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # an old console cannot show every name
    if logging.lastResort:  # which shows the warnings that the referee logs
        logging.lastResort.addFilter(_translate)


def say(*lines: Text) -> None:
    _write(sys.stdout, lines)


def warn(*lines: Text) -> None:
    _write(sys.stderr, lines)


def labelled(label: str, text: Text) -> Text:
    return Message("text.labelled", label=label, text=text) if label else text


def show_rows(rows: Sequence[Sequence[Text]]) -> None:
    cells = [list(map(_shown, row)) for row in rows]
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
    from rich import console, progress, text

    class Title(progress.ProgressColumn):
        def render(self, task: progress.Task) -> text.Text:
            bar.update(task.id, completed=share_done())
            return text.Text(printable(title))

    bar = progress.Progress(
        Title(),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn(_shown(Message("terminal.time_left"))),
        console=console.Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=sys.stdout.isatty(),
    )
    with bar:
        bar.add_task(title, total=1)
        yield


def _shown(text: Text) -> str:
    return printable(translated(text, language()))


def _translate(record: logging.LogRecord) -> bool:
    if isinstance(record.msg, Message | Joined):
        record.msg = _shown(record.msg)
    return True


def _write(stream: TextIO, lines: Iterable[Text]) -> None:
    """A reader that leaves early, as `head` does, must not cost the files that are still to be saved."""
    try:
        for line in lines:
            print(_shown(line), file=stream, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if error.errno not in CLOSED_PIPE:
            warn(Message("terminal.unprintable", cause=str(error.strerror)))
