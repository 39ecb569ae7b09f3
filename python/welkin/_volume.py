"""Clouds as NumPy arrays."""

from ctypes import POINTER, c_double, c_float
from dataclasses import KW_ONLY, dataclass

import numpy as np

from . import _c
from ._c import lib
from ._picture import Array, FilePath, as_floats
from ._structs import wk_volume_desc
from .errors import OptionError


@dataclass(eq=False)
class Volume:
    """A cloud, cell by cell, for the option `cloud`.

    Attributes:
        extinction: Per metre at 550 nm, indexed by z (up), y (north) and x (east).
        cell_m: The size of a cell, or its sizes along x, y and z.
        base_m: The altitude of the lowest face.
        corner_m: The x and y of the west and south faces. By default the middle is at 0.
        levels_m: The altitudes of the levels' centres, if they are uneven.
        radius_um: The effective radius of the droplets; 0 if unknown.
        place: The latitude and longitude of x = y = 0. By default that is at the camera.
        turn_deg: The true bearing of the y axis.
        keys: As after the name of a volume file: "periodic=1,detail=1".
    """

    extinction: Array
    cell_m: float | tuple[float, ...]
    base_m: float
    _: KW_ONLY
    corner_m: tuple[float, ...] | None = None
    levels_m: Array | None = None
    radius_um: float = 0.0
    place: tuple[float, float] | None = None
    turn_deg: float = 0.0
    keys: str = ""

    @staticmethod
    def open(path: FilePath) -> "Volume":
        """Reads any volume file that `cloud` takes."""
        return take_volume(_c.create(lib.wk_volume_open, _c.encode(path), None))

    def save(self, path: FilePath) -> None:
        """Writes .nc or .vdb."""
        with _c.owning(make_volume(self), lib.wk_volume_destroy) as volume:
            _c.call(lib.wk_volume_write, _c.encode(path), volume)


def make_volume(volume: Volume) -> _c.Handle:
    cells = as_floats(volume.extinction)
    if cells.ndim != 3:
        raise OptionError(f"the extinction's shape is {cells.shape}; expected z, y and x")
    size = cells.shape[::-1]
    cell_m = tuple(np.broadcast_to(volume.cell_m, 3))
    x_m, y_m = volume.corner_m or (-0.5 * size[0] * cell_m[0], -0.5 * size[1] * cell_m[1])
    desc = wk_volume_desc(
        size=size,
        corner_m=(x_m, y_m, volume.base_m),
        cell_m=cell_m,
        extinction_per_m=cells.ctypes.data_as(POINTER(c_float)),
        radius_um=volume.radius_um,
        has_place=volume.place is not None,
        turn_deg=volume.turn_deg,
    )
    desc.lat_deg, desc.lon_deg = volume.place or (0.0, 0.0)
    if volume.levels_m is not None:
        levels_m = np.ascontiguousarray(volume.levels_m, dtype=np.float64)
        if levels_m.shape != cells.shape[:1]:
            raise OptionError(f"levels_m has the shape {levels_m.shape}; expected {size[2]} levels")
        desc.levels_m = levels_m.ctypes.data_as(POINTER(c_double))
    return _c.create(lib.wk_volume_create, desc)


def take_volume(handle: _c.Handle) -> Volume:
    """Copies one of the library's, and destroys it."""
    with _c.owning(handle, lib.wk_volume_destroy):
        desc = lib.wk_volume_contents(handle).contents
        return Volume(
            np.ctypeslib.as_array(desc.extinction_per_m, desc.size[::-1]).copy(),
            tuple(desc.cell_m),
            desc.corner_m[2],
            corner_m=tuple(desc.corner_m[:2]),
            levels_m=np.array(desc.levels_m[: desc.size[2]]) if desc.levels_m else None,
            radius_um=desc.radius_um,
            place=(desc.lat_deg, desc.lon_deg) if desc.has_place else None,
            turn_deg=desc.turn_deg,
        )
