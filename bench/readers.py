"""CPU time and peak memory of start-up, each reader and each job: as usual, and on ten times as much.

    python3 bench/readers.py DATA [NAME ...] [--welkin PROGRAM] [--keep FOLDER]

DATA is the folder of real data that the tests take from WELKIN_TEST_DATA. NAME picks the rows that
have it in theirs. Weather and volumes are read by `describe`; terrain, imagery and features by a
clear picture of 160x90, whose own cost is in the row "picture". bench_writers has the writers.
Jobs draw at 320x180, and with ten times the pixels; or export or simulate ten times as much.
"""

import argparse
import gzip
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import netCDF4
import numpy as np
from osgeo import gdal

PICTURE = "render --weather clear --size 160x90 --quality draft -o picture.png"
SIDE_PERCENT = 316  # ten times the cells

# Writes the last path from the first, with so many times as much in it.
Maker = Callable[[Path, int, Path], object]


class Row(NamedTuple):
    name: str
    command: str  # the input goes at its end
    source: str = ""
    make: Maker | None = None
    suffix: str = ""  # of what is made; if there is one, the usual input is made too
    tenfold: str = ""  # for a job: the options that make it ten times as large


def more_lines(head: int) -> Maker:
    """Each copy of what follows the head is for a later year, if it has any."""

    def make(source: Path, times: int, path: Path) -> None:
        lines = source.read_bytes().splitlines(keepends=True)
        body = b"".join(lines[head:])
        copies = (
            re.sub(
                rb"\b20(19|20)-",
                lambda m, k=k: b"%d-" % (2000 + int(m[1]) + 4 * k),
                body,
            )
            for k in range(times)
        )
        path.write_bytes(b"".join(lines[:head]) + b"".join(copies))

    return make


def more_items(source: Path, times: int, path: Path) -> None:
    path.write_text(json.dumps(json.loads(source.read_text()) * times))


def more_elements(source: Path, times: int, path: Path) -> None:
    text = gzip.decompress(source.read_bytes())
    first, end = text.index(b"<METAR>"), text.rindex(b"</METAR>") + len(b"</METAR>")
    path.write_bytes(
        gzip.compress(text[:first] + text[first:end] * times + text[end:], 1)
    )


def more_places(source: Path, times: int, path: Path) -> None:
    reply = json.loads(source.read_text())
    places = [reply | {"latitude": reply["latitude"] + 0.2 * k} for k in range(times)]
    path.write_text(json.dumps(places))


def more_runs(source: Path, times: int, path: Path) -> None:
    rules = "".join(f"set day = {k + 1}; write;" for k in range(times))
    subprocess.run(
        ["grib_filter", "-o", path, "-", source], input=rules, text=True, check=True
    )


def finer_netcdf(source: Path, times: int, path: Path) -> None:
    """With more points along its first two axes."""
    with netCDF4.Dataset(source) as old, netCDF4.Dataset(path, "w") as new:
        new.setncatts(old.__dict__)
        picks = {}
        for name, axis in old.dimensions.items():
            count, extra = len(axis), name.endswith("_stag")
            if re.match("lat|lon|south_north|west_east", name):
                count = round((count - extra) * times**0.5) + extra
                picks[name] = np.linspace(0, len(axis) - 1, count)
            new.createDimension(name, count)
        for name, variable in old.variables.items():
            values = variable[...]
            for k, axis in enumerate(variable.dimensions):
                if axis in picks:
                    low = np.minimum(picks[axis].astype(int), values.shape[k] - 2)
                    share = (picks[axis] - low).reshape(
                        [-1] + [1] * (values.ndim - k - 1)
                    )
                    values = (
                        values.take(low, k) * (1 - share)
                        + values.take(low + 1, k) * share
                    )
            copy = new.createVariable(
                name, variable.dtype, variable.dimensions, zlib=True
            )
            copy.setncatts(
                {k: v for k, v in variable.__dict__.items() if k != "_FillValue"}
            )
            copy[...] = values


def raster(*options: str) -> Maker:
    def make(source: Path, times: int, path: Path) -> None:
        side = SIDE_PERCENT if times > 1 else 100
        size = ["-outsize", f"{side}%", f"{side}%", "-r", "bilinear"]
        gdal.Translate(str(path), str(source), options=[*size, *options])

    return make


def finer_tile(source: Path, _: int, path: Path) -> None:
    heights = gdal.Translate("", str(source), format="MEM", width=3601, height=3601)
    heights.ReadAsArray().astype(">i2").tofile(path)


def more_features(source: Path, times: int, path: Path) -> None:
    def moved(value: list, east_deg: float) -> list:
        if isinstance(value[0], list):
            return [moved(part, east_deg) for part in value]
        return [value[0] + east_deg, *value[1:]]

    features = [
        f
        | {
            "geometry": (g := f["geometry"])
            | {"coordinates": moved(g["coordinates"], -0.01 * k)}
        }
        for k in range(times)
        for f in json.loads(source.read_text())["features"]
    ]
    for feature in features:
        feature.pop("id", None)
    gdal.VectorTranslate(
        str(path), json.dumps({"type": "FeatureCollection", "features": features})
    )


