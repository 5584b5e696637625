"""Nobody else gets in. These requests go straight to the application, and touch no network."""

from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from referee.live.plan import Plan
from referee.live.session import Session
from referee.live.tables import Tables
from referee.storage.matches import load
from referee.web.access import AccessControl, Role
from referee.web.app import create_app
from tests.live.staging import new_recorder

TOKEN, GUEST = "open-sesame", "be-our-guest"
PATHS = [
    "/",
    "/overlay",
    "/api/match",
    "/pages/app.js",
    "/page/matches",
    "/camera",
    "/page/state",
    "/page/players",
    "/page/matches/1/download/csv",
]
FOUL = {"revision": 0, "number": 0, "annotations": [{"kind": "foul"}]}


@pytest.fixture
def stored():
    return new_recorder().stored


@pytest.fixture
def client(stored):
    session = Session(None, Plan(resumed=stored))
    return lambda host="localhost:8420", token=None: TestClient(
        AccessControl(create_app(Tables(session), list), {token: Role.OWNER, GUEST: Role.GUEST} if token else {}),
        f"http://{host}",
    )


@pytest.mark.parametrize(
    ("host", "alone", "on_the_lan"),
    [
        ("localhost:8420", 200, 200),
        ("127.0.0.1:8420", 200, 200),
        ("[::1]:8420", 200, 200),
        ("192.168.1.5:8420", 403, 200),
        ("rebound.example:8420", 403, 403),
        ("127.0.0.1.example", 403, 403),
        ("[", 403, 403),
    ],
)
def test_only_the_referees_own_names_are_answered(client, host, alone, on_the_lan):
    assert client().get("/api/match", headers={"host": host}).status_code == alone
    assert client(token=TOKEN).get(f"/api/match?token={TOKEN}", headers={"host": host}).status_code == on_the_lan


@pytest.mark.parametrize(
    ("origin", "status"),
    [("http://localhost:8420", 200), ("http://localhost:3000", 403), ("https://other.example", 403), ("null", 403)],
)
def test_another_sites_page_cannot_change_a_match(client, stored, origin, status):
    assert client().post("/page/matches/1/annotate", json=FOUL, headers={"origin": origin}).status_code == status
    assert len(load(stored.id).match.entries) == (status == 200)


def test_on_the_lan_every_request_needs_the_token(client):
    phone = client("192.168.1.5:8420", TOKEN)
    for path in [*PATHS, "/page/setup/picture", "/?token=wrong", "/?token=é"]:
        assert phone.get(path).status_code == 401
    assert phone.post("/page/matches/1/annotate", json=FOUL).status_code == 401
    for path in ("/page/phone", "/page/matches/1/photo", "/page/uploads/a", "/page/invite"):
        assert [phone.post(path).status_code, phone.put(path).status_code] == [401, 401]
    assert phone.get("/api/match", headers={"authorization": f"Bearer {TOKEN}"}).status_code == 200
    assert "HttpOnly" in phone.get(f"/?token={TOKEN}").headers["set-cookie"]
    assert [phone.get(path).status_code for path in PATHS] == [200] * len(PATHS)


def test_the_shared_link_scores_the_match_on_the_scoreboard_but_reaches_no_other_and_deletes_nothing(client):
    other, phone = new_recorder().stored.id, client("192.168.1.5:8420", TOKEN)
    phone.get(f"/?token={GUEST}")
    assert phone.post("/page/matches/1/annotate", json=FOUL).status_code == 200
    assert phone.get("/page/matches/1/download/csv").status_code == 200
    assert '"shot","start_s"' in phone.get("/page/matches/1/download/csv").text
    assert '"shot";"start_s"' in phone.get("/page/matches/1/download/csv?language=nl").text
    reading = (
        "matches",
        "players",
        "backup",
        "cameras",
        "unscored",
        f"state?match={other}",
        f"state?match={other}&match=1",
        f"state?match=0{other}",
    )
    for path in (*reading, f"matches/{other}/download/csv", f"matches/{other}/replay/0"):
        assert phone.get(f"/page/{path}").status_code == 403
    for path in (
        "matches/1/delete",
        *(f"matches/{other}/{name}" for name in ("delete", "annotate", "play-on")),
        *("setup/save", "setup/remove", "paper", "players/rename", "competitions/a/delete", "matches/1/details"),
        *("tables/close", f"tables/play-on/{other}", "competitions", "competitions/a/paper"),
    ):
        assert phone.post(f"/page/{path}", json=FOUL | {"current": 1, "name": "a", "replace": True}).status_code == 403
    assert phone.put(f"/page/matches/{other}/photo").status_code == 403
    assert [len(load(each).match.entries) for each in (1, other)] == [1, 0]


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("matches/1/annotate", b"[" * 20_000, 413),
        ("matches/1/annotate", b"[" * 10_000, (400, 422)),  # Python 3.14 can parse this deep
        ("matches/1/annotate", b"{", 422),
        ("matches/1/annotate", b'{"revision": 0, "number": 0, "annotations": []}', 422),
        ("matches/1/annotate", b'{"revision": 0, "number": 0, "annotations": [7]}', 422),
        (
            "matches/1/annotate",
            b'{"revision": 0, "annotations": [{"kind": "announced", "fields": {"figure": "toad"}}]}',
            422,
        ),
        (
            "matches/1/annotate",
            b'{"revision": 0, "annotations": [{"kind": "shooter", "fields": {"side": 1e999}}]}',
            422,
        ),
        ("matches/1/annotate", b'{"revision": 0, "number": 0, "annotations": [{"kind": "undo"}]}', 409),
        ("matches/1/annotate", b'{"revision": 0, "annotations": [{"kind": "foul"}], "number": 3}', 409),
        ("matches", b'{"players": ["Ann", "ann"], "current": 1}', 409),
        ("matches", b'{"players": ["Ann", "Bo"], "current": 1}', 409),
        ("matches/99/play-on", b'{"current": 1}', 409),
        ("matches/1/annotate", b'{"revision": 1, "number": 0, "annotations": [{"kind": "foul"}]}', 409),
        ("matches/1/annotate", b'{"annotations": [{"kind": "foul"}]}', 422),
        ("uploads", b'{"name": "a.mp4", "size": 200000000000, "players": ["Ann"]}', 409),
        ("matches/1/undo", b'{"revision": 0}', 409),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_request_is_refused_and_changes_nothing(client, stored, path, body, status):
    response = client().post(f"/page/{path}", content=body, headers={"content-type": "application/json"})
    assert response.status_code in (status if isinstance(status, tuple) else [status])
    assert load(stored.id).match.entries == ()


def test_pages_may_load_nothing_from_elsewhere(client):
    assert client().get("/").headers["content-security-policy"].startswith("default-src 'self'")


def test_an_oversized_photo_is_refused_unread(client):
    assert client().put("/page/matches/1/photo", headers={"content-length": str(10**9)}).status_code == 413


def test_a_recording_that_the_disk_cannot_hold_is_refused_before_it_is_sent(client, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=10**9))
    response = client().post("/page/uploads", json={"name": "a.mp4", "size": 2 * 10**9, "players": ["Ann"]})
    assert "has no room for that video. Free 1.6 GB" in response.json()["error"]
