"""A crokinole board in play, as some camera sees it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.board.model import STARTING_LINE_MM, Board, Ring, directions, full_turn
from calibration.pictures import sample, size_of
from training.drawing.board_surface import RADII_MM, SURFACE, Surround, surface_colour, surface_texture, with_glare
from training.drawing.canvas import PERSON, Canvas, Light, framing
from training.drawing.chance import Chance
from training.drawing.people import bystander, draw_limbs, hand_and_arm, skin
from training.drawing.sensor import (
    add_flare,
    add_graphics,
    colour_response,
    exposed,
    misjudged,
    photographed,
    uneven_light,
)
from training.drawing.solids import ROUND, Cylinder, Limb
from training.drawing.textures import lit, room, softened

Standing = tuple[Cylinder, Array]  # and its place


@dataclass(frozen=True, eq=False)
class DrawnBoard:
    picture: Picture
    board: Board
    discs_mm: Array  # on the surface
    seen_shares: Array  # of each
    has_sunk_disc: bool
    colours: Picture  # a row with each disc's and then the sunk one's, as they would show without glare or blur
    hands: Array  # a mask of the picture


def draw_board(chance: Chance) -> DrawnBoard:
    board, light, wood = any_board(chance), Light.random(chance), surface_colour(chance)
    canvas = Canvas(board.camera, light, room(chance, board.camera.lens.size[::-1], [wood]))
    kinds = disc_kinds(chance, wood)
    sunk = chance.pick(kinds) if chance.odds(0.25) else None
    peg = any_peg(chance, wood)
    pegs = [(peg, np.array(place_mm)) for place_mm in board.pegs_mm]
    discs = [(_varied(chance, chance.pick(kinds)), at) for at in _places(chance, board, kinds[0], sunk is not None)]
    limbs = _hands(chance, [place_mm for _, place_mm in discs]) + _in_the_way(chance, board)

    surround = Surround(chance, board, wood)
    ditch = chance.pick(
        [chance.black(), chance.colour(), chance.timber(), wood * chance(0.6, 1), kinds[0].colour, wood]
    )
    surround.draw_ditch(chance, canvas, ditch)
    bearings = np.cumsum([chance.pick([0.095, 0.1, chance(0.1, 2)]) for _ in range(chance.count(0, 16))])
    in_ditch_mm = [chance(board.edge_mm + 15, surround.inner_mm - 15) * way for way in directions(bearings)]
    for place_mm in in_ditch_mm:
        chance.pick(kinds).draw(chance, canvas, place_mm, surround.floor_mm)
    texture = with_glare(chance, surface_texture(chance, board, wood), _shadows(light, discs + pegs, limbs))
    canvas.lay(SURFACE, texture, cv2.convertScaleAbs(np.clip(board.edge_mm - RADII_MM, 0, 1), alpha=255), 0.0)
    draw_hole(chance, canvas, wood, kinds, sunk)
    for _ in range(chance.pick([0, 0, 1, 3, 6])):
        _draw_lamp(chance, canvas, chance.way() * chance.pick([chance(40, 310), board.edge_mm - chance(0, 15)]))
    if chance.odds(0.5) and board.camera.elevation_deg < 45:
        strength = chance(0.08, 0.5)
        for cylinder, place_mm in discs + pegs:
            cylinder.draw_reflection(chance, canvas, place_mm, strength)
    standing = list(enumerate(discs + pegs, 1))
    standing.sort(key=lambda each: -float(np.linalg.norm(each[1][1] - board.camera.position_mm[:2])))
    for owner, (cylinder, place_mm) in standing:
        cylinder.draw(chance, canvas, place_mm, owner=owner)
    for place_mm in in_ditch_mm[: chance.pick([0, 1, 4])]:  # one that lies on another stands out over the lip
        chance.pick(kinds).draw(chance, canvas, place_mm, surround.floor_mm + chance(6, 12))
    surround.draw_rail(chance, canvas)
    for _ in range(chance.pick([0, 0, 2, 6])):
        chance.pick(kinds).draw(chance, canvas, chance.way() * (surround.inner_mm + 10), surround.top_mm)
    for _ in range(chance.pick([0, 1, 2, 3])):
        way = directions(np.arctan2(*board.camera.position_mm[1::-1]) + chance(-1.1, 1.1))
        _draw_holder(chance, canvas, way * (surround.inner_mm + chance(-15, 30)), chance.pick(kinds))
    draw_limbs(chance, canvas, limbs)
    shares = uneven_light(chance, canvas.owners.shape)
    canvas.colours = lit(canvas.colours, shares)
    if chance.odds(0.15):
        add_flare(chance, canvas)
    add_graphics(chance, canvas)

    response, places_mm = misjudged(chance, colour_response(chance)), np.array([*(at for _, at in discs), (0, 0)])
    colours = np.array([[*(disc.colour for disc, _ in discs), (sunk or peg).colour]])
    picture = photographed(chance, canvas, chance(0.33, 0.9) if chance.odds(0.85) else chance(0.2, 0.33), response)
    return DrawnBoard(
        picture,
        replace(board, camera=board.camera.resized(size_of(picture))),
        places_mm[:-1],
        canvas.seen_shares(len(standing))[: len(discs)],
        sunk is not None,
        exposed(colours * sample(shares, board.camera.project(places_mm[None]))[..., None], response),
        cv2.resize((canvas.owners == PERSON).astype(np.float32), size_of(picture)),
    )


def any_board(chance: Chance) -> Board:
    elevation = np.radians(chance.pick([chance(11, 22), chance(15, 35), chance(30, 70), chance(65, 89.5)]))
    position_mm = chance.log(600, 2600) * np.append(np.cos(elevation) * chance.way(), np.sin(elevation))
    long_side_px = 1150 - 330 * np.sin(elevation)
    camera = framing(chance, position_mm, 385 * directions(full_turn(24)), long_side_px, chance(-0.1, 0.1))
    fifteen_mm, first_deg, (pegs, sectors) = chance(92, 120), chance(0, 90), chance.pick([(8, 4)] * 9 + [(12, 6)])
    pegs_mm = fifteen_mm * directions(full_turn(pegs) + np.radians(first_deg) + np.pi / pegs)
    return Board(
        camera,
        (Ring(fifteen_mm), Ring(chance(195, 236)), Ring(STARTING_LINE_MM)),
        chance(320, 344),
        chance.log(0.8, 5),
        tuple((x, y) for x, y in pegs_mm.tolist()),
        tuple(first_deg + 360 / sectors * n for n in range(sectors)),
    )


def disc_kinds(chance: Chance, wood: Array) -> list[Cylinder]:
    """More than a real set has, so that one scene teaches more."""
    radius_mm, height_mm = chance(14, 17.6), chance(8, 11) if chance.odds(0.8) else chance(6.5, 14)
    kinds = []
    for _ in range(4):
        like_the_board = wood * chance.pick([chance(0.7, 0.9), chance(1.08, 1.3)]) * np.exp(chance.scatter(0.05, 3))
        natural, red = chance.colour((25, 48), (0.2, 0.55), (0.65, 1)), chance.colour((-15, 10), (0.55, 0.95), (0.4, 1))
        brown, bright = (
            chance.colour((5, 40), (0.15, 0.7), (0.15, 0.5)),
            chance.colour(saturation=(0.2, 1), value=(0.3, 1)),
        )
        maroon = chance.colour((-25, 10), (0.45, 0.9), (0.2, 0.45))
        unstained = (wood + chance(0.1, 0.6) * (wood.mean() - wood)) * chance(0.9, chance.pick([1.1, 1.4]))
        dark, woods = [chance.black(), chance.black(), brown, maroon], [like_the_board, natural, unstained, unstained]
        colour = chance.pick([*dark, *woods, red, bright, bright, chance.white()]).astype(np.float32)
        top = colour + chance.pick([0, chance(0, 0.15), chance(0, 0.45)]) * (1 - colour)
        gloss, dish = chance.pick([0, chance.log(0.03, 0.4)]), chance.pick([0, 0, chance(-0.2, 0.4)])
        groove, grain = chance.pick([0, 0, 0, chance(0.1, 0.4)]), chance.pick([0, chance(0, 0.08), chance(0, 0.16)])
        kinds.append(Cylinder(radius_mm, height_mm, colour, top, chance(1, 4.5), gloss, dish, groove, grain))
    return kinds


def _varied(chance: Chance, kind: Cylinder) -> Cylinder:
    glare = chance(0, 0.45) * chance.odds(0.15)
    return replace(kind, top=(kind.top + glare * (1 - kind.top)) * chance(0.92, 1.08))


def any_peg(chance: Chance, wood: Array) -> Cylinder:
    metal = chance.colour((30, 55), (0, 0.6), (0.4, 0.95))
    colour = chance.pick(
        [chance.black(), chance.black(), chance.timber(), wood * chance(0.6, 1), metal, chance.colour()]
    )
    top = chance.pick([colour, metal, chance.white()])
    return Cylinder(chance(2, 6.5), chance(14, 30), colour, top, 1.5, chance(0, 0.5))


def _places(chance: Chance, board: Board, disc: Cylinder, is_hole_full: bool) -> list[Array]:
    """Discs gather round the hole, against pegs and against each other."""
    places_mm: list[Array] = []
    touching_mm = 2 * disc.radius_mm
    toward_camera = directions(np.arctan2(*board.camera.position_mm[1::-1]))
    for _ in range(chance.count(4, 40) if chance.odds(0.75) else chance.count(0, 5)):
        anywhere = chance.way() * (board.edge_mm - 8) * chance(0, 1) ** 0.6
        by_a_peg = chance.pick(board.pegs_mm) + chance.way() * (disc.radius_mm + chance.log(5, 30))
        by_a_disc = chance.pick(places_mm or [anywhere]) + chance.way() * (touching_mm + chance.log(0.1, 20))
        in_line = chance.pick(places_mm or [anywhere]) + toward_camera * chance(30, 60) + chance.scatter(10)
        by_the_hole, ready = chance.way() * chance(11, 65), chance.way() * chance(288, 318)
        place_mm = chance.pick([anywhere] * 5 + [by_a_peg] * 2 + [by_a_disc] * 2 + [in_line, by_the_hole, ready])
        is_clear = all(np.hypot(*(place_mm - other)) >= touching_mm for other in places_mm)
        is_clear &= np.hypot(*(place_mm - board.pegs_mm).T).min() > disc.radius_mm + 4
        if is_clear and (touching_mm if is_hole_full else 11) < np.hypot(*place_mm) < board.edge_mm - 4:
            places_mm.append(place_mm)
    return places_mm


def _hands(chance: Chance, discs_mm: list[Array]) -> list[Limb]:
    limbs = []
    for _ in range(chance.pick([0, 1, 1, 2, 2, 3])):
        tip_mm = chance.way() * chance.pick([chance(250, 340), chance(30, 300)])
        if discs_mm and chance.odds(0.4):  # about to flick
            ready_mm = max(discs_mm, key=lambda place_mm: float(np.hypot(*place_mm)) * chance(0.9, 1))
            tip_mm = ready_mm * (1 + chance(18, 30) / np.hypot(*ready_mm))
        back = directions(np.arctan2(*tip_mm[::-1]) + chance(-0.8, 0.8))
        limbs += hand_and_arm(chance, tip_mm, back, skin(chance), chance.pick([0, 0, chance(0, 70)]))
    return limbs


def _in_the_way(chance: Chance, board: Board) -> list[Limb]:
    """Someone who stands between the camera and the board, if there is room."""
    camera = board.camera
    way = directions(np.arctan2(*camera.position_mm[1::-1]) + chance(-0.7, 0.7))
    limbs = bystander(chance, way * chance(550, 750))
    has_room = all((limb.end_mm - camera.position_mm) @ camera.axes[2] > 600 for limb in limbs)
    return limbs if has_room and chance.odds(0.2) else []


def _shadows(light: Light, standing: list[Standing], limbs: list[Limb]) -> Array:
    """The share of the light that reaches each part of the surface."""
    near, far, contact = np.zeros(SURFACE.shape, np.float32), SURFACE.mask(), SURFACE.mask()
    for way in light.shadow_ways[:2]:
        mask = SURFACE.mask()
        for cylinder, place_mm in standing:
            SURFACE.line(mask, place_mm, place_mm + way * cylinder.height_mm, 2 * cylinder.radius_mm)
        near += softened(mask, light.softness_mm) / len(light.shadow_ways[:2])
        for limb in limbs:
            start_mm, end_mm = (end[:2] + way * end[2] for end in (limb.start_mm, limb.end_mm))
            SURFACE.line(far, start_mm, end_mm, sum(limb.radii_mm))
    for cylinder, place_mm in standing:
        SURFACE.line(contact, place_mm, place_mm, 2 * cylinder.radius_mm)
    shade = np.maximum(near, 0.8 * softened(far, 2 * light.softness_mm))
    return np.asarray((1 - light.shadow * shade) * (1 - light.shadow * softened(contact, 2)))


def _draw_lamp(chance: Chance, canvas: Canvas, place_mm: Array) -> None:
    """Mirrored in the varnish. It keeps its shape from any angle, and may have a disc's size."""
    middle = canvas.camera.project(place_mm)
    radii_px = chance.log(5, 24) * canvas.pixels_per_mm(np.append(place_mm, 0)) * np.array([1, chance(0.35, 1.2)])
    if window := canvas.window(middle[None], 2.5 * radii_px.max()):
        rows, columns = np.ogrid[window]
        out = np.hypot((columns - middle[0]) / radii_px[0], (rows - middle[1]) / radii_px[1])
        shares = 1 / (1 + out ** chance.log(3.5, 12)) * np.clip(2.5 - out, 0, 1)
        canvas.blend(window, chance.white() * chance(1, 1.3), (chance(0.3, 1) * shares).astype(np.float32), None)


