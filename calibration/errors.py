"""Refusals. Each message is one line for a player: the cause, then what to do."""


class UnusableInputError(Exception):
    """The input cannot be used."""


class NotInViewError(UnusableInputError):
    """The picture shows nothing like this game's surface, though it may show another game's."""
