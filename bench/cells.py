"""The cover and the water that welkin draws over cells of a model's grid, against the file's own.

    python3 bench/cells.py FILE [--cells N] [--seed N] [--export] [--welkin PROGRAM]

FILE is GRIB on pressure levels, ERA5 or WRF; its first time is used. It is read here, without
welkin. The cells are drawn at random from those with at least 5 g/m2 of cloud water. The file's
cover has the overlap of Geleyn and Hollingsworth (1979), and its optical depth is that of droplets
of 10 um and crystals of 35 um. Cells are measured on a map of cloud-optical-depth, or with --export
as water in an exported volume.
"""

import argparse
import math
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import netCDF4
import numpy as np
from numpy.typing import NDArray
from osgeo import gdal

Floats = NDArray[np.float64]

M_PER_DEG = 111.2e3
GRAVITY_M_S2 = 9.80665
DEPTH_PER_KG_M2 = {"liquid": 1.5 / (1000 * 10e-6), "ice": 1.5 / (917 * 35e-6)}
LEAST_KG_M2 = 0.005
COLUMNS = 128


class Grid(NamedTuple):
    """Fields by level, row and column; levels rise. The fraction is NaN if it is not known."""

    lat_deg: Floats
    lon_deg: Floats
    air_kg_m2: Floats
    liquid: Floats
    ice: Floats
    fraction: Floats


def air_of_levels(levels_pa: Floats, surface_pa: Floats) -> Floats:
    """Each level reaches halfway to the next; those under the ground hold nothing."""
    halves = (levels_pa[:-1] + levels_pa[1:]) / 2
    faces = np.r_[2 * levels_pa[0] - halves[0], halves, 2 * levels_pa[-1] - halves[-1]]
    air_pa = -np.diff(np.minimum(faces[:, None, None], surface_pa), axis=0)
    return np.where(levels_pa[:, None, None] < surface_pa, air_pa / GRAVITY_M_S2, 0)


def read_grib(path: str) -> Grid:
    def field(name: str, kind: str = "isobaricInhPa") -> Floats:
        where = f"shortName={name},typeOfLevel={kind}"
        command = ["grib_get_data", "-F", "%g", "-p", "level", "-w", where, path]
        lines = subprocess.check_output(command, text=True).splitlines()
        rows = np.array(
            [row.split() for row in lines if row[:3] != "Lat"], float
        ).reshape(-1, 4)
        rows = rows[np.lexsort((rows[:, 1], rows[:, 0], -rows[:, 3]))]
        return rows.reshape(*(len(set(rows[:, k])) for k in (3, 0, 1)), 4)

    water, ice, fraction = field("clwmr"), field("icmr"), field("tcc")
    air = air_of_levels(100 * water[:, 0, 0, 3], field("sp", "surface")[0, ..., 2])
    return Grid(
        water[0, ..., 0],
        water[0, ..., 1],
        air,
        water[..., 2],
        ice[..., 2] if ice.size else 0 * air,
        fraction[..., 2] / 100 if fraction.size else math.nan * air,
    )


def read_wrf(file: netCDF4.Dataset) -> Grid:
    def field(name: str) -> Floats:
        return np.array(file[name][0], float)

    pressure_pa = field("P") + field("PB")
    temperature_k = (field("T") + 300) * (pressure_pa / 1e5) ** 0.2857
    depth_m = np.diff(field("PH") + field("PHB"), axis=0) / GRAVITY_M_S2
    air = pressure_pa / (287.05 * temperature_k) * depth_m
    ice = field("QICE") if "QICE" in file.variables else 0 * air
    fraction = field("CLDFRA") if "CLDFRA" in file.variables else math.nan * air
    return Grid(field("XLAT"), field("XLONG"), air, field("QCLOUD"), ice, fraction)


def read_era5(file: netCDF4.Dataset) -> Grid:
    levels_pa = 100 * np.array(file["level"][:], float)
    rising = np.argsort(-levels_pa)
    lon_deg, lat_deg = np.meshgrid(file["longitude"][:], file["latitude"][:])
    air = air_of_levels(levels_pa[rising], np.full(lat_deg.shape, 101325.0))

    def field(names: tuple[str, str], otherwise: float) -> Floats:
        for name in set(names) & set(file.variables):
            axes = file[name].dimensions
            order = [axes.index(a) for a in ("time", "level", "latitude", "longitude")]
            return np.maximum(
                np.array(file[name][:], float).transpose(order)[0, rising], 0
            )
        return np.full(air.shape, otherwise)

    return Grid(
        np.array(lat_deg, float),
        np.array(lon_deg, float),
        air,
        field(("clwc", "specific_cloud_liquid_water_content"), 0),
        field(("ciwc", "specific_cloud_ice_water_content"), 0),
        field(("cc", "fraction_of_cloud_cover"), math.nan),
    )


