"""The game that docs/architecture.md shows, through `score`, the page and the report."""

import json
import re
from pathlib import Path

from fastapi.testclient import TestClient
from typer.testing import CliRunner

from referee.cli.main import app
from referee.games import GAMES
from referee.live.plan import Plan
from referee.live.session import Session
from referee.live.tables import Tables
from referee.web.access import AccessControl
from referee.web.app import create_app
from tests.live.staging import KIKKEREN

DOCS = Path(__file__).parents[2] / "docs" / "architecture.md"


def test_a_further_game_is_one_file_and_one_line(tmp_path, monkeypatch):
    exec(re.search(r"```python\n(.*?)```", DOCS.read_text(encoding="utf-8"), re.DOTALL)[1], module := {})
    monkeypatch.setitem(GAMES, "red-first", module["RED_FIRST"])
    outputs = ["--json", str(tmp_path / "m.json"), "--report", str(tmp_path / "m.html")]
    CliRunner().invoke(
        app,
        ["score", str(KIKKEREN), "--game", "red-first", "--players", "Ann", "--to", "18", *outputs],
        catch_exceptions=False,
    )
    assert [shot["points"] for shot in json.loads((tmp_path / "m.json").read_text())["shots"]] == [0, 1]
    assert "<h1>Red first" in (tmp_path / "m.html").read_text(encoding="utf-8")

    page = TestClient(AccessControl(create_app(Tables(Session(None, Plan())), list), {}), "http://localhost")
    assert page.get("/page/config").json()["games"]["red-first"]["title"] == "Red first"
    assert [call["headline"] for call in page.get("/page/state?match=1").json()["match"]["calls"]] == ["Miss", "Point"]
