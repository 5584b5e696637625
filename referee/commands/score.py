"""`referee score`"""

import math
from pathlib import Path
from typing import Annotated

import typer

from referee.commands import options


def score(
    videos: Annotated[list[Path], typer.Argument(metavar="VIDEO...", help="Each is a match of its own.")],
    json: options.JsonOption = None,
    announcements: options.AnnouncementsOption = None,
    players: options.PlayersOption = None,
    game: options.GameOption = None,
    table: options.TableOption = None,
    house_rules: options.HouseOption = False,
    tournament: options.TournamentOption = False,
    join: Annotated[bool, typer.Option("--join", help="The videos are the parts of one recording, in order.")] = False,
    from_s: Annotated[
        float | None, typer.Option("--from", parser=options.time_s, metavar="TIME", help="Start here, such as 1:23.")
    ] = None,
    to_s: Annotated[
        float | None, typer.Option("--to", parser=options.time_s, metavar="TIME", help="Stop here.")
    ] = None,
) -> None:
    """Call every shot of a recorded match, and give the score."""
    if to_s is not None and to_s <= (from_s or 0):
        raise typer.BadParameter("give a time later than the start.", param_hint="--to")
    names = options.player_names(players)

    from referee.commands.scoring_run import score_videos
    from referee.scoring import Options

    chosen = Options(announcements, names, game, table, house_rules, tournament, from_s or 0.0, to_s or math.inf)
    score_videos([videos] if join else [[video] for video in videos], chosen, json)
