"""From keywords to a scene of the library's."""

import datetime
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import _c, _inputs, _options
from ._c import lib
from ._picture import FilePath
from ._volume import Volume, make_volume
from .errors import OptionError


def plain(value: object) -> Any:
    """The text, number or list that stands for a value which JSON lacks."""
    if isinstance(value, np.datetime64):
        return f"{value.astype('datetime64[ms]')}Z"
    if isinstance(value, np.timedelta64):
        return float(value / np.timedelta64(1, "s"))
    if isinstance(value, datetime.datetime):
        return value.isoformat()
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        return list(array) if array.ndim else array[()]
    raise OptionError(f"{value!r:.80} is no option's value; expected text, numbers or a time")


@dataclass(frozen=True)
class Yaml:
    text: str


Value = bytes | Yaml | Volume | _inputs.HeldFile
Layer = tuple[tuple[bytes, tuple[Value, ...]], ...]


def _convert(option: _options.Option, value: object) -> Value:
    if isinstance(value, (str, os.PathLike)):
        return _c.encode(value)
    if isinstance(value, Volume) and option.name == "cloud":
        return value
    return _inputs.hold(option, value) or Yaml(json.dumps(value, default=plain, ensure_ascii=False))


def _read_keywords(keywords: Mapping[str, Any]) -> Layer:
    layer = []
    for keyword, given in keywords.items():
        option = _options.find(keyword)
        values = given if option.repeats and isinstance(given, (list, tuple)) else [given]
        converted = tuple(_convert(option, value) for value in values if value is not None)
        layer.append((option.name.encode(), converted))
    return tuple(layer)


@dataclass(frozen=True)
class Recipe:
    """A scene file and layers of options, each overriding the last. It can be pickled.

    Paths are relative to `folder`, which is empty or ends with a slash.
    """

    scene_file: FilePath | None
    layers: tuple[Layer, ...] = ()
    folder: str = ""

    def plus(self, keywords: Mapping[str, Any]) -> "Recipe":
        return replace(self, layers=(*self.layers, _read_keywords(keywords)))

    def sets(self, name: str) -> bool:
        """Whether a keyword gave that option."""
        return any(values and key == name.encode() for row in self.layers for key, values in row)

    def locate(self, path: FilePath) -> bytes:
        return _c.encode(os.path.join(self.folder, path))

    @property
    def scene_path(self) -> bytes | None:
        return None if self.scene_file is None else self.locate(self.scene_file)

    def build(self) -> _c.Handle:
        """A wk_scene, which needs the recipe for as long as it lasts."""
        scene = _c.create(lib.wk_scene_create)
        try:
            if self.scene_path is not None:
                _c.call(lib.wk_scene_read, scene, self.scene_path)
            for layer in self.layers:
                lib.wk_scene_begin_overrides(scene)
                for name, values in layer:
                    _c.call(lib.wk_scene_set, scene, name, None)
                    for value in values:
                        self._set(scene, name, value)
        except BaseException:
            lib.wk_scene_destroy(scene)
            raise
        return scene

    def _set(self, scene: _c.Handle, name: bytes, value: Value) -> None:
        beside = self.locate(name.decode())
        if isinstance(value, Volume):
            keys = _c.encode(value.keys)
            _c.call(lib.wk_scene_add_volume, scene, make_volume(value), keys)
        elif isinstance(value, Yaml):
            _c.call(lib.wk_scene_set_yaml, scene, beside, name, _c.encode(value.text))
        else:
            text = value if isinstance(value, bytes) else _c.encode(value.path)
            _c.call(lib.wk_scene_set_beside, scene, beside, name, text)
