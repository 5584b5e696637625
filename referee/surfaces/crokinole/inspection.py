"""What one picture of a crokinole board shows."""

import numpy as np

from calibration.arrays import Picture
from calibration.pictures import within
from messages import Message, Text, capitalised
from referee.match.sheet import Json
from referee.surfaces.crokinole.discs import colour_name, doubt_mm, place_fields, value, value_doubt
from referee.surfaces.surface import Inspection, Mark
from vision.discs.events import Disc
from vision.discs.outline import DISC_RADIUS_MM
from vision.discs.photo import BoardPhoto, discs_in
from vision.discs.scene import BoardScene
from vision.events import Notice


def inspect_board(picture: Picture, scene: BoardScene) -> Inspection:
    photo, camera = discs_in(picture, scene.board), scene.camera
    fields = {
        "hole": camera.project((0, 0)).round(1).tolist(),
        "starting_line": camera.project(scene.board.starting_line.points_mm()).round(1).tolist(),
        "points": [sum(value(disc) for disc in photo.discs if disc.colour == side) for side in (0, 1)],
        "pieces": [_piece_fields(disc, photo) for disc in photo.discs],
    }

    def mark(disc: Disc, label: str) -> Mark:
        return Mark(disc.pixel, DISC_RADIUS_MM * float(np.linalg.norm(camera.pixels_per_mm(disc.place_mm), 2)), label)

    marks = [mark(disc, f"{value(disc)}{'?' if doubt_about(disc, photo) else ''}") for disc in photo.discs]
    marks += [mark(disc, "?") for disc in _worth_asking(photo)]
    return Inspection(_lines(photo), fields, marks, warnings_of(photo, scene), _remarks(photo))


def doubt_about(disc: Disc, photo: BoardPhoto) -> Text | None:
    colour = colour_name(photo.colour_names[disc.colour])
    if disc.in_hole:
        return Message("photo.seems_sunk", colour=colour)
    if disc.id in photo.unsure:
        return Message("photo.disc_unsure", colour=colour, value=value(disc))
    doubt = value_doubt(disc)
    return doubt and Message("text.labelled", label=colour, text=doubt)


def warnings_of(photo: BoardPhoto, scene: BoardScene) -> list[Notice]:
    texts = [
        Message("photo.may_be_sunk")
        if disc.in_hole
        else Message("photo.may_be_disc", value=value(disc, doubt_mm(disc)))
        for disc in _worth_asking(photo)
    ]
    texts += [Message("photo.sides_unsure")] * photo.are_sides_unsure + [Message("photo.covered")] * photo.is_covered
    warnings = [Notice("piece", None, text) for text in dict.fromkeys(texts)]
    if not within(scene.camera.project(scene.board.starting_line.points_mm()), scene.camera.lens.size).all():
        warnings.append(Notice("view", None, Message("photo.cut_off")))
    return warnings


def _worth_asking(photo: BoardPhoto) -> list[Disc]:
    return [disc for disc in photo.possible if value(disc, doubt_mm(disc))]


def _piece_fields(disc: Disc, photo: BoardPhoto) -> Json:
    doubt, colour = doubt_about(disc, photo), photo.colour_names[disc.colour]
    return {
        "side": disc.colour,
        "colour": colour,
        "value": value(disc),
        "review": doubt and str(doubt),
        **place_fields(disc),
    }


def _lines(photo: BoardPhoto) -> list[Text]:
    if not photo.discs:
        return [Message("photo.none_made_out" if _worth_asking(photo) else "photo.no_discs")]
    names = [capitalised(colour_name(name)) for name in photo.colour_names]
    values = [[value(disc) for disc in photo.discs if disc.colour == side] for side in range(len(names))]
    lines: list[Text] = [
        Message("text.labelled", label=name, text=f"{sum(own)} ({' + '.join(map(str, own))})")
        for name, own in zip(names, values, strict=True)
    ]
    lead = sum(values[0]) - sum(sum(own) for own in values[1:])
    lines.append(Message("photo.leads", colour=names[lead < 0], points=abs(lead)) if lead else Message("photo.level"))
    return lines


def _remarks(photo: BoardPhoto) -> list[Text]:
    return [Message("call.please_check", doubt=doubt) for disc in photo.discs if (doubt := doubt_about(disc, photo))]
