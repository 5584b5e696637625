"""Two screens send requests, late and twice over. Only the match that is named ever changes."""

from contextlib import closing

from fastapi.testclient import TestClient
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from referee.games.kikkeren.annotations import Announced
from referee.games.kikkeren.figures import Figure
from referee.live.plan import Plan
from referee.live.session import Session
from referee.live.tables import Tables
from referee.storage.archive import listings
from referee.storage.matches import load
from referee.web.access import AccessControl
from referee.web.app import create_app
from referee.web.views.match import MatchViews
from tests.kikkeren.notation import shot
from tests.live.staging import new_recorder

POINT, MISS = ([{"kind": "scored", "fields": {"point": point}}] for point in (True, False))
CHANGES = {
    "play": {"annotations": POINT},
    "add": {"annotations": MISS, "beside": 0},
    "annotate": {"annotations": [{"kind": "foul"}], "number": 0},
    "undo": {},
    "redo": {},
    "play-on": {},
}
STEPS = st.tuples(st.integers(0, 1), st.sampled_from([*CHANGES, "play", "look", "look back", "start"]), st.booleans())


@settings(max_examples=15, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(STEPS, min_size=10, max_size=20))
def test_a_request_changes_only_its_own_match_and_only_once(monkeypatch, tmp_path_factory, steps):
    monkeypatch.setenv("REFEREE_HOME", str(tmp_path_factory.mktemp("home")))
    with (
        Session(None, Plan()) as session,
        closing(TestClient(AccessControl(create_app(Tables(session), list), {}), "http://localhost")) as client,
    ):

        def start(current):
            return client.post(
                "/page/matches", json={"game": "libre", "players": ["A", "B"], "by_hand": True, "current": current}
            )

        def entries():
            return {each.id: load(each.id).match.entries for each in listings()}

        start(None)
        screens = [client.get("/page/state").json()] * 2
        for screen, name, is_repeated in steps:
            saw, before = screens[screen], entries()
            named, body = saw["match"]["id"], {"revision": saw["match"]["revision"], "current": saw["current"]}
            if name.startswith("look"):
                screens[screen] = client.get("/page/state", params={"match": 1} if name == "look back" else {}).json()
                continue
            for _ in range(1 + is_repeated):
                start(saw["current"]) if name == "start" else client.post(
                    f"/page/matches/{named}/{name}", json=body | CHANGES[name]
                )
            after = entries()
            is_fresh = len(before[named]) == body["revision"]
            assert len(after.pop(named)) - len(before.pop(named)) <= (is_fresh and name != "start")
            assert {number: after[number] for number in before} == before
            assert len(after) - len(before) <= (name == "start")


def test_undo_names_the_shot_that_a_figure_went_to():
    recorder = new_recorder()
    for figure, time_s in ((Figure.DIRECT, 9), (Figure.FROG, 12)):  # the second while the balls roll
        recorder.say(0, [Announced(figure)], time_s)
    recorder.saw(shot("white red", 10))
    assert MatchViews().get(recorder.stored, None).model_dump(mode="json")["undo"] == "Frog"
