"""Copies of labelled footage, changed as another camera or another room would change it."""

import hashlib
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from vision.video.photo import is_photo, read_photo, reduction

CACHE = Path(tempfile.gettempdir(), "table-referee-benchmarks")


@dataclass(frozen=True)
class Change:
    name: str
    filters: str = "null"
    crf: int = 20
    preset: str = "ultrafast"
    encoding: str = ""  # further options for the video encoder
    moved: Callable[[float, float, int, int], tuple[float, float]] = lambda x, y, width, height: (x, y)

    def applied_to(self, source: Path, seconds: float | None = None) -> Path:
        """Needs ffmpeg. Copies are kept in the system's temporary folder."""
        if self == UNCHANGED:
            return source
        recipe = f"{source.resolve()} {source.stat().st_size} {self.filters} {self.crf} {self.preset} {seconds}"
        recipe += self.encoding
        name = f"{source.stem}-{hashlib.sha256(recipe.encode()).hexdigest()[:8]}"
        copy = CACHE / f"{name}{'.jpg' if is_photo(source) else '.mp4'}"
        if not copy.exists():
            CACHE.mkdir(exist_ok=True)
            video = f"-c:a copy -c:v libx264 -preset {self.preset} -crf {self.crf} -pix_fmt yuv420p -t {seconds or 1e6}"
            options = f"-q:v {self.crf - 17}" if is_photo(source) else f"{video} {self.encoding}"
            part, filters = copy.with_stem(f"{name}.part"), f"{self.filters},crop=trunc(iw/2)*2:trunc(ih/2)*2:0:0"
            command = ["ffmpeg", "-v", "error", "-nostdin", "-y", "-i", source.resolve(), "-vf", filters]
            subprocess.run([*command, *options.split(), part], check=True)
            part.rename(copy)
        return copy

    def pixel_mover(self, source: Path) -> Callable[[list[float]], tuple[float, float]]:
        height, width = read_photo(source).shape[:2]  # upright, as FFmpeg turns it too
        factor = reduction(source)
        return lambda pixel: self.moved(*pixel, width * factor, height * factor)


def rescaled(scale: float) -> Change:
    return Change(f"rescaled × {scale}", f"scale=iw*{scale}:ih*{scale}", moved=lambda x, y, *_: (x * scale, y * scale))


UNCHANGED = Change("unchanged")
CHANGES = (
    Change("mirrored", "hflip", moved=lambda x, y, width, height: (width - 1 - x, y)),
    Change("rotated", "transpose=clock", moved=lambda x, y, width, height: (height - 1 - y, x)),
    rescaled(0.67),
    Change("darkened", "lutyuv=y=(val+minval)/2:u=val/2+64:v=val/2+64,noise=alls=4:allf=t", crf=23),
    Change("recoloured", "hue=h=-8:s=0.8,lutyuv=u=val-7:v=val+4"),
    Change("recompressed", crf=30, preset="veryfast"),
)
WORSENINGS = (
    *(Change(f"{rate} frames a second", f"fps={rate}:round=up") for rate in (15, 10, 6)),
    *map(rescaled, (0.5, 0.33, 0.25)),
)
