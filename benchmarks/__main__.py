"""Reproduces the figures in docs/accuracy.md."""

import argparse
import re
from pathlib import Path

from benchmarks import accuracy, speed
from benchmarks.changes import CHANGES, UNCHANGED, WORSENINGS

PARTS = {"accuracy": (UNCHANGED,), "changes": CHANGES, "limits": WORSENINGS, "speed": ()}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("folders", nargs="*", type=Path, default=[Path("sample_videos")], help="footage with labels")
parser.add_argument("--part", action="append", choices=PARTS, help="by default, all")
parser.add_argument("--only", default="", help="a regular expression for the paths to use")
parser.add_argument("--change", default="", help="a regular expression for the changes to try")
parser.add_argument("--seconds", type=float, help="use only this much of each changed video")
arguments = parser.parse_args()
for part in arguments.part or PARTS:
    changes = [change for change in PARTS[part] if re.search(arguments.change, change.name)]
    accuracy.report(arguments.folders, arguments.only, changes, arguments.seconds)
    if part == "speed":
        speed.report(arguments.folders, arguments.only)
