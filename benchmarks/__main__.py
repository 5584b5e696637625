"""Reproduces the figures in docs/accuracy.md."""

import argparse
import re
from pathlib import Path

from referee.cli.main import use_one_thread

PARTS = (
    "accuracy",
    "changes",
    "light",
    "cuts",
    "limits",
    "angles",
    "stories",
    "speed",
    "live",
    "phone",
    "core",
    "hour",
    "tables",
    "pages",
    "season",
    "coaching",
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[Path("sample_videos")], help="footage with labels")
    parser.add_argument("--part", action="append", choices=PARTS, help="by default, all")
    parser.add_argument("--only", default="", help="a regular expression for the paths to use")
    parser.add_argument("--change", default="", help="a regular expression for the changes to try")
    parser.add_argument("--seconds", type=float, help="use only this much of each changed video")
    chosen = parser.parse_args()

    use_one_thread()
    from benchmarks import (  # NumPy reads that setting as it loads
        accuracy,
        angles,
        changes,
        coaching,
        cuts,
        laptop,
        live,
        pages,
        season,
        speed,
        stories,
    )

    on_footage = {"speed": speed.report, "live": live.report, "phone": live.report_phone, "coaching": coaching.report}
    on_footage |= {"core": laptop.report_one_core, "hour": laptop.report_hour, "tables": laptop.report_tables}
    on_footage |= {"cuts": cuts.report}
    drawn = {"angles": angles, "stories": stories, "pages": pages, "season": season}
    changed = {"changes": changes.CHANGES, "light": changes.LIGHTS, "limits": changes.WORSENINGS}
    for part in chosen.part or PARTS:
        if part in drawn:
            drawn[part].report()
        elif part in on_footage:
            on_footage[part](chosen.folders, chosen.only)
        else:
            tried = changed.get(part, [changes.UNCHANGED])
            wanted = [change for change in tried if re.search(chosen.change, change.name)]
            accuracy.report(chosen.folders, chosen.only, wanted, chosen.seconds)
