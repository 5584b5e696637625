"""Keeping the matches of a scored recording, beside those of its earlier scorings."""

import logging
from collections.abc import Sequence
from pathlib import Path

from messages import Message, joined
from referee.games import ignored_options
from referee.match.game import check_setup
from referee.match.match import Match
from referee.match.setup import Rules, Setup
from referee.storage.archive import Listing, first_scored, scorings_of, unlist
from referee.storage.matches import Origin, StoredMatch, rename_players, store

log = logging.getLogger(__name__)


def store_scoring(first: Match, origin: Origin) -> list[int]:
    """It takes the place of scorings that it covers and that nobody corrected. Gives the numbers of corrected ones."""
    earlier = scorings_of(list(map(Path, origin.files)))
    store(first, origin)
    covered = (each for each in earlier if origin.covers(each.origin) and each.origin.upload_name is None)
    unlist(each.log_id for each in covered if not each.is_edited)
    return sorted(each.id for each in earlier if each.is_edited)


def to_review(
    paths: Sequence[Path], game: str | None, rules: Rules, players: tuple[str, ...] | None
) -> StoredMatch | None:
    """The recording's first match. None if it must be scored first.

    For other rules it is a copy, with the corrections, which is listed only once it is corrected further.
    """

    def is_of_game(listing: Listing) -> bool:
        return game in (None, listing.game)

    def has_rules(listing: Listing) -> bool:
        return is_of_game(listing) and _chosen(rules) in ({}, _chosen(listing.setup.rules))

    stored = first_scored(paths, has_rules)
    if stored is None and (other := first_scored(paths, is_of_game)):
        first = other.match.first_in_log
        setup = Setup(first.setup.players, rules)
        check_setup(first.game, setup)
        if dropped := sorted(_chosen(first.setup.rules).keys() - rules.keys()):
            log.warning(Message("review.without", options=joined(f"--{each.replace('_', '-')}" for each in dropped)))
        copy = Match(first.game, first.scene, setup, first.entries)
        stored = store(copy.extended(*ignored_options(copy)), other.origin)
        stored = rename_players(stored, players) if players else stored
        unlist([stored.log_id])
        return stored
    return rename_players(stored, players) if stored and players else stored


def _chosen(rules: Rules) -> Rules:
    return {name: value for name, value in rules.items() if value}
