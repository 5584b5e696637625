"""From an episode and what it changed to the account of one shot: its likeliest story, and where the others differ."""

import cmath
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from calibration.arrays import Array
from calibration.board.model import PEG_RADIUS_MM, Board
from vision.detection.discs import LIKELY
from vision.discs.changes import Changes, RestingDisc
from vision.discs.colours import DiscColours
from vision.discs.episode import Episode
from vision.discs.events import PEG, SURE, Disc, Flick, Rebound
from vision.discs.hole import hole_shade, sinking_odds
from vision.discs.margins import measured_disc, sunk_disc
from vision.discs.outline import DISC_RADIUS_MM, length
from vision.discs.plan import POINTS_MM
from vision.discs.sides import FAINT_CONTRAST
from vision.discs.spotting import DiscSpot, Snapshot
from vision.events import Contact, Point, Trail
from vision.motion.evidence import Evidence, Piece
from vision.motion.flicks import Hit, Story, first_hits, rank, slide_of
from vision.motion.launches import Launch
from vision.motion.slides import FRAME_S, Observation, dot

POSSIBLE = 0.02  # the least likelihood of a flick that is reported
TOUCHING_MM = 2 * DISC_RADIUS_MM
PEG_REACH_MM = DISC_RADIUS_MM + PEG_RADIUS_MM
QUADRANT_DOUBT_DEG = 4.0
OFF_LINE_DOUBT_MM = 5.0
CLOSE_PASS_MM = 8.0  # a path is not known any better
FAR_PASS_MM = 40.0
LEAST_SHIFT_MM = 0.5
FOLLOWING_ERROR_PX = 0.8  # of a camera that has moved


def read_flick(
    episode: Episode, changes: Changes, now: Snapshot, palette: DiscColours, name: str
) -> tuple[Flick, list[tuple[Disc, DiscSpot]]] | None:
    """Also gives the discs that now lie somewhere else. None if nothing was shot. `name` is for the shot disc."""
    board, evidence = now.board, _evidence(episode, changes, now, palette)
    shots = [story for story in rank(evidence, name) if story.launch]
    if (chance := sum(story.likelihood for story in shots)) < POSSIBLE:
        return None

    def is_sure(reading: Callable[[Story], object]) -> bool:
        return sum(each.likelihood for each in shots if reading(each) == reading(shots[0])) > SURE * chance

    story, launch = shots[0], shots[0].launch
    assert launch
    spots = dict(zip(evidence.new, changes.new, strict=True))
    _learn_from(story, spots, changes.gone, now, palette)
    rebounds = [Rebound(each.name, round(s, 4)) for each in story.slides if (s := each.rebound_s(board.edge_mm))]
    for slide, end in story.ends.items():
        slide.extend(max(episode.moving_until_s, slide.times_s[-1] + FRAME_S), end.place_mm)
    nudged, grazed = _light_touches(story, changes)
    landed = [*_arrived(story, spots, board, name), *_shifted(changes, nudged, board)]
    sunk = [sunk_disc(story.sunk.name, story.sunk.colour, board)] if story.sunk else []
    nudges = {slide_of(piece): piece for piece in (_piece(old, episode) for old in nudged)}
    hits = [*story.hits, *first_hits(story.slides, nudges, TOUCHING_MM)]
    contacts = _contacts(story, hits, board)
    moved = tuple(hit.target.name for hit in hits)
    flick = Flick(
        start_s=round(launch.time_s, 4),
        end_s=max(episode.moving_until_s, launch.time_s, *(contact.time_s for contact in contacts)),
        contacts=contacts,
        trails=tuple(
            Trail(each.name, tuple(each.times_s), tuple(map(_point, each.places_mm))) for each in story.slides
        ),
        start_seen=not launch.is_hidden and bool(launch.velocity or any(len(each.cover_mm) for each in episode.seen)),
        end_seen=episode.is_at_rest and not episode.ends_out_of_sight,
        is_unsure=chance < SURE,
        chance=round(chance, 3),
        disc=name,
        colour=story.slides[0].colour if is_sure(lambda each: each.slides[0].colour) else None,
        colour_names=palette.names,
        origin_mm=_point(launch.origin_mm),
        quadrant=_quadrant(story, now) if is_sure(lambda each: board.quadrant_at(_bearing_deg(each))) else None,
        off_line_mm=_off_line_mm(launch, changes),
        before=tuple(old.disc for old in changes.lying_before(moved)),
        after=(*(old.disc for old in changes.kept), *(disc for disc, _ in landed), *sunk),
        moved=moved,
        grazed=tuple(old.disc.id for old in grazed),
        hidden=tuple(each.name for each in story.lost),
        has_stray=story.strays > 1 or not is_sure(_colours_at_rest),
        rebounds=tuple(rebounds),
        hole_in_doubt=not is_sure(lambda each: each.sunk and each.sunk.colour),
    )
    return flick, landed


