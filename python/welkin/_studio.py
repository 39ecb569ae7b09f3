"""Stills, films, descriptions and exports."""

import threading
from collections.abc import Iterator
from contextlib import closing
from typing import Any, Self

import numpy as np

from . import _c
from ._c import lib
from ._picture import FilePath, Picture, Raster
from ._recipe import Recipe
from ._stage import Stage, warn, warnings_of
from ._structs import wk_grid
from ._volume import Volume, take_volume
from .errors import OptionError


class Studio:
    """Draws one scene after another, and reads the data that they share only once.

    A call's options override those given here; None restores a default. Threads take turns.
    """

    def __init__(self, scene: FilePath | None = None, **options: Any) -> None:
        self._recipe = Recipe(scene).plus(options)
        lib.wk_scene_destroy(self._recipe.build())
        self._stage = Stage()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees its data and threads now, rather than when it is collected."""
        with self._lock:
            self._stage.close()

    def render(self, **options: Any) -> Picture:
        """Draws a picture; with `frames`, that frame of a film."""
        recipe = self._recipe.plus(options)
        if recipe.sets("output") or recipe.sets("stats"):
            raise OptionError("render writes no file; expected Picture.save, or welkin.write")
        with self._lock:
            stage = self._stage
            stage.load(recipe)
            if stage.get("frames"):
                with closing(stage.frames()) as film:
                    return next(film)
            return stage.still()

    def describe(self, **options: Any) -> dict[str, Any]:
        """What was understood and assumed, as `welkin describe --json` gives it."""
        with self._lock:
            self._stage.load(self._recipe.plus(options))
            description = self._stage.describe()
        warn(description["warnings"])
        return description

    def clouds(self, **options: Any) -> Volume:
        """All of the clouds as one volume about the camera, by the options `extent` and `cell`."""
        with self._lock:
            stage = self._stage
            # Those two are known to serve an export by the name of its output.
            scene = stage.load(self._recipe.plus({**options, "output": "clouds.nc"}))
            world, grid = stage.world(), lib.wk_scene_grid_desc(scene)
            sample = lib.wk_renderer_sample_clouds
            return take_volume(_c.create(sample, stage.renderer(), world, grid))

    def heights(self, cells: int = 512, cell_m: float = 30.0, **options: Any) -> Raster:
        """The ground in a square about the camera; NaN where there is no data."""
        with self._lock:
            scene = self._stage.load(self._recipe.plus(options))
            camera = self._stage.describe()["camera"]
            centre, first_m = (camera["lat"], camera["lon"]), -0.5 * (cells - 1) * cell_m
            heights_m = np.empty((cells, cells), np.float32)
            grid = wk_grid(*centre, first_m, first_m, cell_m, cells, cells)
            _c.call(lib.wk_scene_heights, scene, grid, heights_m.ctypes.data)
            warn(warnings_of(scene))
        return Raster(heights_m[::-1].copy(), cell_m, centre)


def render(scene: FilePath | None = None, **options: Any) -> Picture:
    """Draws a picture from a scene file, if there is one, and options that override it."""
    with Studio(scene, **options) as studio:
        return studio.render()


def describe(scene: FilePath | None = None, **options: Any) -> dict[str, Any]:
    """What was understood and assumed, as `welkin describe --json` gives it. Draws nothing."""
    with Studio(scene, **options) as studio:
        return studio.describe()


def clouds(scene: FilePath | None = None, **options: Any) -> Volume:
    """All of the clouds as one volume about the camera, by the options `extent` and `cell`."""
    with Studio(scene, **options) as studio:
        return studio.clouds()


def heights(
    scene: FilePath | None = None, *, cells: int = 512, cell_m: float = 30.0, **options: Any
) -> Raster:
    """The ground in a square about the camera; NaN where there is no data."""
    with Studio(scene, **options) as studio:
        return studio.heights(cells, cell_m)


def frames(scene: FilePath | None = None, **options: Any) -> Iterator[Picture]:
    """The frames of a film, each drawn when it is asked for."""
    with Stage() as stage:
        stage.load(Recipe(scene).plus(options))
        yield from stage.frames()


def write(output: FilePath, scene: FilePath | None = None, **options: Any) -> None:
    """As `welkin render -o`: writes a still, numbered frames or a video."""
    with Stage() as stage:
        stage.load(Recipe(scene).plus({**options, "output": output}))
        stage.write()


def export(output: FilePath, scene: FilePath | None = None, **options: Any) -> None:
    """As `welkin export -o`: writes the clouds (.nc, .vdb, .ply) or the dome (.gltf)."""
    recipe, path = Recipe(scene).plus({**options, "output": output}), _c.encode(output)
    with Stage() as stage:
        loaded = stage.load(recipe)
        _c.call(lib.wk_scene_check_output, loaded, recipe.scene_path, path)
        _c.call(lib.wk_scene_export, loaded, path)
        warn(warnings_of(loaded))
