"""Live play on a small computer: one core, and memory over an hour. Each case has a process of its own."""

import json
import multiprocessing
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from urllib.request import urlopen

from benchmarks.playing import HOUR_S, Camera, Loop, matches, megabytes, plan_for
from referee.live.scoreboard import Scoreboard
from referee.live.session import Session
from referee.match.sheet import Status
from referee.web.server import Server

PLAY_S, STILL_S = 45, 20
ASK_EVERY_S = 0.2  # as a page does


def report_one_core(folders: Sequence[Path], only: str) -> None:
    for path, label in matches(folders, only):
        _apart(_play_on_one_core, path, label)
        _apart(_watch_a_still_table, path, label)


def report_hour(folders: Sequence[Path], only: str) -> None:
    for path, label in matches(folders, only):
        _apart(_play_for_an_hour, path, label)


def report_tables(folders: Sequence[Path], only: str) -> None:
    for path, label in matches(folders, only):
        for count in (2, 3, 4, 5):
            _apart(partial(_play_at_tables, count), path, label)


def _play_at_tables(count: int, path: Path, label: dict) -> None:
    """On two cores. Each table begins a little later, so that their shots do not all fall together."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with ExitStack() as running:
        sessions = []
        for _ in range(count):
            sessions.append(running.enter_context(Session(Camera(path), plan_for(path, label))))
            time.sleep(2)
        share = _share_of_a_core(lambda: time.sleep(PLAY_S))
        dropped = sum(each.snapshot.worker.feed.dropped for each in sessions)
        frames = sum(each.snapshot.now_s * each.snapshot.worker.feed.rate_fps for each in sessions)
    cost = f"{share:.2f} cores, peak {megabytes():.0f} MB"
    print(f"{path.name} at {count} tables: {dropped / frames:.1%} of frames dropped, {cost}", flush=True)


def _apart(case: Callable[[Path, dict], None], path: Path, label: dict) -> None:
    with tempfile.TemporaryDirectory() as os.environ["REFEREE_HOME"]:
        process = multiprocessing.get_context("spawn").Process(target=case, args=(path, label))
        process.start()
        process.join()


def _play_on_one_core(path: Path, label: dict) -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with _with_a_page(Session(Camera(path), plan_for(path, label))) as session:
        time.sleep(PLAY_S)
        feed = session.snapshot.worker.feed
        print(
            f"{path.name}, {feed.latest.size[1]}p{feed.rate_fps:.0f} on one core: {feed.dropped} frames dropped in "
            f"{len(session.snapshot.stored.match.calls)} shots, peak {megabytes():.0f} MB",
            flush=True,
        )


def _watch_a_still_table(path: Path, label: dict) -> None:
    with tempfile.TemporaryDirectory() as folder:
        held = f"fps=30,trim=end_frame=1,tpad=stop_mode=clone:stop_duration={STILL_S + 9}"
        held += ",scale=1280:720,noise=alls=5:allf=t"
        still = Path(folder, "still.mp4")
        subprocess.run(
            ["ffmpeg", "-v", "error", "-i", path, "-vf", held, "-preset", "veryfast", "-b:v", "4M", still], check=True
        )
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        frames = Camera(still).frames()
        decoding = _share_of_a_core(lambda: next(frame for frame in frames if frame.time_s > STILL_S))
        with _with_a_page(Session(Camera(still), plan_for(path, label, with_figures=False))):
            time.sleep(3)
            watching = _share_of_a_core(lambda: time.sleep(STILL_S))
    print(f"{path.name}, still: {watching - decoding:.1%} of one core beyond decoding's {decoding:.1%}", flush=True)


def _play_for_an_hour(path: Path, label: dict) -> None:
    peaks: list[float] = []
    with _with_a_page(Session(Loop(path, sleep=lambda seconds: None), plan_for(path, label))) as session:
        while session.snapshot.now_s < HOUR_S:
            time.sleep(0.2)
            if session.snapshot.stored.match.sheet.status != Status.PLAYING:
                session.do(Scoreboard.start, session.plan.setup, replacing=session.snapshot.match_id)
            if session.snapshot.now_s > (len(peaks) + 1) * HOUR_S / 6 - 10:
                peaks.append(megabytes())
    print(f"{path.name}, peak MB after each ten minutes: {', '.join(f'{each:.0f}' for each in peaks)}", flush=True)


def _share_of_a_core(work: Callable[[], object]) -> float:
    began_s, used_s = time.perf_counter(), time.process_time()
    work()
    return (time.process_time() - used_s) / (time.perf_counter() - began_s)


@contextmanager
def _with_a_page(session: Session) -> Iterator[Session]:
    """Another process asks for the state as a page does, since a browser's own cost is not the referee's."""
    with Server(0) as server, session, server.serving(session):
        asking = multiprocessing.get_context("spawn").Process(target=_ask, args=(server.url(),))
        asking.start()
        try:
            yield session
        finally:
            asking.kill()


def _ask(url: str) -> None:
    version = ""
    while True:
        with urlopen(f"{url}page/state?have={version}") as answer:
            version = json.load(answer)["version"]
        time.sleep(ASK_EVERY_S)
