"""Showing in a terminal how the scoring of recordings goes."""

import os
from collections.abc import Sequence

from messages import Message, Text, joined
from messages.errors import UnusableInputError
from referee.cli.terminal import labelled, progress_bar, say, show_rows, warn
from referee.match import describe
from referee.match.match import Match
from referee.match.sheet import Call
from referee.scoring.cluster import run_on_cluster
from referee.scoring.done import DoneMarker
from referee.scoring.job import Job, JobResult, attempt, perform
from referee.scoring.rescoring import store_scoring


class Commentary:
    """Tells each call and milestone once, and a call again if a later shot changes it."""

    def __init__(self) -> None:
        self._from_s: float | None = None
        self._calls: Sequence[Call] = ()
        self._milestones = 0

    def update(self, match: Match) -> None:
        if match.from_s != self._from_s:
            if self._from_s is not None and match.from_s < self._from_s:
                say(Message("terminal.same_match"))
            elif match.earlier and self._from_s is not None:
                say(Message("terminal.new_match", result=describe.result(match.earlier.sheet)))
            self._from_s, self._calls, self._milestones = match.from_s, (), 0
        told, milestones = {call.number: call for call in self._calls}, match.sheet.milestones()
        if withdrawn := told.keys() - {call.number for call in match.calls}:
            say(Message("terminal.withdrawn", count=len(withdrawn)))
        for call in match.calls:
            if (earlier := told.get(call.number)) is None:
                say(describe.call_line(call))
            elif earlier != call and (line := describe.call_line(call)) != describe.call_line(earlier):
                say(Message("terminal.revised", line=line))
        say(*milestones[self._milestones :])
        self._calls, self._milestones = match.calls, len(milestones)


def score_one(job: Job) -> None:
    result = perform(job, Commentary().update, progress_bar)
    _conclude(result, "")
    if result.stopped:
        warn(*filter(None, [result.failure]))
        raise KeyboardInterrupt
    if result.failure:
        raise UnusableInputError(result.failure)


def score_many(jobs: list[Job], process_count: int, cluster: str | None, *, again: bool) -> None:
    """One that cannot be used does not stop the rest."""
    markers = {job.paths: DoneMarker(job) for job in jobs}
    failures: list[Text] = []

    def finish(result: JobResult) -> None:
        (marker := markers[result.job.paths]).leave(result)
        _conclude(result, name := str(result.job.paths[0]))
        if marker.other_video and result.saved and not result.stopped:
            warn(labelled(name, Message("scoring.replaced_other", path=marker.other_video)))
        if cause := Message("scoring.stopped") if result.stopped else result.failure:
            failures.append(labelled(name, cause))
            warn(failures[-1])
        say("")

    def tell_and_finish(result: JobResult) -> None:
        say(f"{result.job.paths[0]}:")
        for match in result.matches:
            Commentary().update(match)
        finish(result)

    to_do = [job for job in jobs if again or not _tell_if_done(str(job.paths[0]), markers[job.paths])]
    to_do.sort(key=lambda job: os.path.exists(job.paths[0]))  # noqa: PTH110 - a mistyped name is told at once
    if cluster and to_do:
        run_on_cluster(to_do, cluster, tell_and_finish)
    elif process_count > 1:
        from referee.scoring.processes import run_in_processes

        run_in_processes(to_do, process_count, tell_and_finish)
    else:
        for job in to_do:
            say(f"{job.paths[0]}:")
            finish(result := attempt(job, Commentary().update, progress_bar))
            if result.stopped:
                raise KeyboardInterrupt
    if failures:
        raise UnusableInputError(Message("scoring.failed", count=len(failures), total=len(jobs), first=failures[0]))


def _tell_if_done(name: str, marker: DoneMarker) -> bool:
    if summary := marker.already_done():
        say(labelled(name, Message("scoring.already_done", results=joined(summary.results, " "))))
        warn(*(labelled(name, each) for each in summary.warnings))
    return summary is not None


def _conclude(result: JobResult, name: str) -> None:
    """Shows each match's score and warnings, and stores it for `referee review`."""
    for match in result.matches:
        say("")
        show_rows(match.sheet.rows())
        say(describe.result(match.sheet))
        warn(*(labelled(name, describe.warning(notice)) for notice in match.warnings))
    try:
        corrected = store_scoring(result.matches[0], result.origin) if result.origin else []
        warn(*(labelled(name, Message("scoring.without_corrections", number=number)) for number in corrected))
    except UnusableInputError as error:
        warn(labelled(name, Message("scoring.not_kept", cause=error.text)))
    say(*(Message("terminal.saved", path=str(path)) for path in result.saved))
    warn(*(Message("scoring.left_over", path=str(path)) for path in result.left_over))
