"""True-to-life pictures of real weather.

    picture = welkin.render(weather="KSEA 211953Z 24012KT 10SM SCT040 21/11", size=(640, 360))
    picture.color  # a NumPy array

Keywords are the command's options, with _ for -; OPTIONS lists them. welkin.farm draws films and
image sets on a Dask cluster.
"""

from ._batch import BatchError, Row, batch
from ._c import lib as _lib
from ._options import OPTIONS, Option
from ._picture import Picture, Raster, save
from ._studio import Studio, clouds, describe, export, frames, heights, render, write
from ._volume import Volume
from .errors import (
    DeviceError,
    Error,
    InputError,
    OptionError,
    OutOfMemoryError,
    OutputError,
    SceneWarning,
)

__version__: str = _lib.wk_version().decode()

__all__ = [
    "OPTIONS",
    "BatchError",
    "DeviceError",
    "Error",
    "InputError",
    "Option",
    "OptionError",
    "OutOfMemoryError",
    "OutputError",
    "Picture",
    "Raster",
    "Row",
    "SceneWarning",
    "Studio",
    "Volume",
    "batch",
    "clouds",
    "describe",
    "export",
    "frames",
    "heights",
    "render",
    "save",
    "write",
]
