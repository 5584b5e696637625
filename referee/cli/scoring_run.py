"""Scoring one recording in a terminal."""

from messages.errors import UnusableInputError
from referee.cli.commentary import Commentary
from referee.cli.terminal import progress_bar, say, show_rows, warn
from referee.match.describe import result_line, warning_line
from referee.scoring.job import Job, Outcome, perform
from referee.scoring.rescoring import store_scoring


def score_one(job: Job) -> None:
    outcome = perform(job, Commentary().update, progress_bar)
    conclude(outcome)
    if outcome.stopped:
        if outcome.failure:
            warn(outcome.failure)
        raise KeyboardInterrupt
    if outcome.failure:
        raise UnusableInputError(outcome.failure)


def conclude(outcome: Outcome, warning_prefix: str = "") -> None:
    """Shows each match's score and warnings, and stores it for `referee review`."""
    for match in outcome.matches:
        say()
        show_rows(match.sheet.rows())
        say(result_line(match.sheet))
        for notice in match.warnings:
            warn(warning_prefix + warning_line(notice))
    try:
        for number in store_scoring(outcome.matches[0], outcome.origin) if outcome.origin else ():
            warn(f"{warning_prefix}Warning: this leaves out the corrections. `referee export {number}` has them.")
    except UnusableInputError as error:
        warn(f"{warning_prefix}Warning: the match was not kept for `referee review`. {error}")
    for path in outcome.saved:
        say(f"Saved {path}")
