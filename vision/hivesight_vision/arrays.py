"""The array type used throughout. Shapes and units are in each function's docstring."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