def _arrived(story: Story, spots: dict[Piece, DiscSpot], board: Board, name: str) -> list[tuple[Disc, DiscSpot]]:
    """A clear disc counts though no slide ends at it."""
    names = {end: (slide.name, slide.colour) for slide, end in story.ends.items()}
    return [
        (measured_disc(*names.get(piece, (f"{name}-{piece.name}", piece.colour)), spot.outline, board), spot)
        for piece, spot in spots.items()
        if piece in names or spot.is_likely
    ]


def _shifted(changes: Changes, nudged: list[RestingDisc], board: Board) -> list[tuple[Disc, DiscSpot]]:
    return [((old.moved_to if old in nudged else old.seen_again)(spot, board), spot) for old, spot in changes.shifted]


def _contacts(story: Story, hits: list[Hit], board: Board) -> tuple[Contact, ...]:
    pegs_mm = [complex(*each) for each in board.pegs_mm]
    meetings = [(hit.meeting, hit.hitter.name, hit.target.name) for hit in hits]
    meetings += [(each, slide.name, PEG) for slide in story.slides for each in slide.bounces(pegs_mm, PEG_REACH_MM)]
    contacts = (
        Contact(round(at.time_s, 4), round(at.sigma_s, 4), one, other, _point(at.place_mm))
        for at, one, other in meetings
    )
    return tuple(sorted(contacts, key=lambda contact: contact.time_s))


def _off_line_mm(launch: Launch, changes: Changes) -> float:
    """Only of a disc that was known to lie ready."""
    ready = (old for old in changes.gone if launch.ready and old.disc.id == launch.ready.name)
    return max([0.0, *(old.disc.inside_mm[2] - OFF_LINE_DOUBT_MM for old in ready if old not in changes.found)])


def _learn_from(
    story: Story, spots: dict[Piece, DiscSpot], gone: list[RestingDisc], now: Snapshot, palette: DiscColours
) -> None:
    """How each disc looks in its new place."""
    earlier = {old.disc.id: old.spot.shade for old in gone}
    sunk = [hole_shade(now)] if story.sunk else []
    if story.launch and story.launch.ready:
        earlier[story.slides[0].name] = earlier[story.launch.ready.name]
    for slide, end in story.ends.items():
        if slide.name in earlier and end.chance >= LIKELY:
            palette.join(earlier[slide.name], spots[end].shade if end in spots else sunk[0])
    palette.learn(sunk)


def _colours_at_rest(story: Story) -> dict[Piece, int]:
    return {end: slide.colour for slide, end in story.ends.items() if end.name}  # the hole has none


