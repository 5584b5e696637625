"""Listing stored matches and saving their results, in a terminal."""

from collections.abc import Mapping
from pathlib import Path

from messages.errors import UnusableInputError
from referee.cli.outputs import is_folder
from referee.cli.terminal import progress_bar, say, show_rows, warn
from referee.exports.formats import Format, save
from referee.exports.match_video import MatchWithVideo
from referee.match.describe import result_line
from referee.scoring.planning import check_outputs
from referee.storage.archive import chosen, listings
from referee.storage.files import whole_file


def show_matches() -> None:
    rows = [
        [
            str(each.id),
            str(each.filing.played),
            each.game,
            ", ".join(f"{side} {score}" for side, score in zip(each.result.sides, each.result.scores, strict=True)),
            each.origin.video_name,
        ]
        for each in listings()
    ]
    if rows:
        show_rows([["Number", "Played", "Game", "Score", "Video"], *rows])
    else:
        warn("No match has been stored yet.")


def save_match(which: int | Path | None, outputs: Mapping[Format, Path], language: str) -> None:
    """One file that cannot be written does not cost the others."""
    stored = chosen(which)
    scored, failures = MatchWithVideo.of_stored(stored), []
    paths = {form: out / f"match-{stored.id}{form.value}" if is_folder(out) else out for form, out in outputs.items()}
    check_outputs(paths.values(), scored.inputs)
    say(f"Match {stored.id}. {result_line(stored.match.sheet)}")
    for form, path in paths.items():
        try:
            save(scored, form, path, language, progress_bar)
            say(f"Saved {path}")
        except UnusableInputError as error:
            failures.append(str(error))
    if failures:
        raise UnusableInputError(" ".join(failures))


def save_clip(which: int | Path | None, place: int | None, path: Path, language: str) -> None:
    from referee.exports.clip import clip_to_send

    stored = chosen(which)
    calls = stored.match.calls
    if not 1 <= (place := place or len(calls)) <= len(calls):
        raise UnusableInputError(f"This match has {len(calls)} shots. Give the number of one with --shot.")
    check_outputs([path], MatchWithVideo.of_stored(stored).inputs)
    with whole_file(path) as part:
        part.write_bytes(clip_to_send(stored, calls[place - 1], language))
    say(f"Saved {path}")
