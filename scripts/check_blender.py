"""Checks in Blender's Cycles what welkin gives artists: a cloud in OpenVDB, and an environment map.

apt-get install blender python3-numpy python3-openvdb
blender --background --python-exit-code 1 --python scripts/check_blender.py [-- WELKIN [FOLDER]]

The pictures stay in FOLDER, if one is given.
"""

import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy  # type: ignore[import]
import numpy as np
from mathutils import Vector  # type: ignore[import]

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "bench"))
import path_cycles as cycles  # type: ignore[import]
import path_peers as peers  # type: ignore[import]
import path_scene as scene  # type: ignore[import]

SHRINK = 4
SAMPLES = 64
TOLERANCE = 0.05


def load_green(path: Path) -> Any:
    """Rows run from the bottom up."""
    image = bpy.data.images.load(str(path))
    return np.array(image.pixels[:])[1::4].reshape(image.size[1], image.size[0])


def compare(what: str, blender: float, expected: float) -> bool:
    error = blender / expected - 1
    print(f"{what}: Cycles {blender:.5g}, welkin {expected:.5g}, {error:+.1%}")
    return abs(error) < TOLERANCE


def check_cloud(welkin: str, folder: Path) -> bool:
    """welkin traces the cloud that it made, and Cycles the export of it."""
    made = folder / "made.nc"
    grid = ["--at", "0,0", "--terrain", "flat", "--extent", "12km", "--cell", "60,30"]
    cloud = ["--cloud", "cumulus:cover=0.4,base=900,optical-depth=10"]
    for path in (made, folder / "cloud.vdb"):
        subprocess.check_call([welkin, "export", *grid, *cloud, "-o", path])
    options = [f"--{option}" for option in peers.welkin_options(SAMPLES, 1).split("|")]
    size = f"--size={scene.WIDTH // SHRINK}x{scene.HEIGHT // SHRINK}"
    traced = folder / "welkin.exr"
    subprocess.check_call(
        [welkin, "render", "--cloud", str(made), *options, size, "--lighting=path"]
        + ["--pass=radiance", "-o", str(traced)]
    )

    bpy.ops.wm.read_factory_settings(use_empty=True)
    cycles.add_volume(folder / "cloud.vdb")
    cycles.add_sun_and_camera()
    cycles.configure()
    bpy.context.scene.render.resolution_percentage = 100 // SHRINK
    theirs = cycles.draw(SAMPLES, 1, folder)[0]
    ours = scene.SUN_IRRADIANCE * load_green(traced).ravel()
    likeness = np.corrcoef(theirs, ours)[0, 1]
    print(f"cloud: correlation of pixels {likeness:.2f}")
    return compare("cloud: mean", theirs.mean(), ours.mean()) and likeness > 0.5


def irradiance(radiance: Any, normal: Any) -> float:
    """From a panorama with east in its middle."""
    height, width = radiance.shape
    up = ((np.arange(height) + 0.5) / height - 0.5)[:, None] * math.pi
    bearing = math.pi / 2 + ((np.arange(width) + 0.5) / width - 0.5) * 2 * math.pi
    level = np.sin(bearing) * normal.x + np.cos(bearing) * normal.y
    cosine = np.maximum(np.cos(up) * level + np.sin(up) * normal.z, 0)
    return float(
        (radiance * cosine * np.cos(up)).sum() * 2 * math.pi**2 / radiance.size
    )


def light_card(sky: Path, normal: Any, folder: Path) -> float:
    """The irradiance that a white card shows."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    world = bpy.context.scene.world = bpy.data.worlds.new("sky")
    world.use_nodes = True
    tree = world.node_tree
    texture = tree.nodes.new("ShaderNodeTexEnvironment")
    texture.image = bpy.data.images.load(str(sky))
    tree.links.new(texture.outputs["Color"], tree.nodes["Background"].inputs["Color"])

    facing = normal.to_track_quat("Z", "Y").to_euler()
    bpy.ops.mesh.primitive_plane_add(size=10, rotation=facing)
    white = bpy.data.materials.new("white")
    white.diffuse_color, white.specular_intensity = [1.0] * 4, 0
    bpy.context.object.data.materials.append(white)
    eye = bpy.context.scene.camera = cycles.place(bpy.data.cameras.new("eye"))
    eye.location, eye.rotation_euler = normal, facing
    cycles.configure()
    bpy.context.scene.render.resolution_percentage = 10
    return float(math.pi * cycles.draw(SAMPLES, 2, folder)[0].mean())


def check_environment(welkin: str, folder: Path) -> bool:
    sky = folder / "sky.exr"
    subprocess.check_call(
        [welkin, "render", "--weather=clear", "--terrain=flat", "--sun=130,35"]
        + ["--projection=panorama", "--look=90,0", "--size=512x256", "-o", str(sky)]
    )
    radiance = load_green(sky)
    sides = {
        "up": (0, 0, 1),
        "south": (0, -1, 0),
        "east": (1, 0, 0),
        "north": (0, 1, 0),
    }
    results = []
    for name, side in sides.items():
        shown = light_card(sky, Vector(side), folder)
        results.append(
            compare(f"lux, facing {name}", shown, irradiance(radiance, Vector(side)))
        )
    return all(results)


def main() -> None:
    given = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
    welkin = given[0] if given else str(ROOT / "build" / "welkin")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(given[1] if len(given) > 1 else scratch).resolve()
        if not all([check_cloud(welkin, folder), check_environment(welkin, folder)]):
            raise SystemExit("Blender disagrees with welkin")


main()
