"""Matches built by hand, for tests that need no camera."""

from pathlib import Path

from calibration.camera import Lens
from calibration.table.table import Table
from referee.games import GAMES
from referee.games.kikkeren.annotations import Announced
from referee.games.kikkeren.figures import Figure
from referee.match.entries import Said, Seen
from referee.match.match import Match
from referee.match.setup import Setup
from tests.drawing import looking_at_origin
from vision.balls.colours import BallColours
from vision.balls.events import Stroke
from vision.balls.scene import USUAL_COLOURS, TableScene
from vision.events import Contact, Trail

SAMPLE = Path(__file__).parents[2] / "sample_videos" / "kikkeren-overhead.mp4"
CAMERA = looking_at_origin(Lens.ordinary((640, 360)), (0, -300, 3000))
TABLE = TableScene(Table(CAMERA, 2300.0), BallColours((100, 110, 90), USUAL_COLOURS))


def stroke(start_s: float, touched: str, *, unclear: str | None = None) -> Stroke:
    """Yellow rolls for a second along the middle of the table, from left to right."""
    contacts = tuple(
        Contact(start_s + 0.2 * order, 0.001, "yellow", other, (-600 + 240 * order, 0))
        for order, other in enumerate(touched.split(), start=1)
    )
    trail = Trail("yellow", (start_s, start_s + 1), ((-600, 0), (600, 0)))
    return Stroke(
        start_s=start_s, end_s=start_s + 1, cue_ball="yellow", contacts=contacts, trails=(trail,), unclear=unclear
    )


def kikkeren(players: tuple[str, ...] = ("Ann", "Bo")) -> Match:
    """The first side makes Direct and misses it; the second makes One Cushion, which is flagged."""
    match = Match(GAMES["kikkeren"], TABLE, Setup(players))
    for figure, shot in (
        (Figure.DIRECT, stroke(3, "white red")),
        (Figure.DIRECT, stroke(13, "white")),
        (Figure.ONE_CUSHION, stroke(23, "red cushion white", unclear="a player hid the balls")),
    ):
        match = match.extended(Said(match.next_number, (Announced(figure),)), Seen(shot))
    return match


def statistics(match, player):
    return {str(each.label): str(each.text) for each in match.sheet.statistics(player)}