def read(path: str) -> Grid:
    if not path.endswith(".nc"):
        return read_grib(path)
    with netCDF4.Dataset(path) as file:
        return read_wrf(file) if "XLAT" in file.variables else read_era5(file)


def total_cover(grid: Grid) -> Floats:
    fraction = np.minimum(grid.fraction * (grid.air_kg_m2 > 0), 1 - 1e-9)
    below = np.concatenate([0 * fraction[:1], fraction[:-1]])
    return np.asarray(
        1 - np.prod((1 - np.maximum(fraction, below)) / (1 - below), axis=0)
    )


def run(welkin: str, *arguments: object) -> None:
    subprocess.run([welkin, *map(str, arguments)], check=True, capture_output=True)


def mapped(
    welkin: str, scene: list[str], size_m: Floats, folder: Path
) -> tuple[float, float]:
    """The cover and the mean optical depth."""
    size = f"{COLUMNS}x{round(COLUMNS * size_m[1] / size_m[0])}"
    view = ["--projection", "map", "--extent", round(size_m[0]), "--size", size]
    run(
        welkin,
        "render",
        *scene,
        *view,
        "--pass",
        "cloud-optical-depth",
        "-o",
        folder / "a.tif",
    )
    depths = gdal.Open(str(folder / "a.tif")).ReadAsArray()
    return float(np.mean(depths > 0.1)), float(depths.mean())


def exported(
    welkin: str, scene: list[str], size_m: Floats, folder: Path
) -> tuple[float, float]:
    """The cover and the mean water path in kg/m2."""
    box = ["--extent", round(max(size_m)), "--cell", round(max(size_m) / COLUMNS)]
    run(welkin, "export", *scene, *box, "-o", folder / "a.nc")
    with netCDF4.Dataset(folder / "a.nc") as file:
        depths = np.tensordot(
            np.diff(file["z_bounds"][:])[:, 0], file["extinction"][:], 1
        )
        depths = depths[abs(file["y"][:]) < size_m[1] / 2][
            :, abs(file["x"][:]) < size_m[0] / 2
        ]
        radius_m = (
            1e-6 * float(file["reff"][...]) if "reff" in file.variables else math.nan
        )
    return float(np.mean(depths > 0.1)), float(depths.mean()) * 1000 * radius_m / 1.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--cells", type=int, default=12)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--export", action="store_true")
    parser.add_argument("--welkin", default="build/welkin")
    options = parser.parse_args()

    grid = read(options.file)
    liquid, ice = (np.sum(grid.air_kg_m2 * q, axis=0) for q in (grid.liquid, grid.ice))
    depth = DEPTH_PER_KG_M2["liquid"] * liquid + DEPTH_PER_KG_M2["ice"] * ice
    covers, waters = total_cover(grid), liquid + ice if options.export else depth
    cloudy = np.argwhere((liquid + ice)[1:-1, 1:-1] > LEAST_KG_M2) + 1
    errors = []
    for j, i in np.random.default_rng(options.seed).permutation(cloudy)[
        : options.cells
    ]:
        lat_deg, lon_deg = grid.lat_deg[j, i], math.remainder(grid.lon_deg[j, i], 360)
        east_deg = (grid.lon_deg[j, i + 1] - grid.lon_deg[j, i]) * math.cos(
            math.radians(lat_deg)
        )
        size_m = M_PER_DEG * np.abs([east_deg, grid.lat_deg[j + 1, i] - lat_deg])
        scene = ["--weather", options.file, "--at", f"{lat_deg:.4f},{lon_deg:.4f}"]
        with tempfile.TemporaryDirectory() as folder:
            measure = exported if options.export else mapped
            cover, water = measure(options.welkin, scene, size_m, Path(folder))
        errors.append((cover - covers[j, i], water / waters[j, i] - 1))
        print(
            f"{scene[-1]:>18}  cover {cover:.2f} for {covers[j, i]:.2f}",
            f"{'kg/m2' if options.export else 'optical depth'} {water:.3g} for {waters[j, i]:.3g}",
            f"({errors[-1][1]:+.0%})",
        )
    for name, sizes, limit in zip(
        ("cover", "water"), np.abs(errors).T, (0.1, 0.15), strict=True
    ):
        if np.isnan(sizes).all():
            continue
        print(
            f"{name}: {np.sum(sizes <= limit)} of {len(sizes)} within {limit};",
            f"median error {np.median(sizes):.3f}, largest {sizes.max():.3f}",
        )


if __name__ == "__main__":
    main()
