"""Live play with a page open: how soon calls appear, from a camera and from a browser that plays a phone."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.accuracy import language_of
from benchmarks.judging import SAME_SHOT_S, Marks, judge_match
from benchmarks.playing import Camera, matches, megabytes, plan_for
from referee.listening.recogniser import load_recogniser
from referee.listening.sound import sound_track_of
from referee.live.session import Session
from referee.scoring.recording import VideoScorer
from referee.scoring.settings import Settings
from referee.web.server import Server
from vision.video.footage import Footage
from vision.video.sources.phone import Phone

LEAD_S = 5  # in which the referee calibrates on a phone's pictures
NOTE_CHANGES = """() => {
  window.calls = [];
  window.figures = [];
  const note = () => {
    const now = Date.now() / 1000;
    while (calls.length < document.querySelectorAll(".chips button").length) calls.push(now);
    if (!figures[calls.length] && document.querySelector(".cards [aria-pressed=true]")) figures[calls.length] = now;
  };
  new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
}"""


def report(folders: Sequence[Path], only: str) -> None:
    for path, label in matches(folders, only):
        camera, until_s = Camera(path), label["shots"][-1]["end"] + 1
        with _shown(Session(camera, plan_for(path, label))) as (session, page, _):
            while (
                session.snapshot.worker.seen_s < until_s
                and time.time() < (camera.began_at or time.time()) + until_s + 9
            ):
                page.wait_for_timeout(500)
            shown_s, figures_s = (
                [at - camera.began_at for at in page.evaluate(name) if at] for name in ("calls", "figures")
            )
            judge_match(label, result := session.snapshot.stored.match.as_json(), marks := Marks())
        feed = session.snapshot.worker.feed
        print(
            f"{path.name}, {feed.latest.size[1]}p{feed.rate_fps:.0f}: {feed.dropped} frames dropped, "
            f"calls right {marks.holds['calls right']}/{len(label['shots'])}, {_lateness(label, result, shown_s, 0.5)}",
            flush=True,
        )
        if language := language_of(label):
            ends_s = [each.end_s for each in load_recogniser(language).utterances(sound_track_of(Footage([path])))]
            late_s = [at_s - max(end_s for end_s in ends_s if end_s < at_s) for at_s in figures_s]
            print(f"  {len(late_s)} figures, {np.median(late_s):.2f} s after the last word, latest {max(late_s):.2f} s")


def report_phone(folders: Sequence[Path], only: str) -> None:
    for path, label in matches(folders, only):
        plan, taken_s, frames = plan_for(path, label, with_figures=False), [], Phone.frames
        (scored,) = VideoScorer([path], Settings(players=plan.setup.players)).run()
        with (
            tempfile.TemporaryDirectory() as folder,
            patch.object(Phone, "frames", lambda phone, f=frames, t=taken_s: _noted(f(phone), t)),
        ):
            held = f"fps=30,tpad=start_mode=clone:start_duration={LEAD_S}:stop_mode=clone:stop_duration=9"
            subprocess.run(
                ["ffmpeg", "-v", "error", "-i", path, "-vf", held, "-q:v", "2", f"{folder}/a.mjpeg"], check=True
            )
            fake = (
                "--use-fake-ui-for-media-stream",
                "--use-fake-device-for-media-stream",
                f"--use-file-for-fake-video-capture={folder}/a.mjpeg",
            )
            with _shown(Session(None, plan), *fake) as (session, page, url):
                (phone := page.context.browser.new_page()).goto(f"{url}camera")
                phone.get_by_role("button").click()
                memory = []
                while session.snapshot.now_s < label["shots"][-1]["end"] + LEAD_S + 2:
                    page.wait_for_timeout(1000)
                    memory.append(megabytes("VmRSS"))
                shown_at, match = page.evaluate("calls"), session.snapshot.stored.match
        same = sum(one.describe() == other.describe() for one, other in zip(match.calls, scored.calls, strict=False))
        for one, other in zip(match.calls, scored.calls, strict=False):
            if one.describe() != other.describe():
                print(f"    {one.describe()}\n    where `score` has {other.describe()}")
        offset_s = match.calls[0].shot.start_s - scored.calls[0].shot.start_s
        result = {"shots": [{"start": call.shot.start_s - offset_s} for call in match.calls]}
        print(
            f"{path.name}: {len(match.calls)} calls, {same} as `score` gives its {len(scored.calls)}, "
            f"{_lateness(label, result, [at - taken_s[0] - offset_s for at in shown_at], 1)}, "
            f"most MB in each third: {', '.join(f'{third.max():.0f}' for third in np.array_split(memory, 3))}",
            flush=True,
        )


def _noted(frames: Iterator, first_s: list[float]) -> Iterator:
    """A phone's frames are timed by its wall clock."""
    for frame in frames:
        first_s[:] = first_s or [frame.time_s]
        yield frame


def _lateness(label: dict, result: dict, shown_s: list[float], limit_s: float) -> str:
    late_s = [
        at_s - played["end"]
        for called, at_s in zip(result["shots"], shown_s, strict=False)
        for played in label["shots"]
        if abs(played["start"] - called["start"]) < SAME_SHOT_S
    ]
    return (
        f"on the page within {limit_s} s of rest {sum(each <= limit_s for each in late_s)}/{len(late_s)} "
        f"(median {np.median(late_s):.2f} s, latest {max(late_s):.2f} s)"
    )


@contextmanager
def _shown(session: Session, *flags: str) -> Iterator[tuple[Session, Page, str]]:
    with ExitStack() as running:
        running.enter_context(patch.dict(os.environ, REFEREE_HOME=running.enter_context(tempfile.TemporaryDirectory())))
        playwright = running.enter_context(sync_playwright())
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
        server = running.enter_context(Server(0))
        running.enter_context(server.serving(session))
        page.goto(server.url())
        page.evaluate(NOTE_CHANGES)
        yield running.enter_context(session), page, server.url()
