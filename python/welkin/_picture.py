"""Pictures and rasters as NumPy arrays."""

import ctypes
import os
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _c, _options
from ._c import lib
from ._structs import wk_camera, wk_image
from .errors import OptionError

Array = NDArray[Any]
FilePath = str | os.PathLike[str]


def as_floats(values: ArrayLike) -> Array:
    """Contiguous, with NaN for what is masked."""
    if isinstance(values, np.ma.MaskedArray):
        values = np.where(values.mask, np.nan, values.data)
    return np.ascontiguousarray(values, dtype=np.float32)


def copy_image(image: wk_image) -> Array:
    shape = (image.height, image.width, image.channels)[: 3 if image.channels > 1 else 2]
    array = np.empty(shape, np.float32 if image.is_float else np.uint8)
    ctypes.memmove(array.ctypes.data, image.pixels, array.nbytes)
    return array


def view_image(array: Array) -> wk_image:
    """Of a contiguous array of bytes or floats, which must outlast it."""
    if array.ndim < 2 or array.shape[2:] not in ((), (1,), (3,)):
        raise OptionError(f"the array's shape is {array.shape}; expected rows, columns and 1 or 3")
    height, width, channels = (*array.shape, 1)[:3]
    return wk_image(width, height, channels, array.dtype != np.uint8, array.ctypes.data)


def _write(path: FilePath, values: ArrayLike, camera: wk_camera) -> None:
    array = np.asarray(values)
    array = np.ascontiguousarray(array) if array.dtype == np.uint8 else as_floats(values)
    _c.call(lib.wk_image_write_view, _c.encode(path), view_image(array), camera)


def save(path: FilePath, pixels: ArrayLike) -> None:
    """Writes bytes as .png, .jpg, .tif or .exr, and other numbers as floats to .tif or .exr."""
    _write(path, pixels, wk_camera())


class Picture(Mapping[str, Array]):
    """The passes of a frame by name, with rows from the top. As an array it is the first pass."""

    def __init__(
        self,
        passes: dict[str, Array],
        description: dict[str, Any],
        stats: dict[str, Any],
        camera: wk_camera,
    ) -> None:
        self._passes = passes
        self._camera = camera
        self.description = description
        self.stats = stats

    def __getitem__(self, name: str) -> Array:
        try:
            return self._passes[name.replace("_", "-")]
        except KeyError:
            raise KeyError(f"{name} was not drawn; the passes are {', '.join(self)}") from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._passes)

    def __len__(self) -> int:
        return len(self._passes)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Picture)
            and list(self) == list(other)
            and all(np.array_equal(self[name], other[name], equal_nan=True) for name in self)
        )

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        first = self[next(iter(self))]
        return np.array(first, dtype) if copy else np.asarray(first, dtype)

    def __repr__(self) -> str:
        return f"<welkin.Picture {self._camera.width}x{self._camera.height}: {', '.join(self)}>"

    @property
    def color(self) -> Array:
        return self["color"]

    def save(self, path: FilePath, name: str | None = None) -> None:
        """Writes a pass, by default the first, as the command would."""
        _write(path, self[name or next(iter(self))], self._camera)

    def _repr_png_(self) -> bytes | None:
        if "color" not in self:
            return None
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "color.png")
            self.save(path)
            return path.read_bytes()


@dataclass(eq=False)
class Raster:
    """Heights in metres, or bytes of sRGB, in square cells with north at the top.

    It lies on the azimuthal equidistant plane about its centre, a latitude and a longitude.
    """

    values: Array
    cell_m: float
    centre: tuple[float, float]

    def save(self, path: FilePath) -> None:
        """A .tif is a GeoTIFF."""
        image = view_image(np.asarray(self.values))
        camera = wk_camera(
            *self.centre,
            projection=_options.find("projection").words.index("map"),
            extent_m=self.cell_m * image.width,
            width=image.width,
            height=image.height,
        )
        _write(path, self.values, camera)