def _evidence(episode: Episode, changes: Changes, now: Snapshot, palette: DiscColours) -> Evidence:
    line_mm, unmoved_mm = now.board.starting_line.radius_mm, [_place(old.spot.place_mm) for old in changes.kept]
    seen: list[Observation] = []
    for each in episode.seen:  # without discs that only seemed to stir, as under a shadow, or frames that are repeated
        smears = [s for s in each.smears if all(abs(s.place_mm - other) > DISC_RADIUS_MM for other in unmoved_mm)]
        moving = replace(each, smears=smears)
        if not (seen and moving.repeats(seen[-1])):
            seen.append(moving)
    # Skin may be too like the wood to count as cover.
    seen[-1] = replace(seen[-1], cover_mm=np.append(seen[-1].cover_mm, POINTS_MM[now.hands]))
    arrived, ready_from_mm = [spot for spot in changes.new if spot.is_likely], line_mm - DISC_RADIUS_MM
    match changes.gone, arrived:
        case [old], [spot] if old.is_ready and length(spot.place_mm) < ready_from_mm:  # whatever the story
            palette.join(old.spot.shade, spot.shade)
    palette.learn([spot.shade for spot in arrived])
    new = [
        Piece(
            str(n),
            palette.nearest(s.shade),
            _place(s.place_mm),
            s.chance,
            bool(length(s.place_mm) > ready_from_mm),
            suits_other=palette.suits_other(s.shade),
        )
        for n, s in enumerate(changes.new)
    ]
    smears = [smear for each in seen for smear in each.smears]
    sunk_odds = sinking_odds(episode.before, now)
    hole_suits = palette.suits(hole_shade(now).contrast) if palette.typical else (1, 0)  # the first that is met is 0
    return Evidence(
        seen,
        {smear: palette.suits(smear.contrast) for smear in smears},
        {smear: min(float(length(smear.contrast)) / FAINT_CONTRAST, 1) for smear in smears},
        POINTS_MM[episode.before.hands],
        [_piece(old, episode) for old in changes.gone],
        new,
        [sunk_odds * suits for suits in hole_suits],
        line_mm,
        now.board.edge_mm,
        TOUCHING_MM,
        len(palette.typical),
    )


def _piece(old: RestingDisc, episode: Episode) -> Piece:
    return Piece(
        old.disc.id, old.disc.colour, _place(old.spot.place_mm), 1.0, old.is_ready, episode.stirred_s.get(old.disc.id)
    )


def _light_touches(story: Story, changes: Changes) -> tuple[list[RestingDisc], list[RestingDisc]]:
    """The discs that were touched though they hardly moved, and those for which that is in doubt either way."""
    nudged, grazed = [], []
    shifts_mm = {old: spot.place_mm - old.spot.place_mm for old, spot in changes.shifted}
    for old, spot in changes.shifted:
        was_mm = _place(old.spot.place_mm)
        gap_mm, _, _, passed_mm = min(
            (each for slide in story.slides for each in slide.meetings(was_mm, TOUCHING_MM)), key=lambda each: each[:2]
        )
        error_mm = max(LEAST_SHIFT_MM, 1.5 * float(np.hypot(old.spot.outline.sigma_mm, spot.outline.sigma_mm)))
        if spot.camera is not old.spot.camera:
            error_mm += FOLLOWING_ERROR_PX / float(np.linalg.norm(spot.camera.pixels_per_mm(spot.place_mm), -2))
        # If the board or the camera was jogged, the other discs seem to have shifted as well.
        others_mm = [shift_mm for other, shift_mm in shifts_mm.items() if other is not old]
        common_mm = np.median([np.zeros(2)] * (len(changes.kept) + 1) + others_mm, axis=0)
        errors = _place(shifts_mm[old] - common_mm) / error_mm
        # A touch pushes a disc away. One that stops beside it draws its outline nearer, or sideways.
        pushed = dot(errors, cmath.rect(1, cmath.phase(was_mm - passed_mm)))
        if gap_mm < CLOSE_PASS_MM:
            nudged += [old] * (pushed > 1)
            grazed += [old] * (abs(errors) > 0.5 and pushed < 2)
        elif gap_mm < FAR_PASS_MM and abs(errors) > 3:
            nudged.append(old)
            grazed.append(old)
    return nudged, grazed


def _quadrant(story: Story, now: Snapshot) -> int | None:
    either = {now.board.quadrant_at(_bearing_deg(story) + side * QUADRANT_DOUBT_DEG) for side in (-1, 1)}
    is_measured = story.launch and (story.launch.ready or story.launch.velocity)
    return either.pop() if len(either) == 1 and is_measured else None


def _bearing_deg(story: Story) -> float:
    return float(np.angle(story.slides[0].places_mm[0], deg=True))


def _place(place_mm: Array) -> complex:
    return complex(*place_mm)


def _point(place_mm: complex) -> Point:
    return round(place_mm.real, 1), round(place_mm.imag, 1)
