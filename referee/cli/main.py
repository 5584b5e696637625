"""The `referee` command."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from messages.errors import UnusableInputError
from referee.cli import page_options
from referee.cli.arguments import with_files_matched
from referee.cli.calibrate import calibrate
from referee.cli.export import export
from referee.cli.inspect import inspect
from referee.cli.live import live
from referee.cli.review import review
from referee.cli.score import score

app = typer.Typer(
    help="A camera referee for Kikkeren, other carom games and crokinole. With no command, it opens in the browser.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (live, score, review, export, inspect, calibrate):
    app.command()(command)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"referee {version('table-referee')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def _before_any_command(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version, and stop.")
    ] = False,
    port: page_options.PortOption = page_options.USUAL_PORT,
    lan: page_options.LanOption = False,
    no_browser: page_options.NoBrowserOption = False,
) -> None:
    if context.invoked_subcommand is None:
        from referee.cli.live_run import open_start_page

        open_start_page(page_options.Page(port, lan, not no_browser))


def use_one_thread() -> None:
    """The matrices here are tiny, and idle BLAS threads would spin on the cores that the decoder needs."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")


def main() -> None:
    use_one_thread()
    gc.set_threshold(50_000)  # loading makes many objects that last, and frames are freed without the collector
    atexit.register(gc.freeze)  # which spares a last search through them all
    os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "2")  # seconds until a webcam is taken to hang
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")  # it would repeat itself at every retry of a camera
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # an old console cannot show every name
    try:
        app(with_files_matched(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:], prog_name="referee")
    except UnusableInputError as error:
        from referee.cli.terminal import warn

        warn(str(error))
        sys.exit(1)
