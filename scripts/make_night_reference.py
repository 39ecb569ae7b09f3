"""Write positions of the moon and of a star from an ephemeris that shares no code with ERFA.

apt-get install python3-ephem
python3 scripts/make_night_reference.py > tests/core/night_reference.inc
"""

import math

import ephem  # type: ignore[import]
from make_sun_reference import observer_at, print_rows

ROWS = 100

CREDIT = f"""\
/* Written by scripts/make_night_reference.py with PyEphem {ephem.__version__} (Brandon Rhodes; XEphem's
 * libastro by Elwood Downey), at sea level. Each row is Unix time, latitude and longitude; the
 * moon's azimuth, elevation without refraction, distance in km and lit fraction; and the azimuth
 * and elevation of Vega, with refraction. */"""


def row(time_s: int, lat_deg: float, lon_deg: float) -> str:
    observer = observer_at(time_s, lat_deg, lon_deg)
    moon = ephem.Moon(observer)
    observer.pressure = 1010
    vega = ephem.star("Vega", observer)
    return (
        f"{{{time_s}.0, {lat_deg:.3f}, {lon_deg:.3f}, {math.degrees(moon.az):.4f}, "
        f"{math.degrees(moon.alt):.4f}, {moon.earth_distance * ephem.meters_per_au / 1e3:.0f}, "
        f"{moon.moon_phase:.4f}, {math.degrees(vega.az):.4f}, {math.degrees(vega.alt):.4f}}},"
    )


def main() -> None:
    print(CREDIT)
    print_rows(row, ROWS, seed=2)


if __name__ == "__main__":
    main()
