"""Opening a photo as it is displayed."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from calibration.arrays import Picture
from calibration.errors import UnusableInputError
from vision.files import MOST_PHOTO_PIXELS, check_readable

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


def read_photo(path: Path) -> Picture:
    check_readable(path)
    try:
        with Image.open(path) as image:
            if image.width * image.height > MOST_PHOTO_PIXELS:
                raise UnusableInputError(
                    f"{path.name} has {image.width} × {image.height} pixels, over the limit of "
                    f"{MOST_PHOTO_PIXELS // 10**6} million. Save a smaller copy."
                )
            upright = _in_plain_colour(ImageOps.exif_transpose(image))
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise UnusableInputError(
            f"{path.name} is damaged or is not a photo. Give a whole JPEG, PNG, WebP or HEIC picture."
        ) from error
    return np.ascontiguousarray(np.asarray(upright)[..., ::-1])


def _in_plain_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
