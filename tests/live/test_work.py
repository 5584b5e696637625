"""Heavy work, and the videos that come through the page."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from messages.errors import UnusableInputError
from referee.live.plan import Plan
from referee.live.session import Session
from referee.live.tables import Tables
from referee.scoring.work import MOST_TASKS, WorkQueue
from referee.storage.archive import delete, listings
from referee.storage.locks import scratch_folder
from referee.storage.uploads import uploads_folder
from referee.web.access import AccessControl
from referee.web.app import create_app
from referee.web.dependencies import SlowWork
from tests.live.staging import KIKKEREN, excerpt, until


@contextmanager
def without_a_camera():
    with Session(None, Plan()) as session:
        yield session, TestClient(AccessControl(create_app(Tables(session), list), {}), "http://localhost")


def send(client, video):
    offer = {"name": "Zoë.mp4", "size": video.stat().st_size, "players": ["Ann", "Bo"], "game": "libre"}
    upload_id = client.post("/page/uploads", json=offer).json()["id"]
    assert client.put(f"/page/uploads/{upload_id}", content=video.read_bytes()).status_code == 200
    return upload_id


def test_work_waits_its_turn_within_a_limit_and_a_photo_not_behind_a_video():
    work, begun = WorkQueue(), []
    tasks = [work.submit(lambda stop: begun.append(stop) or stop.wait(), is_long=True) for _ in range(MOST_TASKS - 1)]
    assert work.submit(lambda stop: "photo").future.result() == "photo"
    work.submit(threading.Event.wait, is_long=True)
    with pytest.raises(UnusableInputError, match="busy"):
        work.submit(print)
    assert until(lambda: begun) == [tasks[0].stop]
    tasks[1].cancel()
    tasks[0].cancel()
    until(lambda: len(begun) > 1)
    assert begun[1] is tasks[2].stop
    work.close()


def test_a_video_that_was_being_scored_at_closing_time_is_offered_again(tmp_path):
    with without_a_camera() as (session, client):
        session.work.submit(threading.Event.wait, is_long=True)
        upload_id = send(client, excerpt(KIKKEREN, 9, tmp_path / "a.mp4"))
        assert client.get("/page/unscored").json() == []
    (own := uploads_folder() / "notes.txt").write_text("not the referee's")
    (other := uploads_folder() / ("0" * 16)).write_text("of a database that was moved aside")
    with without_a_camera() as (_, client):
        assert "closed meanwhile" in client.get(f"/page/uploads/{upload_id}").json()["refusal"]
        assert [each["name"] for each in client.get("/page/unscored").json()] == [other.name, "Zoë.mp4"]
        assert [client.post(f"/page/unscored/{upload_id}/score").status_code for _ in range(2)] == [200, 409]
        until(lambda: client.get(f"/page/uploads/{upload_id}").json()["matches"])
    assert [(each.result.sides, each.result.scores) for each in listings()] == [(("Ann", "Bo"), (1, 0))]
    delete(1)
    assert set(uploads_folder().iterdir()) == {own, other}


def test_a_recording_can_be_sent_in_parts(tmp_path):
    parts = [excerpt(KIKKEREN, to_s, tmp_path / f"{to_s}.mp4") for to_s in (1, 9)]
    first, *later = ({"name": each.name, "size": each.stat().st_size} for each in parts)
    with without_a_camera() as (_, client):
        offer = {**first, "later": later, "players": ["Ann", "Bo"], "game": "libre"}
        address = f"/page/uploads/{client.post('/page/uploads', json=offer).json()['id']}"
        client.put(address, content=b"".join(each.read_bytes() for each in parts))
        until(lambda: client.get(address).json()["matches"])
        assert client.get("/page/unscored").json() == []
    (match,) = listings()
    assert [Path(each).read_bytes() for each in match.origin.files] == [each.read_bytes() for each in parts]
    assert match.result.scores == (1, 0)
    (own := Path(f"{match.origin.files[0]} copy.mp4")).write_text("not the referee's")
    delete(match.id)
    assert own.exists()
    own.unlink()
    assert list(uploads_folder().iterdir()) == []


def test_what_a_kill_left_is_cleared_but_not_what_is_in_use(home):
    with scratch_folder() as in_use:
        (left := in_use.with_name("scratch-1")).mkdir()
        with without_a_camera():
            assert (in_use.exists(), left.exists()) == (True, False)
    assert list((home / "running").iterdir()) == []


def test_a_download_stops_when_its_page_goes_away():
    async def is_disconnected():
        return True

    with Session(None, Plan()) as session, ThreadPoolExecutor(1) as apart:  # from any loop of a browser's tests
        work = SlowWork(SimpleNamespace(is_disconnected=is_disconnected), session)
        with pytest.raises(UnusableInputError, match="Cancelled"):
            apart.submit(asyncio.run, work.run(threading.Event.wait, is_long=True)).result()