def wider_table(source: Path, times: int, path: Path) -> None:
    lines = source.read_text().splitlines()
    columns, rest = lines[1].split(",", 1)
    cells = [line.split(",", 1) for line in lines[5:] if line]
    rows = (
        f"{int(i) + k * int(columns)},{more}" for k in range(times) for i, more in cells
    )
    path.write_text(
        "\n".join([lines[0], f"{times * int(columns)},{rest}", *lines[2:5], *rows])
    )


def rows(welkin: str) -> Iterator[Row]:
    def exported(_: Path, times: int, path: Path) -> None:
        extent = f"--extent={20 * times**0.5:.0f}km"
        command = [
            welkin,
            "export",
            "--cloud=cumulus",
            "--at=47,8",
            extent,
            "--cell=60,40",
        ]
        subprocess.run([*command, "-o", path], check=True)

    yield Row("start-up", "--version")
    yield Row(
        "a METAR", "describe --weather", "=LSZH 211420Z 24012KT 9999 SCT040 21/11 Q1017"
    )
    for name, options, source, make in (
        ("METARs", "--station=LSZH", "reports/metar_world_202503.txt", more_lines(0)),
        (
            "METARs, blended",
            "--at=47,8",
            "reports/metar_world_202503.txt",
            more_lines(0),
        ),
        (
            "bulletins",
            "--at=41,-74",
            "reports/metar_bulletins_20190701_1200.txt",
            more_lines(0),
        ),
        ("TAFs", "--station=LSZH", "reports/taf_world_202503.txt", more_lines(0)),
        ("Iowa CSV", "", "reports/iem_asos_jfk.csv", more_lines(1)),
        (
            "AWC CSV",
            "--at=41,-74",
            "reports/awc_metars_cache_20200502.csv",
            more_lines(6),
        ),
        ("AWC JSON", "--at=41,-74", "reports/awc_metars.json", more_items),
        ("AWC XML", "--at=41,-74", "reports/awc_metars.xml.gz", more_elements),
        ("Open-Meteo", "", "reports/openmeteo_berlin_all_params.json", more_places),
        ("Wyoming", "", "soundings/oun_uwyo.html", None),
        ("SPC", "", "soundings/14061619.OAX", None),
        ("GRIB", "", "models/gfs_0p25_poland_20200804_12z_f006.grib2", more_runs),
        (
            "GRIB, global",
            "--at=47,8",
            "models/ifs_open_20260310_00z_surface.grib2",
            more_runs,
        ),
        ("GRIB, 3 km", "", "models/hrrr_20201214_00z_f012_apcp.grib2", more_runs),
        ("CF NetCDF", "", "models/gfs_thredds_20101026_12z.nc", finer_netcdf),
        ("WRF", "", "models/wrfout_katrina_20050828.nc", finer_netcdf),
        (
            "Meteosat",
            "--at=47,8",
            "satellite/meteosat9_ir108_20090921_00z.grib2",
            more_runs,
        ),
        ("GINI", "--at=41,-74", "satellite/nhem_ir_composite_20151208_2100.gini", None),
        (
            "MRMS",
            "--at=34,-90",
            "satellite/mrms_reflectivity_20230406_1200.grib2.gz",
            None,
        ),
    ):
        yield Row(f"weather: {name}", f"describe {options} --weather", source, make)

    yield Row("picture", f"{PICTURE} --at=47,8,1000 --terrain=flat")
    tile, terrain = (
        "terrain/N46W122.hgt",
        f"{PICTURE} --at=46.9,-121.5,300 --look=245,0 --terrain",
    )
    yield Row("terrain: HGT", terrain, tile, finer_tile)
    yield Row(
        "terrain: GeoTIFF", terrain, tile, raster("-co", "COMPRESS=DEFLATE"), ".tif"
    )
    yield Row("terrain: COG", terrain, tile, raster("-of", "COG"), ".tif")
    yield Row("terrain: NetCDF", terrain, tile, raster(), ".nc")
    yield Row("terrain: ASCII grid", terrain, tile, raster(), ".asc")
    yield Row("terrain: USGS DEM", f"{PICTURE} --terrain", "terrain/st_helens_usgs.dem")
    yield Row(
        "terrain: Terrarium",
        f"{PICTURE} --terrain",
        "terrain/terrarium_z11_x385_y803.png",
    )
    heights = f"{PICTURE} --terrain-size=60km --terrain-range=454,4810 --terrain"
    yield Row("terrain: height map", heights, "terrain/mont_blanc_16bit.png", raster())

    for name, suffix, make in (
        ("GeoTIFF", ".tif", raster("-co", "COMPRESS=DEFLATE")),
        ("JPEG", ".jpg", raster()),
        ("PNG", ".png", raster()),
        ("JPEG 2000", ".jp2", raster()),
    ):
        command = f"{PICTURE} --at=27.95,86.9,3000 --look=0,-25 --imagery"
        source = "terrain/everest_landsat7_rgb_utm45n.tif"
        yield Row(f"imagery: {name}", command, source, make, suffix)
    for suffix in (".geojson", ".gpkg", ".fgb", ".shp", ".kml"):
        command = f"{PICTURE} --at=43.735,7.45,400 --look=270,-10 --features"
        source = "terrain/monaco_buildings.geojson"
        yield Row(f"features: {suffix}", command, source, more_features, suffix)

    yield Row("volume: AT3D", "describe --cloud", "les/rico122x106x39.txt", wider_table)
    yield Row("volume: I3RC", "describe --cloud", "les/i3rc_les_stcu.lwc")
    for suffix in (".nc", ".vdb", ".ply"):
        yield Row(f"volume: {suffix}", "describe --cloud", "cumulus", exported, suffix)


