"""`referee calibrate`"""

from typing import Annotated

import typer

from messages import Message, Text
from messages.errors import UnusableInputError
from referee.cli import options
from referee.cli.terminal import say, show_rows, warn
from referee.scoring.settings import OptionError, Settings


def calibrate(
    source: Annotated[
        str | None, typer.Argument(metavar="SOURCE", help="A camera's number, a stream's address, a video or a photo.")
    ] = None,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The profile's name.")] = "default",
    adjust: Annotated[bool, typer.Option("--adjust", help="Check and drag the fit in the browser first.")] = False,
    game: options.Game = None,
    table: options.Table = None,
    which: options.Which = None,
    list_profiles: Annotated[bool, typer.Option("--list", help="List the saved profiles.")] = False,
    remove: Annotated[str | None, typer.Option(metavar="NAME", help="Remove a saved profile.")] = None,
    port: options.Port = options.USUAL_PORT,
    lan: options.Lan = False,
    no_browser: options.NoBrowser = False,
    language: options.TerminalLanguage = None,
) -> None:
    """Fit the table or board once, and save that as a profile for --calibration."""
    if (source is not None) + list_profiles + (remove is not None) != 1:
        raise OptionError(Message("usage.calibrate"))
    settings = Settings(game=game, length_mm=table, which=which)

    from referee.live.starting import calibrated_once, session_to_calibrate
    from referee.storage.profiles import profile_path, remove_profile, save_profile

    if remove is not None:
        remove_profile(remove)
        say(Message("profile.removed", name=remove))
        return
    if source is None:
        _show_profiles()
        return
    path = profile_path(name)  # refuses a bad name before the work
    if adjust:
        from referee.cli.page import show_page

        session = show_page(lambda: session_to_calibrate(source, settings, name), port, lan=lan, no_browser=no_browser)
        saved = session.saved_profile
    else:
        found, advice = calibrated_once(source, settings)
        say(*found.surface.inspect(found.picture, found.scene).lines)
        warn(*advice, *[Message("profile.replaced", name=name)] * path.exists())
        saved = save_profile(name, found)
    if saved:
        say(Message("profile.saved", path=str(saved), name=saved.stem))
    else:
        warn(Message("profile.unsaved"))


def _show_profiles() -> None:
    from referee.storage.profiles import load_profile, profile_names

    rows: list[list[Text]] = []
    for name in profile_names():
        try:
            profile = load_profile(name)
        except UnusableInputError as refusal:
            warn(refusal.text)
            continue
        found, saved = profile.calibration, f"{profile.saved.astimezone():%Y-%m-%d %H:%M}"
        rows.append([name, found.game.name, f"{found.scene.error_mm:.1f} mm", saved])
    if rows:
        show_rows([[Message(f"heading.{each}") for each in ("name", "game", "fit", "saved")], *rows])
    else:
        warn(Message("profile.none"))
