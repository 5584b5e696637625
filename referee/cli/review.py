"""`referee review`"""

from pathlib import Path
from typing import Annotated

import typer

from messages import Message
from referee.cli import options
from referee.cli.terminal import progress_bar, say
from referee.match.setup import Rules
from referee.scoring.settings import Settings


@options.with_game_options
def review(
    videos: Annotated[list[Path], typer.Argument(metavar="VIDEO...", help="A recording, or its parts in order.")],
    *,
    rules: Rules,
    json: options.JsonOnStopping = None,
    players: options.Players = None,
    game: options.Game = None,
    port: options.Port = options.USUAL_PORT,
    lan: options.Lan = False,
    no_browser: options.NoBrowser = False,
    language: options.TerminalLanguage = None,
) -> None:
    """Step through a scored recording in the browser: correct calls, and tap in the announcements."""
    settings = Settings(players=options.player_names(players), game=game, rules=rules)

    from referee.cli.page import show_page
    from referee.live.starting import session_to_review
    from referee.scoring.planning import videos_in
    from referee.storage.files import check_outputs, check_place, file_in, numbered, save_json
    from referee.storage.matches import load

    videos = videos_in(videos)
    json = json and file_in(json, f"{videos[0].stem}.json")
    check_outputs(filter(None, [json]), videos)
    session = show_page(lambda: session_to_review(videos, settings, progress_bar), port, lan=lan, no_browser=no_browser)
    if json and session.plan.resumed:
        for number, match in enumerate(load(session.plan.resumed.id).match.all_in_log, 1):
            check_place(path := numbered(json, number), videos)
            save_json(path, match.as_json())
            say(Message("terminal.saved", path=str(path)))
