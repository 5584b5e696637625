"""For how many of the misses in labelled matches the simulation reproduces the stroke, and finds one that scores."""

import time
from collections import Counter

from benchmarks.playing import matches
from referee.scoring.recording import VideoScorer
from referee.scoring.settings import Settings
from referee.surfaces.carom.coaching import suggestion_for


def report(folders, only):
    for path, label in matches(folders, only):
        if label["game"] != "crokinole":
            tell(path.name, VideoScorer([path], Settings(game=label["game"])).run()[0])


def tell(name, match):
    misses, began = [call for call in match.calls if call.can_be_coached], time.process_time()
    found = Counter(suggestion_for(call.shot, call.is_wanted).text.code for call in misses)
    reproduced, each_s = (
        len(misses) - found["coaching.not_reproduced"],
        (time.process_time() - began) / max(len(misses), 1),
    )
    advised = found["coaching.advice"]
    print(f"{name}: {reproduced} of {len(misses)} misses reproduced, {advised} with advice, {each_s:.1f} s each")
