"""A list of announcements, as people and spreadsheets write them."""

import csv
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from messages import Message
from messages.errors import UnusableInputError
from referee.games.kikkeren.annotations import Announced
from referee.games.kikkeren.figures import Figure, figure_named, nearest_name
from referee.match.describe import seconds
from referee.match.entries import Line, Shooter
from referee.match.names import LONGEST_NAME, simplified, tidy_name
from referee.match.setup import Setup
from vision.events import Notice

LONGEST_LINE = 2000
MISSPELT = 0.72  # a first line this like a figure's name is no title
TIME = re.compile(
    r"""(?<![\w.:/-]) (\d+ (?::\d\d?){1,2} (?:[.,]\d+)? | \d+[.,]\d+) (?:\s?s\b)?
    (?! [\w/] | [.:-]\d                                                # part of a date
      | \s?(?:band|banden|cushions?)\b (?![\s_-]*(?:first|eerst)) )    # the 2 of "0:06,2 banden"
    """,
    re.IGNORECASE | re.VERBOSE,
)
NUMBERED = re.compile(r"\W*?(\d+)([.)]?)(?:\"|(?=[\s,;|]|$))")
SEPARATORS = re.compile(r"[,;\t|:]|\s[-–—]\s")
REMARK = re.compile(r"(?:^|\s)#(?![,;\t]).*|\s\([^()]*\)\s*$")
# What a spreadsheet, or its user, puts in a cell that has no value.
NO_VALUE = re.compile(
    r"""(?:^|(?<=[,;\t|])) [ "]*
    (?: (?-i: \#[^\Wa-z]+(?:[/.][^\Wa-z]+)*[!?] ) (?=[\s,;"|]|$)
      | \#(?=\d+[,;\t|])                                              # before a line's number
      | (?: \#?n[/.][ab]\.? | n\.?v\.?t\.? | (?-i:NA|NaN) | null | err:\d+ | \#{3,}(?!\s*$) ) [ "]* (?=[,;\t|]|$) )
    "?""",
    re.IGNORECASE | re.VERBOSE,
)
OPENING_LINES = 6
UNKNOWN = {"?", "-"}  # holds a shot's place
PLAYER_HEADINGS = {"player", "name", "who", "speler", "naam", "wie"}
TIME_HEADINGS = {"time", "tijd"}
HEADINGS = PLAYER_HEADINGS | TIME_HEADINGS | {"kikkeren", "figure", "announcement", "figuur", "aankondiging"}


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


def parse_announcements(text: str, source: str) -> Announcements:
    reader = _Reader(source)
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
        if len(line) > LONGEST_LINE:
            raise UnusableInputError(Message("announcements.long_line", line=number, file=source, most=LONGEST_LINE))
        lacks_figure = any(found.end() == len(line) for found in NO_VALUE.finditer(line))
        reader.read(REMARK.sub("", NO_VALUE.sub("", line)), number, may_lack_figure=lacks_figure)
    if not reader.found.said:
        raise UnusableInputError(Message("announcements.empty", file=source))
    return reader.found


def opens_with_figures(text: str) -> bool:
    """Whether this is somebody's list, whatever mistakes it has."""
    lines = (TIME.sub(",", line[:LONGEST_LINE]) for line in text.splitlines()[:OPENING_LINES])
    return any(figure_named(cell) for line in lines for cell in _cells(line))


