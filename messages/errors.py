"""Refusals. Each is one line for a player: the cause, then what to do."""

from typing import TypeAlias

from messages import Joined, Message

Refusal: TypeAlias = Message | Joined  # never a plain string, which could not be translated


class UnusableInputError(Exception):
    """The input cannot be used."""

    def __init__(self, text: Refusal) -> None:
        super().__init__(text)
        self.text = text


class NotInViewError(UnusableInputError):
    """The picture shows nothing like this game's surface, though it may show another game's."""
