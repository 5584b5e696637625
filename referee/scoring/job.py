"""One recording to score and save, and what came of it. Both can be sent to another process."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import count, product, takewhile
from pathlib import Path

from messages import Message, Text
from messages.errors import Refusal, UnusableInputError
from referee.exports import Progress, unshown
from referee.exports.formats import Format, save, save_each
from referee.match.match import Match
from referee.scoring.recording import VideoScorer
from referee.scoring.settings import Settings
from referee.storage.files import numbered, unused_name
from referee.storage.matches import Origin


@dataclass(frozen=True)
class Job:
    paths: tuple[Path, ...]
    settings: Settings
    outputs: Mapping[Format, Path]
    language: str = "en"  # of a report or a video
    later_tag: str = ""  # goes before a later match's number, where NAME-2 is another recording's name

    @property
    def inputs(self) -> list[Path]:
        return [*self.paths, *self.settings.files]

    def output(self, form: Format, number: int) -> Path:
        path = self.outputs[form]
        return numbered(path.with_stem(path.stem + self.later_tag) if number > 1 else path, number)


@dataclass
class JobResult:
    job: Job
    matches: list[Match] = field(default_factory=list)
    origin: Origin | None = None  # the part that was scored
    saved: list[Path] = field(default_factory=list)
    failure: Refusal | None = None
    stopped: bool = False  # by Ctrl-C

    @property
    def left_over(self) -> list[Path]:
        """The files of further matches, which an earlier scoring found."""
        further = ((self.job.output(form, n) for n in count(len(self.matches) + 1)) for form in self.job.outputs)
        return [path for paths in further for path in takewhile(Path.is_file, paths)] if self.saved else []


def perform(
    job: Job, on_event: Callable[[Match], None] = lambda match: None, progress: Progress = unshown
) -> JobResult:
    result = JobResult(job)
    try:
        scorer = VideoScorer(job.paths, job.settings)
        for form in job.outputs if len(job.outputs) == 1 else ():  # or it would cost the other files
            form.check_suits(scorer.calibration.game)
        _score_and_save(scorer, result, on_event, progress)
    except UnusableInputError as error:
        result.failure = error.text
    except KeyboardInterrupt:
        result.stopped = True
    return result


def attempt(
    job: Job, on_event: Callable[[Match], None] = lambda match: None, progress: Progress = unshown
) -> JobResult:
    """For one job among many, which not even a fault in the referee may stop."""
    try:
        return perform(job, on_event, progress)
    except Exception as error:
        return broken(job, f"{type(error).__name__}: {error}")


def broken(job: Job, cause: Text) -> JobResult:
    return JobResult(job, failure=Message("scoring.broke_off", cause=cause))


def _score_and_save(
    scorer: VideoScorer, result: JobResult, on_event: Callable[[Match], None], progress: Progress
) -> None:
    job = result.job
    forms = [form for form in Format if form in job.outputs]
    try:
        with progress(job.paths[0].name, lambda: scorer.share_done):
            scorer.run(on_event)
    except KeyboardInterrupt:
        result.stopped = True
        if not scorer.matches[0].calls:
            return
    result.matches, result.origin = scorer.matches, scorer.origin
    if result.stopped:  # it makes no video, and replaces no file
        forms = [form for form in forms if form is not Format.VIDEO]
    name = unused_name if result.stopped else Path
    wanted = product(forms, enumerate(scorer.with_videos, start=1))
    write = partial(save, language=job.language, progress=progress)
    writers = ((name(job.output(form, number)), partial(write, filmed, form)) for form, (number, filmed) in wanted)
    for path in save_each(writers):
        result.saved.append(path)
