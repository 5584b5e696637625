"""Crokinole Match Notation 1.0: https://github.com/Crokinole-Open-Data-Alliance/cmn"""

from datetime import UTC, datetime
from importlib.metadata import version
from uuid import uuid4

from referee.exports.match_video import MatchWithVideo
from referee.games.crokinole.options import BEST_OF_THREE, EXTRA_ROUNDS, FIRST_TO, is_tournament
from referee.games.crokinole.rounds import Round
from referee.games.crokinole.sheet import CrokinoleSheet
from referee.games.crokinole.standings import TOURNAMENT_ROUNDS
from referee.match.setup import Setup
from referee.match.sheet import Json, Sheet, Status, leaders
from vision.video.containers import recorded_at

APP = "table-referee"


def notation(sheet: Sheet, played: datetime) -> Json:
    assert isinstance(sheet, CrokinoleSheet)
    setup = sheet.setup
    return {
        "cmn": "1.0",
        "id": str(uuid4()),
        "source": {"app": APP, "version": version(APP)},
        "match": {
            "date": f"{played.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
            "format": "doubles" if setup.in_teams else "singles",
            "teams": [{"players": [{"name": name} for name in setup.players[side::2]]} for side in (0, 1)],
            **_game_format(setup),
            "games": [_game(each) for each in sheet.rounds],
            # The notation has no word for an unfinished match, and a winner of null would mean a draw.
            **({"unfinished": True} if sheet.status == Status.PLAYING else {"winner": _only(sheet.winners)}),
        },
    }


def played_at(filmed: MatchWithVideo) -> datetime:
    """On the day that the club has noted, if that is another."""
    is_filmed = filmed.video_name and filmed.paths[0].is_file()
    moment = (recorded_at(filmed.paths[0]) if is_filmed or not filmed.started else filmed.started).astimezone()
    return datetime.combine(filmed.played, moment.timetz()) if filmed.played else moment


def _game_format(setup: Setup) -> Json:
    """The notation counts the 2, 1 or 0 points of rounds. It has no format for 100 points, or for several games."""
    first_to = setup.count(FIRST_TO)
    is_open_ended = setup.has(EXTRA_ROUNDS) and not first_to
    if not is_tournament(setup) or setup.has(BEST_OF_THREE) or setup.targets or is_open_ended:
        return {}
    form = {"type": "first_to", "target": first_to} if first_to else {"type": "fixed", "count": TOURNAMENT_ROUNDS}
    return {"gameFormat": form}


def _game(played: Round) -> Json:
    # The notation's hammer is the side that shoots first, though players give that name to the last shot.
    start = {"partial": True} if played.partial else {"hammer": played.starting_side}
    return {
        "winner": _only(leaders(played.points)),
        "scores": list(played.points),
        "twenties": list(played.twenties),
        **start,
    }


def _only(sides: tuple[int, ...]) -> int | None:
    return sides[0] if len(sides) == 1 else None