def jobs() -> Iterator[Row]:
    def picture(name: str, options: str, suffix: str = ".png") -> Row:
        command = f"render {options} -o picture{suffix} --size=320x180"
        return Row(f"job: {name}", command, tenfold="--size=1012x569")

    sky = "--weather=fair --at=61.6,8.3 --seed=5"
    for model in ("ellipsoids", "sheet", "boxes", "automaton", "lattice"):
        yield picture(f"model {model}", f"--cloud={model} --at=61.6,8.3 --seed=5")
    yield picture("model as splats", "--cloud=boxes:draw=particles --at=61.6,8.3")
    for lighting in ("single", "forward", "multiple"):
        yield picture(f"lighting {lighting}", f"{sky} --lighting={lighting}")
    yield picture("lighting path", f"{sky} --lighting=path --samples=1")
    for projection in ("panorama", "fisheye", "map"):
        yield picture(f"projection {projection}", f"{sky} --projection={projection}")
    for name in [
        "depth",
        "class",
        "cloud-depth",
        "cloud-optical-depth",
        "transmittance",
        "sun-visibility",
    ]:
        yield picture(f"pass {name}", f"{sky} --pass={name}", ".tif")
    for suffix in (".nc", ".ply"):
        command = f"export {sky} -o clouds{suffix} --cell=80,25 --extent=20km"
        yield Row(f"job: export {suffix}", command, tenfold="--extent=63km")
    for model in ("automaton", "lattice"):
        command = f"simulate {model} -o run.nc --duration=30"
        yield Row(f"job: simulate {model}", command, tenfold="--duration=300")


def measure(welkin: str, row: Row, argument: Path | str, folder: Path) -> str:
    # Through time(1), or the peak would be that of this script.
    command = [
        "time",
        "-f",
        "%U %S %M",
        welkin,
        *row.command.split(),
        *filter(None, [argument]),
    ]
    result = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, check=False
    )
    *messages, figures = result.stderr.splitlines()
    if result.returncode != 0:
        return f"failed: {messages[0]} | |"
    user_s, system_s, peak_kb = map(float, figures.split())
    size = f"{argument.stat().st_size / 1e6:.2f}" if isinstance(argument, Path) else ""
    return f"{size} | {user_s + system_s:.2f} | {peak_kb / 1e3:.0f} |"


def measure_row(welkin: str, row: Row, data: Path, folder: Path) -> list[str]:
    if row.tenfold:
        return [measure(welkin, row, more, folder) for more in ("", row.tenfold)]
    if not row.source or row.source[0] == "=":
        return [measure(welkin, row, row.source[1:], folder), "| | |"]
    cells = []
    for times in (1, 10):
        path = source = data / row.source
        if row.make and (times > 1 or row.suffix):
            name = source.with_suffix(row.suffix).name if row.suffix else source.name
            path = folder / f"{re.sub('[^A-Za-z0-9]+', '-', row.name)}-{times}" / name
            if not path.exists():
                path.parent.mkdir(exist_ok=True)
                row.make(source, times, path)
        cells.append(
            measure(welkin, row, path, folder) if row.make or times == 1 else "| | |"
        )
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", default=[""])
    parser.add_argument("--welkin", default="build/welkin")
    parser.add_argument(
        "--keep", type=Path, help="a folder for the inputs, to use them again"
    )
    options = parser.parse_args()
    welkin = os.path.abspath(options.welkin)
    gdal.UseExceptions()
    gdal.PushErrorHandler("CPLQuietErrorHandler")
    print(
        "| Input | MB | CPU s | Peak MB | Tenfold: MB | CPU s | Peak MB |\n"
        + "|---" * 7
        + "|"
    )
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        for row in [*rows(welkin), *jobs()]:
            if any(name in row.name for name in options.names):
                cells = measure_row(welkin, row, options.data.resolve(), folder)
                print(f"| {row.name} |", *cells, flush=True)


if __name__ == "__main__":
    main()
