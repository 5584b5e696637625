"""Running jobs on a Dask cluster, whose workers see the same files under the same names."""

import logging
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from dataclasses import replace
from typing import TYPE_CHECKING

from messages import Message
from messages.errors import UnusableInputError
from referee.scoring.job import Job, JobResult, attempt, broken

if TYPE_CHECKING:
    from distributed import Client

CONNECT_TIMEOUT_S = 10

log = logging.getLogger(__name__)


def run_on_cluster(jobs: Iterable[Job], address: str, on_result: Callable[[JobResult], None]) -> None:
    with _connect(address) as client:
        from distributed import as_completed

        if not client.nthreads():
            log.warning(Message("cluster.no_worker", address=address))
        # Not pure: Dask would take a job that it still remembers for the same one, though its video had changed.
        pending = {client.submit(attempt, _with_full_paths(job), pure=False): job for job in jobs}
        for future in as_completed(pending):
            job = pending.pop(future)
            try:
                result = replace(future.result(), job=job)
            except CancelledError as error:
                raise UnusableInputError(Message("cluster.lost", address=address)) from error
            except Exception as error:  # the worker died, or lacks the referee
                result = broken(job, Message("cluster.fault", cause=f"{type(error).__name__}: {error}"))
            on_result(result)


def _connect(address: str) -> "Client":
    try:
        from distributed import Client
    except ImportError as error:
        raise UnusableInputError(Message("cluster.no_dask")) from error
    try:
        return Client(address, timeout=CONNECT_TIMEOUT_S)
    except (OSError, ValueError, TypeError) as error:
        raise UnusableInputError(Message("cluster.no_scheduler", address=address)) from error


def _with_full_paths(job: Job) -> Job:
    """A worker has a working folder of its own."""
    settings, calibration = job.settings, job.settings.calibration_file
    return replace(
        job,
        paths=tuple(path.absolute() for path in job.paths),
        settings=replace(
            settings,
            announcements=settings.announcements and settings.announcements.absolute(),
            calibration=str(calibration.absolute()) if calibration else settings.calibration,
        ),
        outputs={form: path.absolute() for form, path in job.outputs.items()},
    )
