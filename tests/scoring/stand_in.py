"""The `referee` command with a decoder that fails or never ends, as the video's name says. Run it as a script.

Each worker process imports this file too, and so has the same decoder.
"""

import os
import signal
import sys
import time

from referee.cli.main import main
from vision.video.footage import Footage

decode = Footage.frames


def frames(footage, *arguments):
    name = footage.recordings[0].path.stem
    if name == "crashing":
        os._exit(9)
    yield from decode(footage, *arguments)
    if name == "endless":
        print("The endless video is under way.", file=sys.stderr, flush=True)
        while True:
            time.sleep(0.01)


Footage.frames = frames

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # which a job in the background would ignore
    main()
