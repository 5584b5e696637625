"""Running jobs side by side. Each has a process of its own, so that even a crash in a decoder costs one recording."""

import _thread
import multiprocessing
import signal
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from multiprocessing.connection import Connection

from pebble import ProcessExpired, concurrent

from messages import Message
from referee.scoring.job import Job, JobResult, attempt, broken

CONTEXT = multiprocessing.get_context("spawn")  # a fork would copy the locks of running threads
WAKE_EVERY_S = 0.2  # on Windows, Ctrl-C does not end a wait


def run_in_processes(jobs: Iterable[Job], count: int, on_result: Callable[[JobResult], None]) -> None:
    """At Ctrl-C, the jobs under way save their shots and report before the KeyboardInterrupt passes on."""
    running: dict[Future[JobResult], Job] = {}
    # Workers stop when this pipe closes, which it also does if this process is killed.
    stop_signal, keep_going = CONTEXT.Pipe(duplex=False)

    def collect(until_fewer_than: int) -> None:
        while len(running) >= until_fewer_than:
            for future in wait(running, WAKE_EVERY_S, FIRST_COMPLETED).done:
                on_result(_result_of(future, running.pop(future)))

    with stop_signal:
        try:
            for job in jobs:
                collect(until_fewer_than=count)
                # The worker inherits this, and so ignores the terminal's Ctrl-C even while it imports.
                handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
                try:
                    running[_work(job, stop_signal)] = job
                finally:
                    signal.signal(signal.SIGINT, handler)
            collect(until_fewer_than=1)
        finally:
            keep_going.close()
            collect(until_fewer_than=1)


def _result_of(future: Future[JobResult], job: Job) -> JobResult:
    try:
        return future.result()
    except ProcessExpired as error:
        return broken(job, Message("scoring.process_ended", status=error.exitcode))
    except Exception as error:  # the result could not be sent
        return broken(job, f"{type(error).__name__}: {error}")


@concurrent.process(context=CONTEXT)  # type: ignore[call-overload, untyped-decorator]  # its hints misname `context`
def _work(job: Job, stop_signal: Connection) -> JobResult:
    def await_stop() -> None:
        with suppress(OSError):  # which is how Windows says that it has closed
            stop_signal.poll(None)
        _thread.interrupt_main(signal.SIGTERM)

    result = JobResult(job, stopped=True)
    with suppress(KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            threading.Thread(target=await_stop, daemon=True).start()
            result = attempt(job)
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)  # which Pebble sends once it has the result
    return result
