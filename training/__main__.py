"""`python -m training`: draws scenes, trains the finders on them, and writes their weights."""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from training.lessons import COURSES
from training.teaching import teach
from vision.detection.network import WEIGHTS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--only", choices=COURSES, help="train only on these scenes")
    parser.add_argument("--share", type=float, default=1.0, help="of the full training, for a quick trial")
    parser.add_argument("--resume", action="store_true", help="start from the present weights")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="the folder for the weights")
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    names = [given.only] if given.only else list(COURSES)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(len(names), get_context("spawn")) as pool:
        list(pool.map(partial(teach, share=given.share, seed=given.seed, folder=given.out, resume=given.resume), names))


if __name__ == "__main__":
    main()
