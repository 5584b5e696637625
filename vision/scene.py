"""What a game's vision offers to the shared pipeline."""

from collections.abc import Sequence
from typing import Protocol

from calibration.arrays import Array, Picture
from calibration.camera import Camera
from messages import Message
from vision.events import Event, Notice, Point
from vision.video.frames import Frame


class Watcher(Protocol):
    """Turns a stream of frames into a stream of events, in bounded memory."""

    @property
    def busy(self) -> bool:
        """Whether a shot is under way, so that every frame matters."""

    @property
    def may_stop_dead(self) -> bool:
        """As all does when a disc drops. If not, a picture that stops dead has stalled."""

    def see(self, frame: Frame, camera: Camera) -> Sequence[Event | Notice]:
        """The events that this frame completes. The camera is the same object until it moves."""

    def pieces_in(self, frames: list[Frame]) -> list[Array]:
        """For each of these neighbouring frames, the pixels of the pieces that nothing is known to move or hide."""

    def interrupt(self) -> Sequence[Event | Notice]:
        """The footage ends, or breaks off at a cut: gives whatever was under way. More frames may follow."""


class Scene(Protocol):
    """A calibrated surface with the look of its pieces: a frozen dataclass of plain values."""

    @property
    def camera(self) -> Camera: ...

    @property
    def piece_mm(self) -> float:
        """How wide a ball or disc is."""

    @property
    def quickest_shot_s(self) -> float:
        """In less than this, nobody can come, shoot, and leave all looking as it did."""

    @property
    def least_step_s(self) -> float:
        """A frame that comes sooner after the last tells nothing more, and is passed over."""

    @property
    def error_mm(self) -> float:
        """The likely distance from a fitted line to the true one."""

    @property
    def is_confirmed(self) -> bool:
        """Whether separate kinds of evidence agree on the fit. A small error alone does not show that."""

    def lines_mm(self) -> list[Array]:
        """The fitted lines, as runs of (x, y, height). The first goes round the playing surface."""

    def camera_in(self, picture: Picture) -> Camera:
        """The camera of another view of this surface, turned as nearly as it can be like the present one.

        Raises UnusableInputError if the surface is not in view.
        """

    def doubts(self) -> list[Message]:
        """What the calibration had to guess, and what to do about it."""

    def has_pieces_in(self, picture: Picture) -> bool:
        """Whether this picture shows every piece whose look the scene must learn."""

    def side_at(self, place_mm: Point) -> str | None:
        """The nearest cushion, by the axis on which it lies, such as "+x". None if the surface has none."""

    def watcher(self) -> Watcher: ...