def _draw_holder(chance: Chance, canvas: Canvas, place_mm: Array, disc: Cylinder) -> None:
    """A clear tube on the rail, with a stack of twenties in it. From low down it stands before the board."""
    foot_mm, stacked = chance(-5, 30), chance.pick([0, 0, 1, 2, chance.count(3, 9), chance.count(3, 9)])
    for level in range(stacked):
        disc.draw(chance, canvas, place_mm + chance.scatter(chance(0, 1)), foot_mm + level * disc.height_mm)
    rim_mm = place_mm + (disc.radius_mm + chance(0.5, 6)) * directions(full_turn(24))
    top_mm = max(foot_mm + stacked * disc.height_mm + 5, chance(45, 115))
    top, bottom = (canvas.camera.project(rim_mm, height_mm) for height_mm in (top_mm, foot_mm))
    if (window := canvas.window(np.vstack([top, bottom]), 6)) is None:
        return
    outline = cv2.convexHull(np.vstack([top, bottom]).astype(np.float32))[:, 0]
    rim, sides = (np.rint(each - (window[1].start, window[0].start)).astype(np.int32) for each in (top, outline))
    blank = np.zeros(canvas.owners[window].shape, np.uint8)
    inside = cv2.fillPoly(blank.copy(), [sides], 1)
    # What the glass mirrors runs up it in streaks.
    sheen = chance(0, 0.25) + chance(0, 0.35) * chance.noise(blank.shape, chance(25, 90), chance(3, 12)).clip(0)
    canvas.blend(window, chance.colour(saturation=(0, 0.2), value=(0.5, 1)), np.minimum(sheen * inside, 1), None)
    for edge in (sides, rim):  # the glass is thickest to the eye there
        line = cv2.polylines(blank.copy(), [edge], True, chance.count(40, 220), chance.count(1, 5), cv2.LINE_AA)
        shares = cv2.GaussianBlur(line / np.float32(255), (0, 0), chance(0.5, 2))
        canvas.blend(window, chance.colour(saturation=(0, 0.3), value=(0.15, 1)), shares, None)


