"""The scene that path_peers.py and live_peers.py give every renderer.

Metres, with x east, y north and z up, from the ground beneath the camera. There is no air and no
ground, the cloud absorbs nothing, and the sun is a point of irradiance pi.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

WIDTH, HEIGHT = 320, 180
EYE = (0.0, 0.0, 200.0)
FORWARD = (0.0, 7000.0, 1650.0)
VERTICAL_FOV_DEG = 28.0
TOWARD_SUN = (2 / 3, -1 / 3, 2 / 3)
SUN_IRRADIANCE = math.pi
ASYMMETRY = 0.85

CELLS = (256, 256, 96)
CELL_M = 25.0
CORNER_M = (-3200.0, 3800.0, 1000.0)
FIRST_CENTRE_M = [face + CELL_M / 2 for face in CORNER_M]
MOST_PER_M = 0.05
GRID_ARGUMENTS = [
    str(n) for n in (*CELLS, *CORNER_M, CELL_M)
]  # as raw_volume.h takes them

# The peers need a limit. At 128 they lose several percent of the light.
BOUNCES = 1024


class Pair(NamedTuple):
    """Two independent pictures of one channel, and the CPU time of each."""

    first: Floats
    second: Floats
    cpu_s: float


def welkin_options(width: int, height: int) -> str:
    east, north, up = TOWARD_SUN
    sun = f"{math.degrees(math.atan2(east, north))},{math.degrees(math.asin(up))}"
    pitch_deg = math.degrees(math.atan2(FORWARD[2], FORWARD[1]))
    half_height = math.tan(math.radians(VERTICAL_FOV_DEG / 2))
    fov_deg = 2 * math.degrees(math.atan(half_height * width / height))
    return (
        f"terrain=flat|ground-albedo=0|sky=none|phase=hg:{ASYMMETRY}|sun={sun}"
        f"|at=0,0,{EYE[2]}|look=0,{pitch_deg}|fov={fov_deg}"
        f"|size={width}x{height}"
    )


def smooth_noise(random: np.random.RandomState, size_m: float) -> Floats:
    """White noise, blurred over a size, with a standard deviation of 1."""
    spectrum = np.fft.fftn(random.standard_normal(CELLS[::-1]))
    for waves_per_m in np.ix_(*(np.fft.fftfreq(n, CELL_M) for n in CELLS[::-1])):
        spectrum *= np.exp(-((waves_per_m * size_m) ** 2))
    field = np.fft.ifftn(spectrum).real
    return np.asarray(field / field.std(), np.float32)


def make_cloud() -> Floats:
    """A tower among smaller heaps on one flat base, as extinction per metre by z, y and x."""
    random = np.random.RandomState(1)
    z, y, x = np.ix_(*((np.arange(n) + 0.5) * CELL_M for n in CELLS[::-1]))
    middle_m = CELLS[0] * CELL_M / 2
    inside_m = np.full(CELLS[::-1], -np.inf)
    for k in range(9):
        # Domes on a sunflower's spiral, smaller toward the outside.
        distance_m, bearing = 820 * math.sqrt(k), 2.39996 * k
        radius_m, height_m = 1300 / (1 + 0.2 * k), 2050 / (1 + 0.35 * k)
        east_m = x - middle_m - distance_m * math.sin(bearing)
        north_m = y - middle_m - distance_m * math.cos(bearing)
        up_m = z * radius_m / height_m
        inside_m = np.maximum(
            inside_m, radius_m - np.sqrt(east_m**2 + north_m**2 + up_m**2)
        )
    for size_m in (900, 350, 130):
        inside_m += 0.16 * size_m * (np.abs(smooth_noise(random, size_m)) - 0.7)
    density = np.clip(inside_m / 70, 0, 1) * np.clip((z - 30) / 90, 0, 1)
    return np.asarray(MOST_PER_M * density * np.clip(0.5 + z / 2500, 0, 1), np.float32)


def read_cloud(path: str) -> Floats:
    return np.fromfile(path, np.float32).reshape(CELLS[::-1])
