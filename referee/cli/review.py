"""`referee review`"""

from pathlib import Path
from typing import Annotated

import typer

from referee.cli import options, page_options
from referee.cli.game_options import with_game_options
from referee.match.setup import Rules


@with_game_options
def review(
    videos: Annotated[list[Path], typer.Argument(metavar="VIDEO...", help="A recording, or its parts in order.")],
    *,
    rules: Rules,
    json: Annotated[
        Path | None, typer.Option("--json", metavar="OUT", help="Save the corrected match as JSON on stopping.")
    ] = None,
    players: options.PlayersOption = None,
    game: options.GameOption = None,
    port: page_options.PortOption = page_options.USUAL_PORT,
    lan: page_options.LanOption = False,
    no_browser: page_options.NoBrowserOption = False,
) -> None:
    """Step through a scored recording in the browser: correct calls, and tap in the announcements."""
    chosen = options.checked(players=options.player_names(players), game=game, rules=rules)

    from referee.cli.review_run import review_recording

    review_recording(videos, chosen, json, page_options.Page(port, lan, not no_browser))
