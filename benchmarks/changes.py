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


def shaded(name: str, share: str) -> Change:
    """`share` is the light that is lost, as FFmpeg's expression in the time T and the place X/W, Y/H."""
    shade = f"scale=iw/16:ih/16,format=yuva444p,geq=lum=16:cb=128:cr=128:a='255*({share})',scale=iw*16+16:ih*16+16"
    return Change(name, f"split[picture][copy];[copy]{shade}[shade];[picture][shade]overlay", 27, "veryfast", "-g 60")


def obstructed(name: str, every_s: float, across: str) -> Change:
    """People in black, white and red pass in turn. `across` is FFmpeg's expression in the time of each, {t}."""
    head, trunk = "lt(hypot(X-W/2,Y-H/5),H/9)", "lt(hypot((X-W/2)/W*2,pow(abs(Y/H-0.9)/0.6,3)),1)"
    filters = "null"
    for n, shirt in enumerate([(35, 35, 45), (235, 232, 220), (190, 35, 40)]):
        red, green, blue = (
            f"'if({head},{skin},{cloth})*(0.85+0.1*sin(X/W*25+Y/H*9))'"
            for skin, cloth in zip((205, 150, 115), shirt, strict=True)
        )
        person = (
            f"trim=end_frame=1,scale=ih*0.4:ih,format=gbrap,geq=r={red}:g={green}:b={blue}:a='255*({head}+{trunk})'"
        )
        place = across.format(t=f"(mod(t+{(3 - n) * every_s - 5},{3 * every_s}))")
        filters += f",split[room{n}][copy{n}];[copy{n}]{person},gblur=2[person{n}];"
        filters += f"[room{n}][person{n}]overlay=x='(W+w)*({place})-w'"
    return Change(name, filters, 25, "veryfast", "-g 60")


UNCHANGED = Change("unchanged")
CHANGES = (
    Change("mirrored", "hflip", moved=lambda x, y, width, height: (width - 1 - x, y)),
    Change("rotated", "transpose=clock", moved=lambda x, y, width, height: (height - 1 - y, x)),
    rescaled(0.67),
    Change("darkened", "lutyuv=y=(val+minval)/2:u=val/2+64:v=val/2+64,noise=alls=4:allf=t", crf=23),
    Change("recoloured", "hue=h=-8:s=0.8,lutyuv=u=val-7:v=val+4"),
    Change("recompressed", crf=30, preset="veryfast"),
)
LIGHTS = (
    shaded("a passing shadow", "0.3/(1+exp(30*(hypot(X/W-0.5-0.5*sin(T/1.9),Y/H-0.7)-0.3)))"),
    shaded("a lamp that is switched", "0.3*mod(floor(T/11.3),2)*(0.3+0.7*Y/H)"),
    Change(
        "wandering exposure", "eq=eval=frame:gamma='1+0.15*sin(t/2)':gamma_r='1+0.05*sin(t)'", 27, "veryfast", "-g 60"
    ),
)
WORSENINGS = (
    Change("stalls of half a second", "fps=30,select='gt(mod(n,131),14)+lt(n,20)',fps=30", encoding="-g 60"),
    Change(
        "a knock every 13 seconds",
        "rotate='0.015*sin(2*floor(t/13.1))',pad=iw*1.1:ih*1.1:-1:-1,"
        "crop=iw/1.1:ih/1.1:'iw/60*(2.7+sin(4*floor(t/13.1)))':'ih/60*(2.7+sin(5*floor(t/13.1)))'",
    ),
    obstructed("someone walks past", 9.7, "{t}/2.2"),
    obstructed("someone stands in the way", 19.3, "min({t}/2.2,0.42+0.01*sin(3*{t}))+max({t}-7,0)/2.2"),
    Change("the grain of a poor light", "format=gbrp,lutrgb=r=val*0.45:g=val*0.45:b=val*0.45,noise=alls=25:allf=t"),
    *(Change(f"{rate} frames a second", f"fps={rate}:round=up") for rate in (15, 10, 6)),
    *map(rescaled, (0.5, 0.33, 0.25)),
)
