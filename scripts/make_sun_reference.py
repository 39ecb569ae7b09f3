"""Write positions of the sun from an ephemeris that shares no code with ERFA.

apt-get install python3-ephem
python3 scripts/make_sun_reference.py > tests/core/sun_reference.inc
"""

import math
import random
from collections.abc import Callable
from datetime import datetime, timedelta

import ephem  # type: ignore[import]

ROWS = 150
FIRST_S = -631152000  # 1950
LAST_S = 4133980800  # the end of 2100

CREDIT = f"""\
/* Written by scripts/make_sun_reference.py with PyEphem {ephem.__version__} (Brandon Rhodes; XEphem's
 * libastro by Elwood Downey; VSOP87), at sea level and without refraction. Each row is Unix time,
 * latitude, longitude, azimuth and elevation in degrees, and distance in astronomical units. */"""


def observer_at(time_s: int, lat_deg: float, lon_deg: float) -> ephem.Observer:
    observer = ephem.Observer()
    observer.date = datetime.fromisoformat("1970-01-01") + timedelta(seconds=time_s)
    observer.lat = math.radians(lat_deg)
    observer.lon = math.radians(lon_deg)
    observer.pressure = 0
    return observer


def row(time_s: int, lat_deg: float, lon_deg: float) -> str:
    sun = ephem.Sun(observer_at(time_s, lat_deg, lon_deg))
    return (
        f"{{{time_s}.0, {lat_deg:.3f}, {lon_deg:.3f}, {math.degrees(sun.az):.5f}, "
        f"{math.degrees(sun.alt):.5f}, {sun.earth_distance:.6f}}},"
    )


def print_rows(
    row_at: Callable[[int, float, float], str], count: int, seed: int
) -> None:
    """One row for each of some random times and places."""
    rng = random.Random(seed)
    for _ in range(count):
        time_s = rng.randrange(FIRST_S, LAST_S)
        lat_deg, lon_deg = rng.uniform(-90, 90), rng.uniform(-180, 180)
        print(row_at(time_s, round(lat_deg, 3), round(lon_deg, 3)))


def main() -> None:
    print(CREDIT)
    print_rows(row, ROWS, seed=1)


if __name__ == "__main__":
    main()