class _Reader:
    """No line that may be meant for a shot is passed over, since that would shift all the later ones."""

    def __init__(self, source: str) -> None:
        self.found = Announcements()
        self._source = source
        self._has_player_column = False
        self._time_column: tuple[str, int] | None = None  # with the separator, as a header gives it
        self._last_index = 0

    def read(self, line: str, number: int, *, may_lack_figure: bool) -> None:
        if not (simplified(line) or line.strip() in UNKNOWN or may_lack_figure) or line.lstrip().startswith("sep="):
            return
        time_s, rest = self._timed(line)
        if rest.strip(' \t,;"') in UNKNOWN:
            self.found.said.append(Announcement(None, time_s, None, number))
        elif said := self._announced(rest, time_s, number):
            self._check_time_cell(line, number)
            self.found.said += said
        elif may_lack_figure:
            self.found.said.append(Announcement(None, time_s, None, number))
        else:
            self._pass_heading(line, number)

    def _check_time_cell(self, line: str, number: int) -> None:
        """Else it would pass for a player's name."""
        if self._time_column:
            separator, place = self._time_column
            cell = "".join(next(csv.reader([line], delimiter=separator))[place : place + 1]).strip()
            if (
                separator in line
                and simplified(cell)
                and not (cell.isdigit() or TIME.fullmatch(cell) or figure_named(cell))
            ):
                raise self._refusal("announcements.no_time", number, text=cell[:40])

    def _timed(self, line: str) -> tuple[float | None, str]:
        """The line's time, and the rest without any number that counts the lines."""
        time_s = None
        if timed := TIME.search(line):
            time_s, line = seconds(timed[1]), f"{line[: timed.start()]},{line[timed.end() :]}"
        numbered = NUMBERED.match(line)
        if not numbered or figure_named(_cells(line)[0]):
            return time_s, line
        # A whole number far out of step is a time: a spreadsheet saves 83.0 as 83.
        whole, next_index = int(numbered[1]), len(self.found.said) + 1
        if numbered[2] or whole in (1, next_index) or (self._last_index and 0 < whole - self._last_index <= 2):
            self._last_index = whole
        elif time_s is None:
            time_s = float(whole)
        return time_s, line[numbered.end() :]

    def _announced(self, rest: str, time_s: float | None, number: int) -> list[Announcement]:
        cells = _cells(TIME.sub(",", rest))
        figures = list(filter(None, map(figure_named, cells)))
        others = [cell for cell in cells if not figure_named(cell) and not cell.isdigit()]
        if not figures or any(nearest_name(cell)[1] > 0.8 for cell in others):
            return []
        if len(figures) > 1 and (others or TIME.search(rest)):
            raise self._refusal("announcements.several", number)
        first = next(place for place, cell in enumerate(cells) if figure_named(cell))
        player = next((cell for cell in others if self._has_player_column or cells.index(cell) < first), None)
        if player and len(player := tidy_name(player)) > LONGEST_NAME:
            raise self._refusal("announcements.long_name", number, most=LONGEST_NAME)
        return [Announcement(figure, None if n else time_s, player, number) for n, figure in enumerate(figures)]

    def _pass_heading(self, line: str, number: int) -> None:
        """Refuses a line without a figure that is no header or title."""
        words, (written, nearest, likeness) = set(simplified(line).split()), _suspect(line)
        is_at_top = not self.found.said and not TIME.match(line.strip(' \t"'))
        lacks_colon = figure_named(written.partition(" ")[2]) is not None
        is_header = words <= HEADINGS and (is_at_top or len(words) > 1)
        if is_header or (is_at_top and words & HEADINGS and likeness < MISSPELT):
            self._has_player_column |= bool(words & PLAYER_HEADINGS)
            for separator in (each for each in ",;\t" if each in line):
                places = (
                    place for place, cell in enumerate(line.split(separator)) if simplified(cell) in TIME_HEADINGS
                )
                self._time_column = next(((separator, place) for place in places), self._time_column)
        elif is_at_top and likeness < MISSPELT and not lacks_colon:
            text = Message("announcements.title", line=number, file=self._source)
            self.found.notices.append(Notice("announcements", None, text))
        else:
            code = "announcements.no_colon" if lacks_colon else "announcements.no_figure"
            raise self._refusal(code, number, text=written[:40], nearest=nearest)

    def _refusal(self, code: str, number: int, **values: str | int) -> UnusableInputError:
        return UnusableInputError(Message(code, line=number, file=self._source, **values))


def _cells(text: str) -> list[str]:
    """A quoted cell stays whole, unless a figure is among its parts."""
    cells = next(csv.reader([SEPARATORS.sub(",", text)], skipinitialspace=True), [])
    cells = [
        part for cell in cells for part in (cell.split(",") if any(map(figure_named, cell.split(","))) else [cell])
    ]
    # Runs of spaces line up columns too, unless they are inside a figure's name.
    cells = [part for cell in cells for part in ([cell] if figure_named(cell) else re.split(" {2,}", cell))]
    return [cell.strip().strip(",\"'“”*•-– \ufeff\u200b") for cell in cells if simplified(cell)]


def _suspect(line: str) -> tuple[str, str, float]:
    """The part of a line that was most likely meant for a figure, the nearest name, and their likeness."""
    cells = [cell for cell in _cells(TIME.sub(",", line)) if not figure_named(cell)] or [line.strip()]
    suspects = [(cell, *nearest_name(cell)) for cell in cells]
    likeliest = max(suspects, key=lambda suspect: suspect[2])
    return likeliest if likeliest[2] > MISSPELT else suspects[-1]  # a player's name comes before the figure


def players_in(said: Sequence[Announcement], given: Sequence[str] | None) -> tuple[str, ...]:
    """The players, starting with whoever shoots first. Names come from the announcements if none are given."""
    named = {simplified(each.player): each.player for each in reversed(said) if each.player}
    in_order = [named[key] for key in dict.fromkeys(simplified(each.player) for each in said if each.player)]
    players = list(given or in_order[:4])
    keys = [simplified(player) for player in players]
    for each in said:
        if each.player and simplified(each.player) not in keys:
            raise UnusableInputError(
                Message("announcements.other_player", line=each.line, name=each.player[:40], players=", ".join(players))
            )
    if said and said[0].player:
        first = keys.index(simplified(said[0].player))
        players = players[first:] + players[:first]
    elif not given and len(players) == 1:
        players.insert(0, Setup().players[0])
    return tuple(players) if given else (*players, *Setup().players[len(players) :])


def lines_of(said: Sequence[Announcement], setup: Setup) -> tuple[Line, ...]:
    """In the order of their times. One with no time follows the line before it."""
    shooters = {
        simplified(player): Shooter(seat % len(setup.sides), seat >= 2 if setup.in_teams else None)
        for seat, player in enumerate(setup.players)
    }
    lines, after_s = [], -math.inf
    for each in said:
        after_s = after_s if each.time_s is None else each.time_s
        shooter = (shooters[simplified(each.player)],) if each.player else ()
        lines.append((after_s, Line(each.line, (Announced(each.figure), *shooter), each.time_s)))
    return tuple(line for _, line in sorted(lines, key=lambda pair: pair[0]))
