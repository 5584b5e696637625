"""Calibrating on pictures from a recording or a camera, whatever the surface."""

from dataclasses import dataclass

import numpy as np

from calibration.arrays import Picture
from calibration.pictures import median_picture
from messages import Message, joined
from messages.errors import NotInViewError, UnusableInputError
from referee.match.game import Game
from referee.surfaces.neighbours import activity, surfaces_beside
from referee.surfaces.registry import surface_of
from referee.surfaces.surface import AnySurface
from vision.blindness import LEAST_COLOUR
from vision.scene import Scene
from vision.video.steadiness import steady_groups

STEADY_PICTURES = 3
SAME_FIT_MM = 4.0


@dataclass(frozen=True)
class Calibration:
    game: Game  # that was asked for, or else the usual one on this surface
    scene: Scene
    picture: Picture  # the view that the scene's camera has
    which: int = 1  # of the surfaces in view, from the left or top
    in_view: int = 1

    @property
    def surface(self) -> AnySurface:
        return surface_of(self.game)

    @property
    def choice(self) -> Message | None:
        """Says which surface is meant, if there are several."""
        said = Message("surface.which", count=self.in_view, surface=self.surface.title, which=self.which)
        return said if self.in_view > 1 else None

    def corrects(self, earlier: "Calibration") -> bool:
        """Whether it is sounder than an earlier one of the same surface, or as sound and puts the rim elsewhere."""
        faults, earlier_faults = ((not each.scene.is_confirmed, len(each.scene.doubts())) for each in (self, earlier))
        if faults != earlier_faults:
            return faults < earlier_faults
        rim_mm, earlier_mm = (each.scene.lines_mm()[0][:, :2] for each in (self, earlier))
        as_seen_then_mm = earlier.scene.camera.locate(self.scene.camera.project(rim_mm))
        # Sorted, since the two may be turned differently.
        radii_mm = np.sort(np.linalg.norm([rim_mm, earlier_mm, as_seen_then_mm], axis=-1))
        return self.scene.is_confirmed and bool(np.ptp(radii_mm, axis=0).max() > SAME_FIT_MM)


def calibrate(
    pictures: list[Picture], games: list[Game], length_mm: float | None = None, which: int | None = None
) -> Calibration:
    """Looks for each game's surface in turn. Of several it takes number `which`, or else the busiest."""
    first, group = _first_found(_in_colour(pictures), games, length_mm)
    scenes = surfaces_beside(first.scene, first.picture, lambda rest: first.surface.find(rest, group, length_mm))
    if which is None:
        busyness = (activity(scene, group) + 0.5 * (scene is first.scene) for scene in scenes)
        which = 1 + int(np.argmax(list(busyness))) if len(scenes) > 1 else 1
    elif which > len(scenes):
        raise UnusableInputError(
            Message("surface.no_such_number", surface=first.surface.title, which=which, count=len(scenes))
        )
    return Calibration(first.game, scenes[which - 1], first.picture, which, len(scenes))


def _in_colour(pictures: list[Picture]) -> list[Picture]:
    """Without those from a camera's night mode."""
    colours = [float(np.ptp(picture[::32, ::32], axis=-1).mean()) for picture in pictures]
    return [each for each, colour in zip(pictures, colours, strict=True) if colour >= LEAST_COLOUR * max(colours)]


def _first_found(
    pictures: list[Picture], games: list[Game], length_mm: float | None
) -> tuple[Calibration, list[Picture]]:
    """Uses the longest steady view that shows a surface. With no steady view, the picture that fits best."""
    found: list[tuple[Calibration, list[Picture]]] = []
    refusals: list[UnusableInputError] = []
    for group in steady_groups(pictures):
        try:
            found.append((_recognised(group, games, length_mm), group))
        except UnusableInputError as refusal:
            refusals.append(refusal)
            continue
        games = [found[-1][0].game]
        if len(group) >= STEADY_PICTURES:
            break
    wrong_tables = [refusal for refusal in refusals if not isinstance(refusal, NotInViewError)]
    if len(found) < max(len(wrong_tables), 1):
        raise next(iter(wrong_tables + refusals), UnusableInputError(Message("surface.no_picture")))
    return min(found, key=lambda each: (not each[0].scene.is_confirmed, each[0].scene.error_mm))


def _recognised(pictures: list[Picture], games: list[Game], length_mm: float | None) -> Calibration:
    """The pictures are from one camera position."""
    median = median_picture(pictures)
    found: list[Calibration] = []
    refusals: dict[str, UnusableInputError] = {}
    for game in _likeliest_first(games, median):
        try:
            found.append(Calibration(game, surface_of(game).find(median, pictures, length_mm), median))
        except NotInViewError:
            continue
        except UnusableInputError as refusal:  # a board's pegs can pass for the balls of a pool table
            refusals[game.name] = refusal
            continue
        if found[-1].scene.is_confirmed and not found[-1].scene.doubts():  # a dark placard can pass for a bare table
            return found[-1]
    if confirmed := [each for each in found if each.scene.is_confirmed]:
        return min(confirmed, key=lambda each: games.index(each.game))
    if refusals:
        raise next(refusals[game.name] for game in reversed(games) if game.name in refusals)
    if found:
        return min(found, key=lambda each: each.scene.error_mm)
    raise NotInViewError(
        Message("surface.none", surfaces=joined((surface_of(game).title for game in games), Message("text.or")))
    )


def _likeliest_first(games: list[Game], picture: Picture) -> list[Game]:
    """By the colour in the middle. That only saves time, since a search for the wrong surface takes longest."""
    rows, columns = (np.linspace(side / 3, 2 * side / 3, 20).astype(int) for side in picture.shape[:2])
    blue, _, red = np.median(picture[np.ix_(rows, columns)], axis=(0, 1))
    return sorted(games, key=lambda game: surface_of(game).is_wooden != (red > blue))
