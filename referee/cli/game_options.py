"""A flag for each option that any game has."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from messages import Message
from referee.games import GAMES, OPTIONS
from referee.match.setup import Option


def with_game_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command those flags in place of its argument `rules`, which gets what they say."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: _value(option, arguments.pop(name)) for name, option in OPTIONS.items()}
        command(**arguments, rules={name: value for name, value in given.items() if value is not None})

    own = [each for each in inspect.signature(command).parameters.values() if each.name != "rules"]
    parameters = [*own, *map(_parameter, OPTIONS.values())]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]  # which Typer reads
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _parameter(option: Option) -> inspect.Parameter:
    games: dict[str, list[str]] = {}
    for game in GAMES.values():
        for label in (each.label for each in game.options if each.name == option.name):
            games.setdefault(label, []).append(game.name)
    purpose = " ".join(f"{Message(label)} ({', '.join(names)})." for label, names in games.items())
    kinds: dict[str, tuple[Any, str | None]] = {
        "switch": (bool, None),
        "count": (int, "N"),
        "count by side": (str, "N[,N]"),
    }
    kind, metavar = kinds[option.kind]
    flag = typer.Option(f"--{option.name.replace('_', '-')}", metavar=metavar, help=purpose)
    return inspect.Parameter(
        option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, flag]
    )


def _value(option: Option, given: Any) -> Any:
    if given is None or option.kind != "count by side":
        return given
    try:
        return tuple(map(int, given.split(",")))
    except ValueError:
        raise typer.BadParameter(
            "give a number, or one for each side, such as 20,15.", param_hint=f"--{option.name}"
        ) from None
