"""The clips of shots that a camera saw, within a budget. The oldest go first, and flagged ones last."""

import shutil
from contextlib import suppress
from pathlib import Path

from referee.storage import data_folder

MOST_BYTES = 2_000_000_000
SPARE_BYTES = 1_000_000_000  # that clips leave free on the disk
FLAGGED = ".flagged.mp4"


def keep_clip(key: str, number: int, start_s: float, content: bytes) -> None:
    """`key` is the log's, and `start_s` the time of the clip's first picture."""
    with suppress(OSError):  # a match goes on without its clips
        (folder := _folder() / key).mkdir(parents=True, exist_ok=True)
        if _make_room(len(content)):
            (part := folder / "clip.part").write_bytes(content)
            part.replace(folder / f"{number}-{round(start_s * 1000)}.mp4")


def find_clip(key: str, number: int) -> tuple[Path, float] | None:
    """With the time of its first picture."""
    found = next((_folder() / key).glob(f"{number}-*.mp4"), None)
    return (found, int(found.name.partition("-")[2].partition(".")[0]) / 1000) if found else None


def flag_clip(key: str, number: int) -> None:
    with suppress(OSError):
        if (found := find_clip(key, number)) and not found[0].name.endswith(FLAGGED):
            found[0].rename(found[0].with_suffix(FLAGGED))


def remove_clips(key: str) -> None:
    shutil.rmtree(_folder() / key, ignore_errors=True)


def _make_room(size: int) -> bool:
    clips = {path: path.stat() for path in _folder().glob("*/*.mp4")}
    used = sum(each.st_size for each in clips.values())
    most = min(MOST_BYTES, used + shutil.disk_usage(_folder()).free - SPARE_BYTES)
    if size > most:
        return False
    for path in sorted(clips, key=lambda path: (path.name.endswith(FLAGGED), clips[path].st_mtime)):
        if used + size <= most:
            break
        path.unlink(missing_ok=True)
        used -= clips[path].st_size
    return True


def _folder() -> Path:
    return data_folder() / "clips"
