"""`referee live`"""

from typing import Annotated

import typer

from messages import Message
from referee.cli import options
from referee.cli.terminal import say, warn
from referee.match.setup import Rules
from referee.scoring.settings import Settings


@options.with_game_options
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
    players: options.Players = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with this camera's last match.")] = False,
    announcements: options.Announcements = None,
    listen: options.Listen = None,
    game: options.Game = None,
    table: options.Table = None,
    which: options.Which = None,
    calibration: options.Calibration = None,
    port: options.Port = options.USUAL_PORT,
    lan: options.Lan = False,
    no_browser: options.NoBrowser = False,
    language: options.TerminalLanguage = None,
    list_cameras: Annotated[bool, typer.Option("--cameras", help="List the cameras, and stop.")] = False,
) -> None:
    """Referee a match as it is played, with a scoreboard in the browser."""
    settings = Settings(
        announcements=announcements,
        players=options.player_names(players),
        game=game,
        length_mm=table,
        rules=rules,
        calibration=calibration,
        listen=listen,
        which=which,
    )
    if list_cameras:
        _show_cameras()
        return

    from referee.cli.page import show_page
    from referee.live.starting import live_plan, session_to_play

    plan = live_plan(source, settings, resume=resume)
    show_page(lambda: session_to_play(source, plan), port, lan=lan, no_browser=no_browser)


def _show_cameras() -> None:
    from vision.video.sources.camera import cameras

    if found := cameras():
        say(*(f"{number}  {name}" for number, name in found.items()))
    else:
        warn(Message("terminal.no_cameras"))
