"""Gathers the licences of all that the Windows zip holds."""

import json
import re
import shutil
import sys
from importlib.metadata import distributions
from pathlib import Path

# These wheels bundle libraries without their licences. conda-forge's package of the same library has the text.
BUNDLING_WHEELS = "av", "pillow_heif"
PACKAGES = {  # by the start of a DLL's name
    **dict.fromkeys(("av", "sw"), "ffmpeg"),
    **dict.fromkeys(("libgcc", "libstdc++"), "libgcc"),
    **dict.fromkeys(("libwebp", "libsharpyuv"), "libwebp-base"),
    **{f"lib{name}": name for name in ("dav1d", "freetype", "fribidi", "harfbuzz", "x264", "x265")},
    **{name: name for name in ("libde265", "libheif", "libiconv", "libopus", "libvpl", "libvpx")},
    "libSvtAv1": "svt-av1",
    "libz-": "libzlib",
}
UNPACKAGED = {
    "libunibreak": "Zlib, https://github.com/adah1972/libunibreak",
    "libvmaf": "BSD-2-Clause-Patent, https://github.com/Netflix/vmaf",
    "libwinpthread": "MIT and BSD, https://www.mingw-w64.org",
}
NOTICE = re.compile("licen[cs]e|copying|notice", re.IGNORECASE)
TERMS = """\
The referee's own code is under the MIT licence, in LICENSE.txt. This zip also holds FFmpeg with x264 and x265,
which are under the GNU General Public License, so the zip as a whole may be passed on only under version 3 of that
licence (licences/ffmpeg), with the source of those libraries. Their versions, sources and build scripts are at
https://github.com/PyAV-Org/pyav-ffmpeg, and in licences/pillow_heif/LICENSES_bundled.txt.

Each part keeps its own licence. The folder "licences" has them, by name:
"""


def bundled_packages(libraries: Path) -> list[str]:
    """Ends the build if a wheel has gained a library whose licence is not known here."""
    wheels = (each for each in distributions(path=[str(libraries)]) if each.name in BUNDLING_WHEELS)
    names = {file.name for wheel in wheels for file in wheel.files or () if file.suffix == ".dll"}
    if unknown := sorted(name for name in names if not name.startswith((*PACKAGES, *UNPACKAGED))):
        sys.exit(f"No licence is known for {', '.join(unknown)}. Add it to {Path(__file__).name}.")
    return sorted({package for start, package in PACKAGES.items() for name in names if name.startswith(start)})


def gather_from_conda(prefix: Path, licences: Path) -> None:
    for path in prefix.glob("conda-meta/*.json"):
        record = json.loads(path.read_bytes())
        texts, folder = Path(record["extracted_package_dir"], "info", "licenses"), licences / record["name"]
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "ABOUT.txt").write_text(f"{record['name']}: {record['license']}\n", encoding="utf-8")
        if texts.is_dir():
            shutil.copytree(texts, folder, dirs_exist_ok=True)


def gather_from_wheels(libraries: Path, licences: Path) -> None:
    for wheel in distributions(path=[str(libraries)]):
        for file in wheel.files or ():
            if file.parts[0].endswith(".dist-info") and NOTICE.search("/".join(file.parts[1:])):
                copy = licences.joinpath(wheel.name, *(part for part in file.parts[1:] if part != "licenses"))
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file.locate(), copy)


def terms(licences: Path) -> str:
    gathered = sorted((each.name for each in licences.iterdir()), key=str.casefold)
    others = (f"{name}: {where}" for name, where in UNPACKAGED.items())
    return "\n".join([TERMS, *gathered, "", "These have theirs at their source:", *others, ""])
