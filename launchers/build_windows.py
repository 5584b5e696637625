"""Builds dist/table-referee-windows.zip, which holds its own Python. Runs on Linux or macOS, with uv and micromamba."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from licences import bundled_packages, gather_from_conda, gather_from_wheels, terms

ROOT = Path(__file__).resolve().parents[1]
PYTHON = "3.13"
UNUSED = ("conda-meta", "include", "libs", "Scripts", "Tools", "Library/include", "Library/lib", "Lib/site-packages")
START = r"""@echo off
if not exist "%~dp0python\python.exe" (
    echo Unpack the whole zip file first: right-click it, and choose Extract All.
    pause
    exit /b 1
)
echo The referee is starting, and opens in your browser. Leave this window open while you play.
"%~dp0python\python.exe" -I -m referee %*
if errorlevel 1 (
    pause
    exit /b 1
)
"""


def install_from_conda(prefix: Path, platform: str, *arguments: str) -> None:
    conda = "--quiet", "--yes", "--platform", platform, "--override-channels", "--channel", "conda-forge"
    subprocess.run(["micromamba", "create", *conda, "--prefix", prefix, *arguments], check=True)


def build(folder: Path) -> None:
    python, licences = folder / "python", folder / "licences"
    install_from_conda(python, "win-64", f"python={PYTHON}")
    gather_from_conda(python, licences)
    for name in UNUSED:
        shutil.rmtree(python / name, ignore_errors=True)
    for symbols in list(python.rglob("*.pdb")):
        symbols.unlink()
    libraries = python / "Lib" / "site-packages"
    wheels = "--quiet", "--python-platform", "windows", "--python-version", PYTHON, "--no-compile-bytecode"
    subprocess.run(
        ["uv", "pip", "install", *wheels, "--reinstall-package", "table-referee", "--target", libraries, ROOT],
        check=True,
    )
    shutil.rmtree(libraries / "bin", ignore_errors=True)
    for origin in libraries.glob("table_referee-*/direct_url.json"):  # which names the folder that it was built in
        origin.unlink()
    (folder / "Referee.bat").write_text(START, encoding="ascii", newline="\r\n")
    shutil.copyfile(ROOT / "LICENSE", folder / "LICENSE.txt")
    gather_from_wheels(libraries, licences)
    install_from_conda(bundled := folder.with_name("bundled"), "linux-64", "--no-deps", *bundled_packages(libraries))
    gather_from_conda(bundled, licences)
    (folder / "NOTICES.txt").write_text(terms(licences), encoding="utf-8", newline="\r\n")


if __name__ == "__main__":
    if missing := [tool for tool in ("uv", "micromamba") if not shutil.which(tool)]:
        sys.exit(f"This needs {' and '.join(missing)}. Install that, and run it again.")
    with tempfile.TemporaryDirectory() as scratch:
        build(Path(scratch, "table-referee"))
        print(shutil.make_archive(str(ROOT / "dist" / "table-referee-windows"), "zip", scratch, "table-referee"))
