"""Draws the scene with the path tracer of OSPRay 3, through its C API."""

import ctypes
import time
from typing import Any

import numpy as np
import path_scene as scene

# From OSPEnums.h.
OBJECT, DATA = 0x8000000, 0x8000000 + 100
INSTANCE, LIGHT, VOLUMETRIC_MODEL = DATA + 8, DATA + 9, DATA + 15
INT, UINT, FLOAT, VEC3F, BOX1F = 4000, 4500, 6000, 6002, 10000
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


def make_world(osp: Ospray, cloud: scene.Floats) -> Handle:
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
        value=reals(BOX1F, 0, float(cloud.max())),
    )
    model = osp.make(
        "VolumetricModel",
        volume,
        transferFunction=(OBJECT, transfer),
        densityScale=reals(FLOAT, float(cloud.max())),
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


def draw(library: str, cloud: scene.Floats, samples: int) -> scene.Pair:
    osp = Ospray(library)
    world = make_world(osp, cloud)
    camera = osp.make(
        "Camera",
        b"perspective",
        position=reals(VEC3F, *scene.EYE),
        direction=reals(VEC3F, *scene.FORWARD),
        up=reals(VEC3F, 0, 0, 1),
        fovy=reals(FLOAT, scene.VERTICAL_FOV_DEG),
        aspect=reals(FLOAT, scene.WIDTH / scene.HEIGHT),
    )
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
    frame = osp.call(
        "NewFrameBuffer", scene.WIDTH, scene.HEIGHT, RGBA32F, COLOUR_AND_ACCUMULATION
    )
    osp.call("Commit", frame)

    def accumulate(count: int) -> scene.Floats:
        for _ in range(count):
            osp.call("RenderFrameBlocking", frame, renderer, camera, world)
        pixels = osp.call("MapFrameBuffer", frame, 1)
        rgba = ctypes.string_at(pixels, 16 * scene.WIDTH * scene.HEIGHT)
        osp.call("UnmapFrameBuffer", pixels, frame)
        return np.frombuffer(rgba, np.float32)[1::4]

    accumulate(1)  # to warm up
    osp.call("ResetAccumulation", frame)
    start_s = time.process_time()
    first, both = accumulate(samples), accumulate(samples)
    cpu_s = (time.process_time() - start_s) / 2
    osp.call("Shutdown")
    return scene.Pair(first, both + both - first, cpu_s)
