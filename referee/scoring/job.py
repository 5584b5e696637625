"""One recording to score and save, and what came of it. Both can be sent to another process."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from messages.errors import UnusableInputError
from referee.exports import Progress, unshown
from referee.exports.formats import Format, save
from referee.match.match import Match
from referee.scoring.recording import VideoScorer
from referee.scoring.settings import Settings
from referee.storage.files import numbered, unused_name
from referee.storage.matches import Origin


@dataclass(frozen=True)
class Job:
    paths: tuple[Path, ...]
    options: Settings
    outputs: Mapping[Format, Path]
    language: str = "en"  # of a report or a video
    later_tag: str = ""  # goes before a later match's number, where NAME-2 is another recording's name

    @property
    def inputs(self) -> list[Path]:
        return [*self.paths, *self.options.files]

    def output(self, form: Format, number: int) -> Path:
        path = self.outputs[form]
        return numbered(path.with_stem(path.stem + self.later_tag) if number > 1 else path, number)


@dataclass
class Outcome:
    job: Job
    matches: list[Match] = field(default_factory=list)
    origin: Origin | None = None  # the part that was scored
    saved: list[Path] = field(default_factory=list)
    failure: str | None = None  # the cause, and what to do
    stopped: bool = False  # by Ctrl-C


def perform(job: Job, on_event: Callable[[Match], None] = lambda match: None, progress: Progress = unshown) -> Outcome:
    outcome = Outcome(job)
    try:
        scoring = VideoScorer(job.paths, job.options)
        for form in job.outputs:
            form.check_suits(scoring.calibration.game)
        _score_and_save(scoring, outcome, on_event, progress)
    except UnusableInputError as error:
        outcome.failure = str(error)
    except KeyboardInterrupt:
        outcome.stopped = True
    return outcome


def attempt(job: Job, on_event: Callable[[Match], None] = lambda match: None, progress: Progress = unshown) -> Outcome:
    """For one job among many, which not even a fault in the referee may stop."""
    try:
        return perform(job, on_event, progress)
    except Exception as error:
        return broken(job, f"{type(error).__name__}: {error}")


def broken(job: Job, cause: str) -> Outcome:
    return Outcome(job, failure=f"Scoring broke off ({cause}). Score this recording on its own to learn more.")


def _score_and_save(
    scoring: VideoScorer, outcome: Outcome, on_event: Callable[[Match], None], progress: Progress
) -> None:
    job = outcome.job
    forms = [form for form in Format if form in job.outputs]
    try:
        with progress(job.paths[0].name, lambda: scoring.share_done):
            scoring.run(on_event)
    except KeyboardInterrupt:
        outcome.stopped = True
        if not scoring.matches[0].calls:
            return
    outcome.matches, outcome.origin = scoring.matches, scoring.origin
    _save(scoring, outcome, [form for form in forms if not (outcome.stopped and form is Format.VIDEO)], progress)


def _save(scoring: VideoScorer, outcome: Outcome, forms: list[Format], progress: Progress) -> None:
    """One file that cannot be written does not cost the others. A run that was stopped replaces no file."""
    job, failures = outcome.job, []
    for form, (number, scored) in product(forms, enumerate(scoring.scored, start=1)):
        path = unused_name(job.output(form, number)) if outcome.stopped else job.output(form, number)
        try:
            save(scored, form, path, job.language, progress)
            outcome.saved.append(path)
        except UnusableInputError as error:
            failures.append(str(error))
    outcome.failure = " ".join(failures) or None
