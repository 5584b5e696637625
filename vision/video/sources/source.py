"""What every source of pictures offers."""

import math
from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import TypeAlias

from calibration.arrays import Picture
from messages import Message
from vision.events import Notice
from vision.video.frames import Frame

Frames: TypeAlias = Generator[Frame, None, None]


class VideoSource(ABC):
    name: str  # is shown and stored, so it never holds a password
    is_live = True  # its frames wait for nobody, and it is opened again when it stops
    can_wait = False  # though it is live, it holds its frames back for a while, so none need be dropped
    lag_s = 0.0  # for how long the latest frame was held back
    silence = Message("camera.frozen")  # what it means when no frame comes
    frozen_after_s = math.inf  # the very same picture for this long means that it has hung

    @abstractmethod
    def frames(self) -> Frames:
        """Opens the source, and gives frames as they arrive. Raises UnusableInputError if it cannot be opened."""

    def samples(self) -> list[Picture]:
        """Pictures to calibrate on, if any are known beforehand."""
        return []

    def close(self) -> None:  # noqa: B027 - most have nothing to do
        """Ends any wait for a frame."""

    def notices(self) -> list[Notice]:
        """What was wrong with the footage, once it has ended."""
        return []
