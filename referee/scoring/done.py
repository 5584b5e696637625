"""Knowing which jobs are done, from a hidden file that each leaves beside its results."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path

from messages import Text
from messages.errors import UnusableInputError
from referee.match import describe
from referee.match.sheet import Json
from referee.scoring.job import Job, JobResult
from referee.storage.codec import encoded, from_data
from referee.storage.files import save_json
from referee.storage.profiles import profile_file


@dataclass(frozen=True)
class Summary:
    """What is said again of a recording that is not scored again."""

    results: list[Text]  # one for each match
    warnings: list[Text]


class DoneMarker:
    """Make it before the job starts: a video that is still being copied must not pass for done once it is whole."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._path = next((path.with_name(f".{path.name}.done") for path in job.outputs.values()), None)
        profiles = [profile_file(job.settings.calibration)] if job.settings.calibration else []
        self._given = {
            "referee": version("table-referee"),
            "video": os.path.realpath(job.paths[0]).encode(errors="replace").decode(),
            # The announcements are among the inputs, under a name that holds from any working folder.
            "options": ascii(asdict(job.settings) | {"announcements": None, "language": job.language}),
            "inputs": _stamps([*job.inputs, *profiles]),
        }
        earlier = self._read().get("video")
        is_other = isinstance(earlier, str) and earlier != self._given["video"] and _stamp(Path(earlier))
        self.other_video = earlier if is_other and any(map(_stamp, job.outputs.values())) else None  # with these names

    def already_done(self) -> Summary | None:
        with suppress(ValueError, KeyError):
            summary: Summary = from_data((found := self._read())["summary"], Summary)
            return summary if found == self._content(summary) else None
        return None

    def _read(self) -> Json:
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads(self._path.read_text(encoding="utf-8"))) if self._path else {}
        return {}

    def leave(self, result: JobResult) -> None:
        if self._path and not result.failure and not result.stopped:
            results = [describe.result(match.sheet) for match in result.matches]
            warnings = [describe.warning(notice) for match in result.matches for notice in match.warnings]
            with suppress(OSError, UnusableInputError):  # without its marker, the job is only done again
                save_json(self._path, self._content(Summary(results, warnings)))

    def _content(self, summary: Summary) -> Json:
        numbers = range(1, len(summary.results) + 1)
        outputs = (self._job.output(form, number) for form in self._job.outputs for number in numbers)
        return {**self._given, "outputs": _stamps(outputs), "summary": json.loads(encoded(summary))}


def _stamps(paths: Iterable[Path]) -> Json:
    return {ascii(os.path.realpath(path)): _stamp(path) for path in paths}


def _stamp(path: Path) -> list[int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns]
