"""Opening a photo as it is displayed."""

import math
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from calibration.arrays import Picture
from messages import Message
from messages.errors import UnusableInputError
from vision.video.files import MOST_PHOTO_PIXELS, check_readable

MOST_READ_PIXELS = 11_000_000  # a larger photo still has 1920 × 1440 once it is halved, and fits use no more

register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # checked below, with a message that a player can act on


def is_photo(path: Path) -> bool:
    """Judged by content, since names lie."""
    try:
        with Image.open(path) as image:
            animated = image.format == "GIF" and getattr(image, "is_animated", False)
            return image.format != "MPEG" and not animated
    except (OSError, ValueError, SyntaxError):
        return False


def reduction(path: Path) -> int:
    """How many of the photo's pixels, each way, make one of those that `read_photo` gives."""
    with Image.open(path) as image:
        return _reduction(image)


def read_photo(path: Path) -> Picture:
    """Upright, and reduced if it is huge."""
    check_readable(path)
    try:
        with Image.open(path) as image:
            if image.width * image.height > MOST_PHOTO_PIXELS:
                raise UnusableInputError(
                    Message(
                        "file.huge_photo",
                        name=path.name,
                        width=image.width,
                        height=image.height,
                        limit=MOST_PHOTO_PIXELS // 10**6,
                    )
                )
            return cv2.cvtColor(np.asarray(_as_displayed(image)), cv2.COLOR_RGB2BGR)
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise UnusableInputError(Message("file.no_photo", name=path.name)) from error


def _reduction(image: Image.Image) -> int:
    """A power of two, by which a JPEG can be decoded without ever being whole in memory."""
    return 1 << max(math.ceil(math.log(image.width * image.height / MOST_READ_PIXELS, 4)), 0)


def _as_displayed(image: Image.Image) -> Image.Image:
    if (factor := _reduction(image)) > 1:
        width = image.width / factor
        image.draft(None, (max(image.width // factor, 1), max(image.height // factor, 1)))
        factor = max(round(image.width / width), 1)  # what the decoder has left to do
    ImageOps.exif_transpose(image, in_place=True)
    plain = _in_plain_colour(image)
    return plain.reduce(factor) if factor > 1 else plain


def _in_plain_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")
