"""Nobody else gets in. These requests go straight to the application, and touch no network."""

import pytest
from fastapi.testclient import TestClient

from referee.live.evening import Evening, Plan
from referee.live.web.app import app_for
from referee.storage.matches import load
from tests.live.staging import new_scorer

TOKEN = "open-sesame"
PATHS = ["/", "/overlay", "/api/match", "/pages/app.js", "/page/matches"]
FOUL = {"words": [{"kind": "foul"}]}


@pytest.fixture
def stored():
    return new_scorer().stored


@pytest.fixture
def client(stored):
    evening = Evening(None, Plan(resumed=stored))
    return lambda host="localhost:8420", token=None: TestClient(app_for(evening, token), f"http://{host}")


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
def test_another_sites_page_cannot_give_orders(client, stored, origin, status):
    assert client().post("/page/say", json=FOUL, headers={"origin": origin}).status_code == status
    assert len(load(stored.id).match.entries) == (status == 200)


def test_on_the_lan_every_request_needs_the_token(client):
    phone = client("192.168.1.5:8420", TOKEN)
    for path in [*PATHS, "/page/changes", "/page/setup/picture", "/?token=wrong", "/?token=é"]:
        assert phone.get(path).status_code == 401
    assert phone.post("/page/say", json=FOUL).status_code == 401
    assert phone.get("/api/match", headers={"authorization": f"Bearer {TOKEN}"}).status_code == 200
    assert "HttpOnly" in phone.get(f"/?token={TOKEN}").headers["set-cookie"]
    assert [phone.get(path).status_code for path in PATHS] == [200] * len(PATHS)


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("say", b"[" * 20_000, 413),
        ("say", b"[" * 10_000, 400),
        ("say", b"{", 422),
        ("say", b'{"words": []}', 422),
        ("say", b'{"words": [7]}', 422),
        ("say", b'{"words": [{"kind": "announced", "fields": {"figure": "toad"}}]}', 422),
        ("say", b'{"words": [{"kind": "shooter", "fields": {"side": 1e999}}]}', 422),
        ("say", b'{"words": [{"kind": "undo"}]}', 409),
        ("say", b'{"words": [{"kind": "foul"}], "number": 3}', 409),
        ("start", b'{"players": ["Ann", "ann"]}', 422),
        ("start", b'{"players": ["Ann", "Bo"]}', 409),
        ("open", b'{"id": 99}', 409),
        ("undo", b"{}", 409),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_request_is_refused_and_changes_nothing(client, stored, path, body, status):
    response = client().post(f"/page/{path}", content=body, headers={"content-type": "application/json"})
    assert (response.status_code, load(stored.id).match.entries) == (status, ())


def test_pages_may_load_nothing_from_elsewhere(client):
    assert client().get("/").headers["content-security-policy"].startswith("default-src 'self'")
