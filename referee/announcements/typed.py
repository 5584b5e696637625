"""Reading an announcements file, as people and spreadsheets write them."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from calibration.errors import UnusableInputError
from referee.announcements.names import figure_named, nearest_name, plain
from referee.rules.kikkeren.figures import Figure
from referee.telling import seconds
from vision.events import Notice
from vision.files import check_readable

MOST_BYTES = 1_000_000
MISSPELT = 0.72  # a first line this like a figure's name is no title
TIME = re.compile(
    r"""(?<![\w.:/-]) (\d+ (?::\d\d?){1,2} (?:[.,]\d+)? | \d+[.,]\d+) (?:\s?s\b)?
    (?! [\w/] | [.:-]\d                                                # part of a date
      | \s?(?:band|banden|cushions?)\b (?![\s_-]*(?:first|eerst)) )    # the 2 of "0:06,2 banden"
    """,
    re.IGNORECASE | re.VERBOSE,
)
NUMBERED = re.compile(r"\W*?(\d+)[.)]?(?=[\s,;|\"]|$)")
SEPARATORS = re.compile(r"[,;\t|:]|\s[-–—]\s")
PLAYER_HEADINGS = {"player", "name", "who", "speler", "naam", "wie"}
HEADINGS = PLAYER_HEADINGS | {"kikkeren", "time", "figure", "announcement", "tijd", "figuur", "aankondiging"}


@dataclass(frozen=True)
class Announcement:
    figure: Figure | None  # None if something was said but not understood
    time_s: float | None = None
    player: str | None = None
    line: int = 0


@dataclass
class Announcements:
    said: list[Announcement] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


def read_announcements(path: Path) -> Announcements:
    check_readable(path, may_be_empty=True)
    with path.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise UnusableInputError(f"{path.name} is over 1 MB, too long for announcements. Give a text file of figures.")
    text = _decoded(data)
    if "\0" in text or text.startswith(("{\\rtf", "%PDF")):
        raise UnusableInputError(f"{path.name} is not plain text. Save the announcements as .txt or .csv.")
    return parse_announcements(text, path.name)


def parse_announcements(text: str, source: str) -> Announcements:
    found, has_player_column = Announcements(), False
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
        if not plain(line) or line.lstrip().startswith(("#", "sep=")):
            continue
        said = list(_in_line(line, number, len(found.said) + 1, has_player_column=has_player_column))
        words = set(plain(line).split())
        if said:
            found.said += said
        elif words & HEADINGS and not TIME.match(line.strip()):
            has_player_column |= bool(words & PLAYER_HEADINGS)
        elif not found.said and not TIME.match(line.strip(' \t"')) and _suspect(line)[2] < MISSPELT:
            found.notices.append(Notice("announcements", None, f"line {number} of {source} was taken for a title"))
        else:
            written, nearest, _ = _suspect(line)
            raise UnusableInputError(
                f'Line {number} of {source}: "{written[:40]}" is not a figure. '
                f"The nearest is {nearest}; correct the line."
            )
    if not found.said:
        raise UnusableInputError(f"{source} names no figure. Write one a line, such as Direct or Twee banden.")
    return found


def _decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    for zeros, encoding in ((data[1::2], "utf-16-le"), (data[0::2], "utf-16-be")):
        if zeros.count(0) > 0.8 * len(zeros):
            return data.decode(encoding, "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _cells(text: str) -> list[str]:
    cells = SEPARATORS.split(text)
    # Runs of spaces line up columns too, unless they are inside a figure's name.
    cells = [part for cell in cells for part in ([cell] if figure_named(cell) else re.split(" {2,}", cell))]
    return [cell.strip().strip("\"'“”*•-– \ufeff\u200b") for cell in cells if plain(cell)]


def _in_line(line: str, number: int, count: int, *, has_player_column: bool) -> Iterator[Announcement]:
    time_s = None
    if timed := TIME.search(line):
        time_s, line = seconds(timed[1]), f"{line[: timed.start()]},{line[timed.end() :]}"
    numbered = NUMBERED.match(line)
    if numbered and not figure_named(_cells(line)[0]):
        # A whole number counts the lines, unless it is out of step: a spreadsheet saves 83.0 as 83.
        if time_s is None and int(numbered[1]) != count:
            time_s = float(numbered[1])
        line = line[numbered.end() :]
    cells = _cells(line)
    figures = [figure_named(cell) for cell in cells]
    first = next((place for place, figure in enumerate(figures) if figure), len(cells))
    others = [cell for cell, figure in zip(cells, figures, strict=True) if not figure and not cell.isdigit()]
    if any(nearest_name(cell)[1] > 0.8 for cell in others):
        return
    player = next((cell for cell in others if has_player_column or cells.index(cell) < first), None)
    for figure in filter(None, figures):
        yield Announcement(figure, time_s, player, number)
        time_s = None


def _suspect(line: str) -> tuple[str, str, float]:
    """The part of a line that was most likely meant for a figure, the nearest name, and their likeness."""
    cells = [cell for cell in _cells(TIME.sub(",", line)) if not figure_named(cell)] or [line.strip()]
    return max(((cell, *nearest_name(cell)) for cell in cells), key=lambda suspect: suspect[2])