def draw_hole(chance: Chance, canvas: Canvas, wood: Array, kinds: list[Cylinder], sunk: Cylinder | None) -> None:
    """A floor and a wall, seen through the opening. Many floors have the colour of a disc."""
    radius_mm, depth_mm = max(chance(16, 21), kinds[0].radius_mm + 0.8), chance(3.5, 8)
    window = canvas.window(canvas.camera.project(1.1 * radius_mm * ROUND))
    assert window is not None
    opening, below = (canvas.places_mm(each, window).view(np.complex64)[..., 0] for each in (0, -depth_mm))
    felt = chance.colour((-25, 10), (0.6, 1), (0.25, 0.8))
    painted = [chance.black(), chance.white(), felt, chance.colour(), chance.pick(kinds).top, chance.pick(kinds).top]
    floor = chance.pick([wood * chance(0.7, 1.1), wood * chance(0.7, 1.1), chance.timber(), *painted])
    wall = chance.pick([wood * chance(0.35, 1.05), wood * chance(0.6, 1), floor * chance(0.5, 1)])
    floor = floor * (1 + chance.pick([0, 0.05, 0.25]) * chance.noise(below.shape, 3))[..., None]
    if chance.odds(0.15):  # a screw, or the drill's mark
        floor = np.where(np.abs(below)[..., None] < chance(1.5, 5), chance.colour(saturation=(0, 0.3)), floor)
    lamp = complex(*canvas.light.shadow_ways[0])
    in_shadow = np.clip((np.abs(below - lamp * depth_mm) - radius_mm) / canvas.light.softness_mm + 0.7, 0, 1)
    floor = floor * (1 - canvas.light.shadow * in_shadow)[..., None]
    wall = wall * (1 + chance(0, 0.4) * (below / (np.abs(below) + 1) * complex(*chance.way())).real)[..., None]
    colours = floor + (wall - floor) * np.clip(np.abs(below) - radius_mm + 0.5, 0, 1)[..., None]
    if chance.odds(0.35):  # a dark gap round a floor that shines
        gap = np.clip(np.abs(below) - radius_mm + chance(1, 4.5), 0, 1)[..., None]
        colours = colours * (1 - chance(0.3, 0.9) * gap) + chance(0, 0.3) * (1 - colours) * (1 - gap)
    if chance.odds(0.3):  # a worn or dirty lip
        lip = np.clip(np.abs(opening) - radius_mm + chance(1, 2.5), 0, 1)[..., None]
        colours += (wood * chance.pick([0.3, 0.6, 1.25]) - colours) * lip
    if sunk:
        colours *= chance(0.35, 0.9)
    canvas.blend(window, colours, np.clip(radius_mm - np.abs(opening) + 0.5, 0, 1))
    if sunk:
        place_mm = chance.way() * chance(0, radius_mm - sunk.radius_mm)
        replace(sunk, height_mm=max(sunk.height_mm - depth_mm, 2)).draw(chance, canvas, place_mm)
