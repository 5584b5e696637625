"""The list of games, and telling from a picture which one is being played."""

from calibration.arrays import Picture
from calibration.errors import NotInViewError
from referee.games.game import AnyGame
from referee.games.kikkeren import Kikkeren
from vision.scene import Scene

GAMES: dict[str, AnyGame] = {game.name: game for game in [Kikkeren()]}


def recognise(
    pictures: list[Picture], name: str | None = None, length_mm: float | None = None
) -> tuple[AnyGame, Scene]:
    """The game in these pictures, which are from one camera position, and its calibrated scene."""
    games = [GAMES[name]] if name else list(GAMES.values())
    for game in games:
        try:
            return game, game.find_scene(pictures, length_mm)
        except NotInViewError:
            continue
    raise NotInViewError(
        f"No {' or '.join(game.surface for game in games)} is in view. "
        "Hold the camera higher, in good light, with the whole playing surface in the picture."
    )
