"""Arrays and datasets go to the library's own readers, through temporary files."""

import shutil
import tempfile
import weakref
from pathlib import Path
from typing import Any

import numpy as np

from ._c import lib
from ._options import Option
from ._picture import Raster, as_floats, save
from .errors import OptionError

# The rest of an encoding packs and compresses, which costs time and can clip edited values.
MEANINGFUL_ENCODING = {"units", "calendar", "coordinates", "grid_mapping", "char_dim_name"}


class HeldFile:
    """Lasts as long as this object, and is pickled with its content."""

    def __init__(self, name: str, content: bytes | None = None) -> None:
        folder = tempfile.mkdtemp(prefix="welkin-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self.path = Path(folder, name)
        if content is not None:
            self.path.write_bytes(content)

    def __reduce__(self) -> tuple[Any, ...]:
        return HeldFile, (self.path.name, self.path.read_bytes())


def _hold_dataset(name: str, data: Any) -> HeldFile:
    if hasattr(data, "to_dataset"):
        data = data.to_dataset(name=data.name or name)
    dataset = data.copy()
    for variable in dataset.variables.values():
        variable.encoding = {k: v for k, v in variable.encoding.items() if k in MEANINGFUL_ENCODING}
    held = HeldFile(f"{name}.nc")
    lib.wk_netcdf_lock()
    try:
        dataset.to_netcdf(held.path)
    finally:
        lib.wk_netcdf_unlock()
    return held


def hold(option: Option, value: object) -> HeldFile | None:
    """None if the value is not data."""
    if not option.reads_file:
        return None
    if hasattr(value, "to_netcdf"):
        return _hold_dataset(option.name, value)
    if not isinstance(value, (Raster, np.ndarray)):
        return None
    held = HeldFile(f"{option.name}.tif")
    if isinstance(value, Raster) and option.name in ("terrain", "imagery"):
        value.save(held.path)
    elif isinstance(value, np.ndarray) and option.name == "terrain":
        save(held.path, as_floats(value))
    else:
        raise OptionError(
            f"{option.name} is a {type(value).__name__}; expected a Volume for cloud, a Raster for "
            "terrain or imagery, or an xarray dataset"
        )
    return held
