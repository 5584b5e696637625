"""The whole `score` command against decoding alone, and against itself on ten times the footage."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.accuracy import labelled
from benchmarks.changes import CACHE, Change
from vision.video.photo import is_photo

SECONDS = 60
PACED_SHOTS, PAUSE_S = 5, 15
DECODE_ONLY = """
import av, sys
with av.open(sys.argv[1]) as container:
    container.streams.video[0].codec_context.thread_type = "AUTO"
    sum(1 for _ in container.decode(video=0))
"""


def report(folders: Sequence[Path], only: str) -> None:
    videos = {
        label["game"]: (path, label)
        for path, label in labelled(folders, only)
        if "scores" in label and not is_photo(path)
    }
    for game, (path, label) in videos.items():
        _against_decoding(f"{game}, no pauses", _as_from_a_phone(60).applied_to(path, SECONDS))
        rests_s = [shot["end"] + 0.5 for shot in label["shots"][:PACED_SHOTS]]
        paced = _as_from_a_phone(30, rests_s).applied_to(path, rests_s[-1] + PAUSE_S * len(rests_s))
        _against_decoding(f"{game}, with pauses", paced)

        short = Change("short").applied_to(path, SECONDS)
        long = CACHE / f"{short.stem}-tenfold.mp4"
        subprocess.run(
            ["ffmpeg", "-v", "error", "-y", "-stream_loop", "9", "-i", short, "-c", "copy", long], check=True
        )
        (once_s, once_mb), (tenfold_s, tenfold_mb) = (_cost("-m", "referee", "score", each) for each in (short, long))
        print(
            f"{game}, ten times as long: {tenfold_s / once_s:.1f} × the time, {tenfold_mb / once_mb:.2f} × the memory"
        )


def _as_from_a_phone(rate_fps: int, pauses_at_s: Sequence[float] = ()) -> Change:
    """Noisy 1080p at 10 Mb/s, with a key frame each second."""
    pauses = "".join(f"loop={PAUSE_S * rate_fps}:1:{round(at_s * rate_fps)}," for at_s in reversed(pauses_at_s))
    filters = f"fps={rate_fps},{pauses}setpts=N/{rate_fps}/TB,scale=1920:1080,noise=alls=7:allf=t"
    return Change("phone", filters, 18, "veryfast", f"-r {rate_fps} -g {rate_fps} -maxrate 10M -bufsize 10M")


def _against_decoding(title: str, video: Path) -> None:
    runs = [(_cost("-c", DECODE_ONLY, video), _cost("-m", "referee", "score", video)) for _ in range(3)]
    (decoding_s, _), (scoring_s, megabytes) = map(min, zip(*runs, strict=True))
    print(f"{title}: {scoring_s / decoding_s:.2f} × decoding alone, {megabytes:.0f} MB", flush=True)


def _cost(*arguments: object) -> tuple[float, float]:
    """Seconds and peak megabytes of one Python process, on Linux."""
    with tempfile.TemporaryDirectory() as home:
        began_s = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"REFEREE_HOME": home},
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{arguments[-1]} could not be timed: the command failed.")
        return time.perf_counter() - began_s, usage.ru_maxrss / 1024
