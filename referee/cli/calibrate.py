"""`referee calibrate`"""

from typing import Annotated

import typer

from referee.cli import options, page_options


def calibrate(
    source: Annotated[
        str | None, typer.Argument(metavar="SOURCE", help="A camera's number, a stream's address, a video or a photo.")
    ] = None,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The profile's name.")] = "default",
    adjust: Annotated[bool, typer.Option("--adjust", help="Check and drag the fit in the browser first.")] = False,
    game: options.GameOption = None,
    table: options.TableOption = None,
    which: options.WhichOption = None,
    list_profiles: Annotated[bool, typer.Option("--list", help="List the saved profiles.")] = False,
    remove: Annotated[str | None, typer.Option(metavar="NAME", help="Remove a saved profile.")] = None,
    port: page_options.PortOption = page_options.USUAL_PORT,
    lan: page_options.LanOption = False,
    no_browser: page_options.NoBrowserOption = False,
) -> None:
    """Fit the table or board once, and save that as a profile for --calibration."""
    if (source is not None) + list_profiles + (remove is not None) != 1:
        raise typer.BadParameter("give a SOURCE, or --list, or --remove NAME.")
    options.checked(game=game)

    from referee.cli import calibrate_run
    from referee.live.calibrator import CalibrationHints

    if remove is not None:
        calibrate_run.remove(remove)
    elif source is None:
        calibrate_run.show_profiles()
    elif adjust:
        calibrate_run.in_browser(
            source, name, CalibrationHints(game, table, which=which), page_options.Page(port, lan, not no_browser)
        )
    else:
        calibrate_run.by_itself(source, name, CalibrationHints(game, table, which=which))
