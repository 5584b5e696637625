"""`referee live`"""

from typing import Annotated

import typer

from referee.cli import options, page_options
from referee.cli.game_options import with_game_options
from referee.match.setup import Rules


@with_game_options
def live(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[SOURCE]",
            help="A camera's number, a stream's address, or a video file. By default the first camera.",
        ),
    ] = None,
    *,
    rules: Rules,
    players: options.PlayersOption = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with this camera's last match.")] = False,
    announcements: options.AnnouncementsOption = None,
    listen: options.ListenOption = None,
    game: options.GameOption = None,
    table: options.TableOption = None,
    which: options.WhichOption = None,
    calibration: options.CalibrationOption = None,
    port: page_options.PortOption = page_options.USUAL_PORT,
    lan: page_options.LanOption = False,
    no_browser: page_options.NoBrowserOption = False,
    list_cameras: Annotated[bool, typer.Option("--cameras", help="List the cameras, and stop.")] = False,
) -> None:
    """Referee a match as it is played, with a scoreboard in the browser."""
    chosen = options.checked(
        announcements=announcements,
        players=options.player_names(players),
        game=game,
        length_mm=table,
        rules=rules,
        calibration=calibration,
        listen=listen,
        which=which,
    )

    from referee.cli import live_run

    if list_cameras:
        live_run.show_cameras()
    else:
        live_run.referee_live(source, chosen, page_options.Page(port, lan, not no_browser), resume=resume)
