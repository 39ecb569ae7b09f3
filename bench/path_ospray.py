"""Draws the scene with OSPRay 3, through its C API: by tracing paths, or by marching."""

import ctypes
import statistics
import time
from typing import Any

import numpy as np
import path_scene as scene

# From OSPEnums.h.
OBJECT, DATA = 0x8000000, 0x8000000 + 100
INSTANCE, LIGHT, VOLUMETRIC_MODEL = DATA + 8, DATA + 9, DATA + 15
BOOL, INT, UINT, FLOAT, VEC3F, BOX1F = 250, 4000, 4500, 6000, 6002, 10000
RGBA32F, COLOUR_AND_ACCUMULATION, BOX_FILTER = 3, 5, 1

Handle = ctypes.c_void_p
Value = tuple[int, Any]


def whole(value: int, kind: int = INT) -> Value:
    return kind, ctypes.c_int(value)


def reals(kind: int, *values: float) -> Value:
    return kind, (ctypes.c_float * len(values))(*values)


class Ospray:
    def __init__(self, library: str) -> None:
        self.api = ctypes.CDLL(library)
        self.shared: list[Any] = []  # OSPRay keeps pointers into these
        if self.api.ospInit(None, None) != 0:
            raise SystemExit(f"{library} did not start")

    def call(self, name: str, *arguments: Any) -> Handle:
        function = getattr(self.api, "osp" + name)
        function.restype = Handle
        return Handle(function(*arguments))

    def make(self, name: str, argument: Any = None, **values: Value) -> Handle:
        made = self.call("New" + name, argument)
        for key, (kind, value) in values.items():
            self.call("SetParam", made, key.encode(), kind, ctypes.byref(value))
        self.call("Commit", made)
        return made

    def share(self, array: Any, kind: int, *sides: int) -> Value:
        self.shared.append(array)
        counts = [ctypes.c_uint64(n) for side in (*sides, 1, 1)[:3] for n in (side, 0)]
        start = Handle(array.ctypes.data)
        return DATA, self.call("NewSharedData", start, kind, *counts, None, None)

    def only(self, kind: int, member: Handle) -> Value:
        return self.share(np.array([member.value], np.uint64), kind, 1)


def make_world(osp: Ospray, cloud: scene.Floats, shading: float = 0) -> Handle:
    most_per_m = float(cloud.max())
    # Its march lights no gradient under 0.001 a metre, so the values are made large.
    cloud = cloud * np.float32(256 / most_per_m)
    volume = osp.make(
        "Volume",
        b"structuredRegular",
        data=osp.share(cloud, FLOAT, *scene.CELLS),
        gridOrigin=reals(VEC3F, *scene.FIRST_CENTRE_M),
        gridSpacing=reals(VEC3F, *[scene.CELL_M] * 3),
    )
    # Without a second zero OSPRay does not skip empty space.
    opacity = np.linspace(0, 1, 257, dtype=np.float32)
    opacity[1] = 0
    transfer = osp.make(
        "TransferFunction",
        b"piecewiseLinear",
        color=osp.share(np.ones(6, np.float32), VEC3F, 2),
        opacity=osp.share(opacity, FLOAT, len(opacity)),
        value=reals(BOX1F, 0, 256),
    )
    model = osp.make(
        "VolumetricModel",
        volume,
        transferFunction=(OBJECT, transfer),
        densityScale=reals(FLOAT, most_per_m),
        gradientShadingScale=reals(FLOAT, shading),
        anisotropy=reals(FLOAT, scene.ASYMMETRY),
    )
    group = osp.make("Group", volume=osp.only(VOLUMETRIC_MODEL, model))
    sun = osp.make(
        "Light",
        b"distant",
        direction=reals(VEC3F, *(-part for part in scene.TOWARD_SUN)),
        intensity=reals(FLOAT, scene.SUN_IRRADIANCE),
    )
    instance = osp.only(INSTANCE, osp.make("Instance", group))
    return osp.make("World", instance=instance, light=osp.only(LIGHT, sun))


class Film:
    """Accumulates what the scene's camera sees."""

    def __init__(
        self, osp: Ospray, world: Handle, renderer: Handle, width: int, height: int
    ) -> None:
        self.osp, self.pixel_count = osp, width * height
        camera = osp.make(
            "Camera",
            b"perspective",
            position=reals(VEC3F, *scene.EYE),
            direction=reals(VEC3F, *scene.FORWARD),
            up=reals(VEC3F, 0, 0, 1),
            fovy=reals(FLOAT, scene.VERTICAL_FOV_DEG),
            aspect=reals(FLOAT, width / height),
        )
        self.frame = osp.call(
            "NewFrameBuffer", width, height, RGBA32F, COLOUR_AND_ACCUMULATION
        )
        osp.call("Commit", self.frame)
        self.shot = self.frame, renderer, camera, world
        self.add(1)  # to warm up
        osp.call("ResetAccumulation", self.frame)

    def add(self, samples: int) -> float:
        """Gives the CPU seconds that they took."""
        start_s = time.process_time()
        for _ in range(samples):
            self.osp.call("RenderFrameBlocking", *self.shot)
        return time.process_time() - start_s

    def green(self) -> scene.Floats:
        pixels = self.osp.call("MapFrameBuffer", self.frame, 1)
        rgba = ctypes.string_at(pixels, 16 * self.pixel_count)
        self.osp.call("UnmapFrameBuffer", pixels, self.frame)
        return np.frombuffer(rgba, np.float32)[1::4]


def march(
    library: str, cloud: scene.Floats, width: int, height: int, frames: int
) -> tuple[scene.Floats, float]:
    """Its lit and shadowed march: the picture, and the median CPU seconds of a frame."""
    osp = Ospray(library)
    renderer = osp.make(
        "Renderer",
        b"scivis",
        pixelFilter=whole(BOX_FILTER, UINT),
        shadows=whole(1, BOOL),
    )
    film = Film(osp, make_world(osp, cloud, shading=1), renderer, width, height)
    cpu_s = statistics.median(film.add(1) for _ in range(frames))
    picture = film.green()
    osp.call("Shutdown")
    return picture, cpu_s


def draw(library: str, cloud: scene.Floats, samples: int) -> scene.Pair:
    osp = Ospray(library)
    # Its Russian roulette adds more variance than it saves time.
    renderer = osp.make(
        "Renderer",
        b"pathtracer",
        pixelFilter=whole(BOX_FILTER, UINT),
        maxPathLength=whole(scene.BOUNCES),
        maxScatteringEvents=whole(scene.BOUNCES),
        roulettePathLength=whole(scene.BOUNCES),
        minContribution=reals(FLOAT, 0),
    )
    film = Film(osp, make_world(osp, cloud), renderer, scene.WIDTH, scene.HEIGHT)
    first_s, first = film.add(samples), film.green()
    second_s, both = film.add(samples), film.green()
    osp.call("Shutdown")
    return scene.Pair(first, both + both - first, (first_s + second_s) / 2)
