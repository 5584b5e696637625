"""`python -m training`: draws scenes, trains the finders on them, and writes their weights."""

import argparse
from pathlib import Path

from training.lessons import COURSES
from training.teaching import teach
from vision.detection.network import WEIGHTS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--only", choices=COURSES, help="train only on these scenes")
    parser.add_argument("--minutes", type=float, default=30.0, help="for each kind of scene")
    parser.add_argument("--resume", action="store_true", help="start from the present weights")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="the folder for the weights")
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    for course in [given.only] if given.only else COURSES:
        teach(course, given.minutes, given.seed, given.out, resume=given.resume)


if __name__ == "__main__":
    main()
