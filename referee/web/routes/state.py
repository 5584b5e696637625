"""What every page asks for, and the match for other programs."""

import json

from fastapi import APIRouter, Request, Response

from referee.web.access import is_owner
from referee.web.dependencies import Shared, Table
from referee.web.views.state import ConfigView, StateView, config_view, public_match, state_view, version_of

router = APIRouter()


@router.get("/page/config")
def config(request: Request, table: Table) -> ConfigView:
    return config_view(table.plan, is_owner=is_owner(request))


@router.get("/page/state")
def state(table: Table, shared: Shared, match: int | None = None, call: int | None = None, have: str = "") -> StateView:
    """Pages ask several times a second, so the match is left out if they `have` its version."""
    snapshot = table.snapshot
    stored = snapshot.stored if match is None else table.looking_at(match)
    version = version_of(stored, call)
    shown = shared.match_views.get(stored, call) if stored and version != have else None
    return state_view(table, snapshot, version, shown)


@router.get("/api/match")
def match_json(table: Table) -> Response:
    return Response(json.dumps(public_match(table.snapshot)), media_type="application/json")
