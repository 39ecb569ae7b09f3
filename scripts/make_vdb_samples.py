"""Writes tests/data/*.vdb with OpenVDB's own Python module (Debian's python3-openvdb).

Usage: python3 scripts/make_vdb_samples.py
"""

import math
from pathlib import Path
from typing import Any

import pyopenvdb as vdb  # type: ignore[import]

FOLDER = Path(__file__).parent.parent / "tests" / "data"


def block(name: str, last: tuple[int, int, int], value: float, voxel: float) -> Any:
    grid = vdb.FloatGrid()
    grid.name = name
    grid.transform = vdb.createLinearTransform(voxelSize=voxel)
    grid.fill((0, 0, 0), last, value)
    return grid


def write(name: str, grids: list[Any], **metadata: str) -> None:
    vdb.write(str(FOLDER / name), grids=grids, metadata=metadata)


def main() -> None:
    # One tile of 128 voxels a side, a row of small ones, and one voxel.
    tiles = block("smoke", (135, 127, 127), 0.01, 4.0)
    tiles.fill((0, 0, 128), (0, 0, 128), 0.5)
    tiles.transform.translate((102.0, -198.0, 1502.0))
    write("tiles.vdb", [block("temperature", (7, 7, 7), 300.0, 4.0), tiles])

    # As a simulation leaves it: small, in half floats, with y up and among other grids.
    model = block("Density", (39, 9, 19), 4.0, 0.05)
    model.fill((0, 9, 19), (0, 9, 19), 8.0)
    model.saveFloatAsHalf = True
    velocity = vdb.Vec3SGrid()
    velocity.name = "vel"
    velocity.fill((0, 0, 0), (3, 3, 3), (1.0, 0.0, 0.0))
    write("y-up.vdb", [velocity, model], creator="Houdini/SOP_OpenVDB_Write")

    askew = block("density", (23, 15, 7), 0.02, 20.0)
    askew.transform.rotate(math.radians(30), vdb.Axis.Z)
    askew.transform.rotate(math.radians(20), vdb.Axis.X)
    askew.transform.translate((0.0, 0.0, 2000.0))
    write("askew.vdb", [askew])

    surface = block("surface", (7, 7, 7), -1.0, 20.0)
    surface.gridClass = vdb.GridClass.LEVEL_SET
    water, ice = (
        block("water", (7, 7, 7), 0.1, 20.0),
        block("ice", (7, 7, 7), -1.0, 20.0),
    )
    write("several.vdb", [surface, water, ice])


main()
