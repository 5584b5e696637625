import shutil
from functools import partial

import av
import pytest

from tests.exports.matches import SAMPLE

FIRST_SHOT_OVER_S = 8.5


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("REFEREE_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(scope="session")
def one_shot(tmp_path_factory):
    """The sample's first shot, small and at half the rate, so that it is scored quickly."""
    path = tmp_path_factory.mktemp("clip") / "one-shot.mp4"
    with av.open(str(SAMPLE)) as source, av.open(str(path), "w") as clip:
        stream = clip.add_stream("libx264", 15, options={"preset": "ultrafast"}, width=640, height=360)
        for place, frame in enumerate(source.decode(video=0)):
            if frame.time > FIRST_SHOT_OVER_S:
                break
            if frame.time >= 2 and place % 2 == 0:
                clip.mux(stream.encode(frame))
        clip.mux(stream.encode(None))
    return path


@pytest.fixture
def videos(one_shot):
    """Makes a recording of one shot under each name."""
    return lambda *names: [str(shutil.copy(one_shot, name)) for name in names]


@pytest.fixture
def score(run):
    return partial(run, "score")
