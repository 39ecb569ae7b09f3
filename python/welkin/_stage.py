"""A wk_studio with one scene in it, and the ways to draw that."""

import ctypes
import itertools
import json
import threading
import warnings
import weakref
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Self

from . import _c
from ._c import Handle, lib
from ._options import PASSES
from ._picture import Picture, copy_image
from ._recipe import Recipe
from ._structs import wk_shoot_progress
from .errors import SceneWarning


def warnings_of(scene: Handle) -> list[str]:
    lines = (lib.wk_scene_warning(scene, i) for i in itertools.count())
    return [_c.decode(line) for line in itertools.takewhile(bool, lines)]


def warn(lines: list[str]) -> None:
    for line in lines:
        warnings.warn(line, SceneWarning, stacklevel=2)


def run_stoppably(work: Callable[[threading.Event], None]) -> None:
    """Runs a call that calls back, on a thread of its own. Ctrl-C sets the event.

    On the main thread it would be raised in a callback, where ctypes drops it.
    """
    stop = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        try:
            pool.submit(work, stop).result()
        finally:
            stop.set()


def frames_of(shoot: Handle) -> list[int] | None:
    """Those to draw; None for a still."""
    count = ctypes.c_int()
    frames = lib.wk_shoot_frames(shoot, count)
    return list(frames[: count.value]) if frames else None


class Stage:
    """For one thread at a time."""

    def __init__(self) -> None:
        self._studio = _c.create(lib.wk_studio_create)
        self.close = weakref.finalize(self, lib.wk_studio_destroy, self._studio)
        # At exit, a daemon thread may still be drawing.
        self.close.atexit = False
        self._recipe = Recipe(None)
        self._scene = Handle()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def load(self, recipe: Recipe) -> Handle:
        if not self.close.alive:
            raise ValueError("the studio is closed")
        self._scene, self._recipe = recipe.build(), recipe
        _c.call(lib.wk_studio_load, self._studio, self._scene)
        return self._scene

    def get(self, name: str) -> bytes | None:
        value: bytes | None = lib.wk_scene_get(self._scene, name.encode(), 0)
        return value

    def renderer(self) -> Handle:
        return _c.create(lib.wk_studio_renderer, self._studio)

    def seek(self, frame: int | None = None) -> float:
        """To a frame, by default the first. What holds at all times is then not found again."""
        film = lib.wk_scene_film(self._scene)
        video_s: float = (film.first_frame if frame is None else frame) / film.fps
        lib.wk_scene_seek_video(self._scene, video_s)
        return video_s

    def world(self) -> Handle:
        self.seek()
        world = _c.create(lib.wk_scene_resolve, self._scene)
        warn(warnings_of(self._scene))
        return world

    def describe(self, frame: int | None = None) -> dict[str, Any]:
        self.seek(frame)
        return dict(json.loads(_c.fetch_text(lib.wk_scene_describe_json, self._scene)))

    def picture(self, renderer: Handle, frame: int | None = None) -> Picture:
        """What was last drawn."""
        description = self.describe(frame)
        passes = {}
        caption = _c.create(lib.wk_caption_create, self._scene)
        with _c.owning(caption, lib.wk_caption_destroy):
            for number, name in enumerate(PASSES):
                image = lib.wk_renderer_image(renderer, number)
                if image.pixels and name == "color":
                    _c.call(lib.wk_caption_add, caption, image)
                if image.pixels:
                    passes[name] = copy_image(image)
        stats = json.loads(_c.fetch_text(lib.wk_stats_json, lib.wk_renderer_stats(renderer), 0.0))
        return Picture(passes, description, stats, lib.wk_renderer_camera(renderer))

    def still(self) -> Picture:
        world, renderer = self.world(), self.renderer()
        _c.call(lib.wk_render, renderer, world)
        return self.picture(renderer)

    def frames(self) -> Generator[Picture, None, None]:
        _c.call(lib.wk_scene_check_film, self._scene)
        self.world()
        film, renderer = lib.wk_scene_film(self._scene), self.renderer()
        sequence = _c.create(lib.wk_sequence_create, self._scene, renderer)
        with _c.owning(sequence, lib.wk_sequence_destroy):
            for frame in range(film.first_frame, film.last_frame + 1):
                _c.call(lib.wk_sequence_draw, sequence, self.seek(frame))
                yield self.picture(renderer, frame)

    @contextmanager
    def shoot(self) -> Iterator[Handle]:
        shoot = _c.create(
            lib.wk_shoot_create, self._scene, self._recipe.scene_path, self.renderer()
        )
        with _c.owning(shoot, lib.wk_shoot_destroy):
            yield shoot

    def write(self) -> None:
        """Draws what the option "output" names."""
        with self.shoot() as shoot:
            warn(warnings_of(self._scene))

            def run(stop: threading.Event) -> None:
                goes_on = wk_shoot_progress(lambda *_: not stop.is_set())
                _c.call(lib.wk_shoot_run, shoot, goes_on, None)

            run_stoppably(run)
            path = self.get("stats")
            if path:
                stats = _c.fetch_text(lib.wk_stats_json, lib.wk_shoot_stats(shoot), 0.0).encode()
                _c.call(
                    lib.wk_file_write, b"/dev/stdout" if path == b"-" else path, stats, len(stats)
                )
