"""Running jobs on a Dask cluster, whose workers see the same files under the same names."""

from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from dataclasses import replace
from typing import TYPE_CHECKING

from messages.errors import UnusableInputError
from referee.scoring.job import Job, Outcome, attempt, broken

if TYPE_CHECKING:
    from distributed import Client

CONNECT_TIMEOUT_S = 10


def run_on_cluster(
    jobs: Iterable[Job], address: str, on_outcome: Callable[[Outcome], None], warn: Callable[[str], None]
) -> None:
    with _connect(address) as client:
        from distributed import as_completed

        if not client.nthreads():
            warn(f"The cluster at {address} has no worker yet. Scoring begins when one joins.")
        # Not pure: Dask would take a job that it still remembers for the same one, though its video had changed.
        pending = {client.submit(attempt, _with_full_paths(job), pure=False): job for job in jobs}
        for future in as_completed(pending):
            job = pending.pop(future)
            try:
                outcome = replace(future.result(), job=job)
            except CancelledError as error:
                raise UnusableInputError(
                    f"The cluster at {address} stopped answering. Start it again, and give the same command to finish."
                ) from error
            except Exception as error:  # the worker died, or lacks the referee
                outcome = broken(job, f"on the cluster, {type(error).__name__}: {error}")
            on_outcome(outcome)


def _connect(address: str) -> "Client":
    try:
        from distributed import Client
    except ImportError as error:
        raise UnusableInputError(
            "--cluster needs Dask, which is not installed. Install table-referee with its cluster extra."
        ) from error
    try:
        return Client(address, timeout=CONNECT_TIMEOUT_S)
    except (OSError, ValueError, TypeError) as error:
        raise UnusableInputError(
            f"No Dask scheduler answers at {address}. Give the address that `dask scheduler` prints when it starts."
        ) from error


def _with_full_paths(job: Job) -> Job:
    """A worker has a working folder of its own."""
    options, calibration = job.options, job.options.calibration_file
    return replace(
        job,
        paths=tuple(path.absolute() for path in job.paths),
        options=replace(
            options,
            announcements=options.announcements and options.announcements.absolute(),
            calibration=str(calibration.absolute()) if calibration else options.calibration,
        ),
        outputs={form: path.absolute() for form, path in job.outputs.items()},
    )
