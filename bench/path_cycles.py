"""Draws the scene with Cycles. path_peers.py runs it inside Blender 3.4:

blender --background --python path_cycles.py -- VOLUME SAMPLES FOLDER
"""

import math
import sys
import time
from pathlib import Path
from typing import Any

import bpy  # type: ignore[import]
import numpy as np
import pyopenvdb  # type: ignore[import]
from mathutils import Vector  # type: ignore[import]

sys.path.append(str(Path(__file__).parent))
import path_scene as scene


def place(data: Any) -> Any:
    placed = bpy.data.objects.new(data.name, data)
    bpy.context.scene.collection.objects.link(placed)
    return placed


def add_volume(path: Path) -> Any:
    material = bpy.data.materials.new("droplets")
    material.use_nodes = True
    material.cycles.volume_sampling = "DISTANCE"
    tree = material.node_tree
    tree.nodes.remove(tree.nodes["Principled BSDF"])
    values = tree.nodes.new("ShaderNodeVolumeInfo")
    droplets = tree.nodes.new("ShaderNodeVolumeScatter")
    droplets.inputs["Color"].default_value = [1.0] * 4
    droplets.inputs["Anisotropy"].default_value = scene.ASYMMETRY
    tree.links.new(values.outputs["Density"], droplets.inputs["Density"])
    tree.links.new(droplets.outputs[0], tree.nodes["Material Output"].inputs["Volume"])

    volume = bpy.data.volumes.new("cloud")
    volume.filepath = str(path)
    volume.render.clipping = 0
    volume.render.space = "WORLD"
    volume.materials.append(material)
    return place(volume)


def add_cloud(raw: str, folder: Path) -> None:
    grid = pyopenvdb.FloatGrid()
    grid.name = "density"
    grid.copyFromArray(np.ascontiguousarray(scene.read_cloud(raw).T))
    pyopenvdb.write(str(folder / "cloud.vdb"), grids=[grid])
    cloud = add_volume(folder / "cloud.vdb")
    cloud.location = scene.FIRST_CENTRE_M
    cloud.scale = [scene.CELL_M] * 3


def add_sun_and_camera() -> None:
    sun = place(bpy.data.lights.new("sun", "SUN"))
    sun.data.energy, sun.data.angle = scene.SUN_IRRADIANCE, 0
    sun.rotation_euler = Vector(scene.TOWARD_SUN).to_track_quat("Z", "Y").to_euler()

    eye = bpy.context.scene.camera = place(bpy.data.cameras.new("eye"))
    eye.data.sensor_fit = "VERTICAL"
    eye.data.angle_y = math.radians(scene.VERTICAL_FOV_DEG)
    eye.data.clip_end = 1e5
    eye.location = scene.EYE
    eye.rotation_euler = Vector(scene.FORWARD).to_track_quat("-Z", "Y").to_euler()


def configure() -> None:
    """Turns off all that is biased."""
    render, cycles = bpy.context.scene.render, bpy.context.scene.cycles
    render.engine = "CYCLES"
    render.resolution_x, render.resolution_y = scene.WIDTH, scene.HEIGHT
    render.image_settings.file_format = "OPEN_EXR"
    render.use_persistent_data = True
    cycles.pixel_filter_type = "BOX"
    for limit in ("max_bounces", "volume_bounces", "transparent_max_bounces"):
        setattr(cycles, limit, scene.BOUNCES)
    cycles.use_denoising = False
    cycles.use_adaptive_sampling = False
    cycles.sample_clamp_indirect = 0
    cycles.light_sampling_threshold = 0


def draw(samples: int, seed: int, folder: Path) -> tuple[scene.Floats, float]:
    bpy.context.scene.cycles.samples, bpy.context.scene.cycles.seed = samples, seed
    bpy.context.scene.update_tag()  # or kept data would keep the old seed too
    start_s = time.process_time()
    bpy.ops.render.render()
    cpu_s = time.process_time() - start_s
    path = str(folder / f"{seed}.exr")
    bpy.data.images["Render Result"].save_render(path)
    return np.array(bpy.data.images.load(path).pixels[:], np.float32)[1::4], cpu_s


def main() -> None:
    raw, samples, folder = sys.argv[-3], int(sys.argv[-2]), Path(sys.argv[-1])
    bpy.ops.wm.read_factory_settings(use_empty=True)
    add_cloud(raw, folder)
    add_sun_and_camera()
    configure()
    draw(1, 0, folder)  # to load the volume
    (first, first_s), (second, second_s) = (draw(samples, n, folder) for n in (1, 2))
    cpu_s = (first_s + second_s) / 2
    np.savez(folder / "cycles.npz", first=first, second=second, cpu_s=cpu_s)


if __name__ == "__main__":
    main()
