"""What the pages are told about the referee as a whole."""

from messages import catalogue
from referee.games import GAMES
from referee.games.innings.sheet import Run
from referee.live.session import Session
from referee.live.snapshot import Snapshot
from referee.live.worker import CameraWorker
from referee.match.game import Game
from referee.match.match import JSON_FORMAT
from referee.match.sheet import Json, Status
from referee.surfaces.registry import surface_of
from vision.video.sources.phone import Phone


def public_match(session: Session) -> Json:
    """As `referee score --json` writes it. Until a match begins it has no sides."""
    stored, worker = session.snapshot.stored, session.snapshot.worker
    if stored:
        return stored.match.as_json()
    found = worker.calibrator.calibration if worker else None
    lists: Json = {name: [] for name in ("sides", "scores", "winners", "warnings", "shots")}
    return {"format": JSON_FORMAT, "game": found.game.name if found else None, "status": Status.PLAYING, **lists}


def basics(session: Session, language: str) -> Json:
    """What never changes."""
    plan = session.plan
    return {
        "catalogue": catalogue(language),
        "games": {name: _game(game) for name, game in GAMES.items()},
        "plan": {"setup": plan.setup, "game": plan.hints.game, "profile": plan.profile, "listens": bool(plan.listen)},
    }


def state(session: Session, snapshot: Snapshot) -> Json:
    return {
        "camera": _camera(snapshot.worker) if snapshot.worker else None,
        "current": snapshot.match_id,
        "refereeing": snapshot.is_refereeing,
        "counting": snapshot.is_counting,
        "taken": snapshot.is_taken,
        "paused": snapshot.is_paused,
        "heard": snapshot.heard,
        "trouble": session.trouble,
        "may_sleep": session.may_sleep,
    }


def _game(game: Game) -> Json:
    surface = surface_of(game)
    return {
        "title": game.title,
        "surface": game.surface,
        "player_counts": game.player_counts,
        "options": game.options,
        "in_innings": Run in game.annotations,
        "handles": surface.first_handles,
        "handles_help": surface.handles_help,
        "lengths_mm": surface.lengths_mm,
    }


def _camera(worker: CameraWorker) -> Json:
    found = worker.calibrator.calibration
    return {
        "phone": source.sender if isinstance(source := worker.feed.source, Phone) else None,
        "game": found.game.name if found else None,
        "trouble": worker.trouble,
        "busy": worker.is_busy,
        "ended": worker.has_finished,
    }
