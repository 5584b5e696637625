"""Knowing which jobs are done, from a hidden note that each leaves beside its results."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path

from calibration.errors import UnusableInputError
from referee.batch.job import Job, Outcome
from referee.games.game import Json
from referee.saving import save_json
from referee.telling import result_line, warning_line


@dataclass(frozen=True)
class Summary:
    """What is said again of a recording that is not scored again."""

    results: list[str]
    warnings: list[str]


def leave_receipt(outcome: Outcome) -> None:
    job, matches = outcome.job, outcome.matches
    if not job.outputs or outcome.failure or outcome.stopped:
        return
    summary = Summary(
        [result_line(match.sheet) for match in matches],
        [warning_line(notice) for match in matches for notice in match.warnings],
    )
    with suppress(OSError, UnusableInputError):  # without one, the job is only done again
        receipt = {"work": _work(job, len(matches)), "matches": len(matches), "summary": asdict(summary)}
        save_json(_path(job), receipt)


def already_done(job: Job) -> Summary | None:
    if job.outputs:
        with suppress(OSError, ValueError, KeyError, TypeError):
            receipt = json.loads(_path(job).read_text(encoding="utf-8"))
            if receipt["work"] == _work(job, receipt["matches"]):
                return Summary(**receipt["summary"])
    return None


def _path(job: Job) -> Path:
    first = next(iter(job.outputs.values()))
    return first.with_name(f".{first.name}.done")


def _work(job: Job, match_count: int) -> Json:
    """All that a result depends on, and the results themselves, so that a change to any of it shows."""
    outputs = (job.output(form, number) for form in job.outputs for number in range(1, match_count + 1))
    return {
        "referee": version("table-referee"),
        # The announcements are among the files, under a name that holds from any working folder.
        "options": ascii(asdict(job.options) | {"announcements": None}),
        "files": {ascii(str(path.resolve())): _stamp(path) for path in (*job.inputs, *outputs)},
    }


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]
