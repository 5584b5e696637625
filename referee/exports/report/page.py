"""Filling the report's templates."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from messages import Message, Text, joined, translated
from referee.exports.match_video import MatchWithVideo
from referee.exports.report.chart import chart_of
from referee.match import describe
from referee.match.match import Match
from referee.match.sheet import Call, Rows
from referee.storage.files import whole_file
from referee.surfaces.registry import diagram_of, surface_of

ROWS_A_COLUMN = 40  # which a printed page holds
MOST_COLUMNS = 3


def save_report(filmed: MatchWithVideo, path: Path, language: str) -> None:
    with whole_file(path) as part:
        part.write_text(report(filmed, language), encoding="utf-8", errors="replace")


def report(filmed: MatchWithVideo, language: str = "en") -> str:
    def say(code: str, **values: Text | float) -> str:
        return translated(Message(code, **values), language)

    def diagram(call: Call) -> Markup:
        is_empty = not surface_of(match.game).pieces(call, match.scene, match.sheet.side_colours())
        return Markup("" if is_empty and call.is_added else diagram_of(match, call))

    match = filmed.match
    templates = Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"translated": partial(translated, language=language), "clock": describe.clock}
    templates.globals |= {"say": say, "describe": describe, "diagram": diagram}
    numbered, (headings, *rows) = list(enumerate(match.calls, start=1)), match.sheet.rows()
    return templates.get_template("report.html").render(
        match=match,
        language=language,
        source=" · ".join(map(str, filter(None, (filmed.played, filmed.video_name)))),
        is_recorded=bool(filmed.video_name),
        colours=match.sheet.side_colours(),
        options=list(_options_in(match)),
        counts=Counter(call.unit for call in match.calls) or {"shot": 0},
        headings=headings,
        columns=_side_by_side(rows),
        chart=chart_of(match) if any(match.sheet.scores) and not match.is_from_paper else None,
        statistics=list(zip(*map(match.sheet.statistics, match.setup.players), strict=True)),
        flagged=[(number, call) for number, call in numbered if call.doubts],
        clear=[(number, call) for number, call in numbered if not (call.doubts or match.is_from_paper)],
    )


def _options_in(match: Match) -> Iterator[Text]:
    setup = match.setup
    for option in match.game.options:
        if setup.has(option) and not (option.unless and setup.has(option.unless)):
            counts = {"switch": (), "count": (setup.count(option),), "count by side": setup.targets}[option.kind]
            yield (
                joined((Message(option.label), " – ".join(map(str, counts))), ": ") if counts else Message(option.label)
            )


def _side_by_side(rows: Rows) -> list[Rows]:
    """So that a long score sheet still prints on one page."""
    length = math.ceil(len(rows) / min(math.ceil(len(rows) / ROWS_A_COLUMN), MOST_COLUMNS))
    return [rows[first : first + length] for first in range(0, len(rows), length)]
