"""Putting a disc that the camera had overlooked back into the shots that it lay through."""

import math
from dataclasses import replace

from referee.match.entries import Play
from vision.discs.events import Disc, Flick, Found, Sweep
from vision.events import Point

SAME_PLACE_MM = 8.0
PATH_END_MM = 60.0


def with_overlooked_discs(plays: list[Play]) -> list[Play]:
    """The same plays, without the findings. A disc that is found again gets its old name back."""
    done: list[Play] = []
    old_names: dict[str, str] = {}
    for play in plays:
        if isinstance(play.event, Found):
            for disc in play.event.discs:
                done, old_names[disc.id] = _with_disc(done, disc)
        elif isinstance(play.event, Flick) and old_names:
            done.append(replace(play, event=play.event.renamed(lambda name: old_names.get(name, name))))
        else:
            done.append(play)
    return done


def _with_disc(plays: list[Play], disc: Disc) -> tuple[list[Play], str]:
    """Goes back to the last shot that knew of it, and gives its name there. If none did, it counts from now on."""
    for place, play in reversed(list(enumerate(plays))):
        flick = play.event
        if isinstance(flick, Flick) and (name := _name_in(flick, disc)):
            disc = replace(disc, id=name)
            later = [_lying_through(each, disc) for each in plays[place + 1 :]]
            return [*plays[:place], replace(play, event=_ending_with(flick, disc)), *later], name
        if isinstance(flick, Sweep) or (isinstance(flick, Flick) and flick.follows_break):
            break
    return plays, disc.id


def _name_in(flick: Flick, disc: Disc) -> str | None:
    """That of a disc which lay in this very place, or which was lost from sight on its way here."""
    ended = {each.id for each in flick.after}
    for each in (*flick.after, *(each for each in flick.before if each.id not in ended)):
        if each.colour == disc.colour and math.dist(each.place_mm, disc.place_mm) < SAME_PLACE_MM:
            return each.id
    colours = {each.id: each.colour for each in flick.before} | {flick.disc: flick.colour}
    for trail in flick.trails:
        is_lost = trail.piece not in ended and colours[trail.piece] in (None, disc.colour)
        if is_lost and (trail.piece in flick.hidden or _may_have_come_from(disc, trail.points_mm[-1])):
            return trail.piece
    return None


def _may_have_come_from(disc: Disc, last_seen_mm: Point) -> bool:
    """One that was last seen at the starting line or beyond is out, whatever turns up near by."""
    line_mm = math.hypot(*disc.place_mm) + disc.inside_mm[2]
    return math.dist(last_seen_mm, disc.place_mm) < PATH_END_MM and math.hypot(*last_seen_mm) < line_mm


def _ending_with(flick: Flick, disc: Disc) -> Flick:
    if any(each.id == disc.id for each in flick.after):
        return flick
    flick = replace(flick, after=(*flick.after, disc), hidden=tuple(name for name in flick.hidden if name != disc.id))
    if not any(each.id == disc.id and math.dist(each.place_mm, disc.place_mm) < SAME_PLACE_MM for each in flick.before):
        return flick
    # It was taken for struck, and had not moved at all.
    contacts = tuple(contact for contact in flick.contacts if contact.partner_of(disc.id) is None)
    return replace(flick, moved=tuple(name for name in flick.moved if name != disc.id), contacts=contacts)


def _lying_through(play: Play, disc: Disc) -> Play:
    if not isinstance(flick := play.event, Flick):
        return play
    return replace(play, event=replace(flick, before=(*flick.before, disc), after=(*flick.after, disc)))
