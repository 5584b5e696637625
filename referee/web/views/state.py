"""The referee as a whole: what never changes, and how things stand."""

from pydantic import BaseModel

from messages import catalogue
from referee.games import GAMES
from referee.live.plan import Plan
from referee.live.session import Session
from referee.live.snapshot import Snapshot
from referee.live.worker import CameraWorker
from referee.match.game import Game
from referee.match.match import JSON_FORMAT
from referee.match.setup import Option
from referee.match.sheet import Json, Status
from referee.storage.matches import StoredMatch
from referee.surfaces.registry import surface_of
from referee.web.models import SetupView, Translated, language
from referee.web.views.match import MatchView
from vision.video.sources.phone import Phone


class GameView(BaseModel):
    title: Translated
    surface: str
    player_counts: tuple[int, ...]
    options: tuple[Option, ...]
    in_innings: bool
    handles: tuple[tuple[float, float], ...]  # as shares of the picture, until there is a fit
    handles_help: Translated
    lengths_mm: tuple[float, ...]


class ConfigView(BaseModel):
    catalogue: dict[str, str]
    games: dict[str, GameView]
    is_owner: bool
    # The rest is what the command line asked for.
    setup: SetupView
    game: str | None
    profile: Translated | None  # to calibrate only, and save under this name
    listens: bool


class CameraView(BaseModel):
    phone: str | None  # that is sending
    game: str | None  # once the surface is found
    trouble: Translated | None
    is_busy: bool
    has_ended: bool


class HeardView(BaseModel):
    """The last announcement that was spoken."""

    time_s: float
    refusal: Translated | None


class StateView(BaseModel):
    version: str  # of the match that was asked for
    match: MatchView | None
    current: int | None  # the match on the scoreboard
    camera: CameraView | None
    is_refereeing: bool
    is_counting: bool
    is_taken: bool
    is_paused: bool
    heard: HeardView | None
    trouble: Translated | None
    may_sleep: bool


def config_view(plan: Plan, *, is_owner: bool) -> ConfigView:
    return ConfigView(
        catalogue=catalogue(language.get()),
        games={name: _game_view(game) for name, game in GAMES.items()},
        is_owner=is_owner,
        setup=SetupView.of(plan.setup),
        game=plan.hints.game,
        profile=plan.profile,
        listens=bool(plan.listen),
    )


def version_of(stored: StoredMatch | None, call: int | None) -> str:
    """It changes whenever the view of this match and call does."""
    if stored is None:
        return "none"
    filed = hash((stored.match.setup, stored.origin, stored.filing))
    return f"{stored.id}.{len(stored.match.entries)}.{filed}.{call}"


def state_view(table: Session, snapshot: Snapshot, version: str, match: MatchView | None) -> StateView:
    return StateView(
        version=version,
        match=match,
        current=snapshot.match_id,
        camera=_camera_view(snapshot.worker) if snapshot.worker else None,
        is_refereeing=snapshot.is_refereeing,
        is_counting=snapshot.is_counting,
        is_taken=snapshot.is_taken,
        is_paused=snapshot.is_paused,
        heard=HeardView(time_s=snapshot.heard[0], refusal=snapshot.heard[1]) if snapshot.heard else None,
        trouble=table.trouble,
        may_sleep=table.may_sleep,
    )


def public_match(snapshot: Snapshot) -> Json:
    """As `referee score --json` writes it. Until a match begins it has no sides."""
    if snapshot.stored:
        return snapshot.stored.match.as_json()
    game = _game_in_view(snapshot.worker) if snapshot.worker else None
    lists: Json = {name: [] for name in ("sides", "scores", "winners", "warnings", "shots")}
    return {"format": JSON_FORMAT, "game": game, "status": Status.PLAYING, "given_up_by": None, **lists}


def _game_view(game: Game) -> GameView:
    surface = surface_of(game)
    return GameView(
        title=game.title,
        surface=game.surface,
        player_counts=game.player_counts,
        options=game.options,
        in_innings=game.in_innings,
        handles=surface.first_handles,
        handles_help=surface.handles_help,
        lengths_mm=surface.lengths_mm,
    )


def _camera_view(worker: CameraWorker) -> CameraView:
    return CameraView(
        phone=source.sender if isinstance(source := worker.feed.source, Phone) else None,
        game=_game_in_view(worker),
        trouble=worker.trouble,
        is_busy=worker.is_busy,
        has_ended=worker.has_finished,
    )


def _game_in_view(worker: CameraWorker) -> str | None:
    found = worker.calibrator.calibration
    return found.game.name if found else None
