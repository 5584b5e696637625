"""What a table or board offers to every game that is played on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, TypeVar

from calibration.arrays import Array, Picture
from calibration.camera import Lens
from messages import Message, Text
from referee.match.entries import Entry
from referee.match.sheet import Call, Json
from referee.surfaces.diagram import Layout, Piece
from vision.events import Contact, Event, Notice
from vision.scene import Scene
from vision.video.frames import Frame

Splice: TypeAlias = Callable[[Event, Sequence[Entry]], Event]  # makes an event follow on from a match's entries
OwnScene = TypeVar("OwnScene", bound=Scene)
OwnCall = TypeVar("OwnCall", bound=Call, contravariant=True)


@dataclass(frozen=True)
class Mark:
    """A piece to point out in a picture."""

    pixel: tuple[float, float]
    radius_px: float
    label: str


@dataclass(frozen=True)
class Inspection:
    """What one photo shows."""

    lines: list[Text]
    fields: Json
    marks: list[Mark]
    warnings: list[Notice]  # where it may be wrong in a way that no piece's review says
    remarks: list[Text]  # what else the reader should check

    @property
    def description(self) -> list[Text]:
        return self.lines + self.remarks


class Surface(Protocol[OwnScene, OwnCall]):
    title: Message  # as in "no carom table is in view"
    handles_help: Message
    first_handles: tuple[tuple[float, float], ...]  # as shares of the picture, until there is a fit
    lengths_mm: tuple[float, ...]  # that it comes in
    is_wooden: bool
    plain_scene: OwnScene  # for a match without a camera

    def find(self, median: Picture, pictures: list[Picture], length_mm: float | None) -> OwnScene:
        """Calibrates on pictures from one camera position, and their median. `length_mm` is a size that was given."""

    def fitted(
        self, pictures: list[Picture], handles: Array, length_mm: float | None, lens: Lens | None = None, *, snap: bool
    ) -> OwnScene:
        """Calibrates from the pixels of the handles, which are too few to measure a lens by."""

    def handles_mm(self, scene: OwnScene) -> Array:
        """Points (x, y, height) by which the fit can be dragged."""

    def length_mm(self, scene: OwnScene) -> float | None:
        """None for a surface that has no choice of sizes."""

    def resized(self, scene: OwnScene, length_mm: float) -> OwnScene: ...

    def swatches(self, scene: OwnScene) -> dict[str, str]:
        """The pieces whose colour can be picked, each with its present colour in CSS."""

    def with_colour(self, scene: OwnScene, piece: str, frame: Frame, pixel: tuple[float, float]) -> OwnScene: ...

    def inspect(self, picture: Picture, scene: OwnScene) -> Inspection: ...

    def splice(self) -> Splice:
        """For a match that the camera takes up, at its start or after a break."""

    def layout(self, scene: OwnScene) -> Layout: ...

    def pieces(self, call: OwnCall | None, scene: OwnScene, side_colours: Sequence[str]) -> list[Piece]:
        """Without a call, as they lie at the start."""

    def numbered_contacts(self, call: OwnCall) -> Sequence[Contact]: ...


AnySurface: TypeAlias = Surface[Any, Any]
