"""Renders labelled videos, for `python -m benchmarks FOLDER --part accuracy`. Needs ffmpeg."""

import argparse
import json
from pathlib import Path

from benchmarks.films import carom, crokinole

GAMES = {"libre": carom.film, "crokinole": crokinole.film}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.films", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("first", type=int, help="seed")
    parser.add_argument("last", type=int, help="seed")
    chosen = parser.parse_args()

    chosen.folder.mkdir(parents=True, exist_ok=True)
    for seed in range(chosen.first, chosen.last + 1):
        path = chosen.folder / f"{chosen.game}-{seed}.mp4"
        path.with_suffix(".json").write_text(json.dumps(GAMES[chosen.game](path, seed)), encoding="utf-8")
