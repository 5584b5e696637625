"""Names for the kinds of array that pass between modules."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

# OpenCV's stubs do not keep element types, so these name the meaning and leave the type open.
Array: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[Any]
Picture: TypeAlias = NDArray[Any]  # rows × columns × (blue, green, red), 8 bits
