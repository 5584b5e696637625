"""The `referee` command."""

import atexit
import gc
import glob
import os
import sys
from typing import Annotated, Any

import typer

from messages import Message
from messages.errors import UnusableInputError
from referee.cli import options, terminal
from referee.cli.calibrate import calibrate
from referee.cli.export import export
from referee.cli.inspect import inspect
from referee.cli.live import live
from referee.cli.review import review
from referee.cli.score import score
from referee.scoring.settings import OptionError

UsageError: Any = typer.BadParameter.__base__  # Click's, which later versions of Typer hold a copy of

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
    port: options.Port = options.USUAL_PORT,
    lan: options.Lan = False,
    no_browser: options.NoBrowser = False,
    language: options.TerminalLanguage = None,
) -> None:
    if context.invoked_subcommand is None:
        from referee.cli.page import show_page
        from referee.live.plan import Plan
        from referee.live.session import Session

        show_page(lambda: Session(None, Plan()), port, lan=lan, no_browser=no_browser)
    else:  # as in `referee --lan live`
        context.default_map = {context.invoked_subcommand: {"port": port, "lan": lan, "no_browser": no_browser}}


def use_one_thread() -> None:
    """The matrices here are tiny, and idle BLAS threads would spin on the cores that the decoder needs."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")


def with_files_matched(arguments: list[str]) -> list[str]:
    """Windows leaves ~ and wildcards to the program. Typer would also take the $ and % in a password for variables."""

    def matches(argument: str) -> list[str]:
        path = os.path.expanduser(argument)  # noqa: PTH111 - a Path would lose a final slash
        if "://" in path or not {"*", "?"} & set(path):
            return [path]
        return sorted(glob.glob(path.replace("[", "[[]"), recursive=True)) or [path]  # noqa: PTH207 - may be absolute

    return [match for argument in arguments for match in matches(argument)]


def main() -> None:
    use_one_thread()
    gc.set_threshold(50_000)  # loading makes many objects that last, and frames are freed without the collector
    atexit.register(gc.freeze)  # which spares a last search through them all
    os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "2")  # seconds until a webcam is taken to hang
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")  # it would repeat itself at every retry of a camera
    terminal.prepare()
    arguments = with_files_matched(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:]
    try:
        sys.exit(app(arguments, prog_name="referee", standalone_mode=False))
    except UsageError as error:
        command = error.ctx.command_path if error.ctx else "referee"
        terminal.warn(Message("usage.not_understood", cause=error.format_message().rstrip("."), command=command))
        sys.exit(2)
    except OptionError as error:
        terminal.warn(terminal.labelled(f"--{error.option}", error.text) if error.option else error.text)
        sys.exit(2)
    except UnusableInputError as error:
        terminal.warn(error.text)
        sys.exit(1)
