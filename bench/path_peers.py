"""Variance times CPU time of the path tracer, beside OSPRay's and Cycles', on one cloud.

apt-get install blender python3-numpy python3-openvdb
micromamba create -p build-ospray -c conda-forge ospray=3.2.0
cmake --build build --target bench_path
/usr/bin/python3 bench/path_peers.py

Fails unless welkin's cost is at most a fifth of the better peer's, and its mean is within 3% of theirs.
"""

import argparse
import math
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import path_ospray
import path_scene as scene


def draw_welkin(tool: str, raw: str, samples: int, folder: Path) -> scene.Pair:
    view = scene.welkin_options(scene.WIDTH, scene.HEIGHT)
    pictures, cpu_s = [], 0.0
    for seed in (1, 2):
        picture = str(folder / "welkin.f32")
        options = f"{view}|samples={samples}|seed={seed}"
        command = [tool, raw, *scene.GRID_ARGUMENTS, options, picture]
        cpu_s += float(subprocess.check_output(command)) / 2
        pictures.append(scene.SUN_IRRADIANCE * np.fromfile(picture, np.float32)[1::3])
    return scene.Pair(pictures[0], pictures[1], cpu_s)


def draw_cycles(raw: str, samples: int, folder: Path) -> scene.Pair:
    script = str(Path(__file__).with_name("path_cycles.py"))
    blender = ["blender", "--background", "--python-exit-code", "1", "--python", script]
    subprocess.check_output([*blender, "--", raw, str(samples), str(folder)])
    saved = np.load(folder / "cycles.npz")
    return scene.Pair(saved["first"], saved["second"], float(saved["cpu_s"]))


def report(name: str, samples: int, pair: scene.Pair) -> tuple[float, float]:
    """Prints a row, and gives the mean and the cost."""
    mean = float(np.mean(pair.first + pair.second)) / 2
    variance = float(np.var(pair.first - pair.second)) / 2
    mean_error = math.sqrt(variance / (2 * pair.first.size))
    cost = variance * pair.cpu_s
    print(
        f"| {name} | {samples} | {pair.cpu_s:.1f} | {mean:.4f} ± {mean_error:.4f} "
        f"| {math.sqrt(variance):.3f} | {cost:.3g} |",
        flush=True,
    )
    return mean, cost


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--volume", help="another cloud, as 256x256x96 raw floats")
    parser.add_argument("--samples", type=int, default=6, help="of each peer's picture")
    parser.add_argument("--welkin", default="build/bench/bench_path")
    parser.add_argument("--ospray", default="build-ospray/lib/libospray.so")
    return parser.parse_args()


def main() -> None:
    given = parse_arguments()
    for path in (given.volume, given.welkin, given.ospray):
        if path and not Path(path).is_file():
            raise SystemExit(f"{path} is missing; see --help")
    cloud = scene.read_cloud(given.volume) if given.volume else scene.make_cloud()
    few, many = given.samples, 8 * given.samples
    print("| Renderer | Samples | CPU s | Mean | RMS error | Variance × CPU s |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        raw = str(folder / "cloud.f32")
        cloud.tofile(raw)
        mean, cost = report(
            "welkin", many, draw_welkin(given.welkin, raw, many, folder)
        )
        means, costs = zip(
            report("OSPRay", few, path_ospray.draw(given.ospray, cloud, few)),
            report("Cycles", few, draw_cycles(raw, few, folder)),
        )
    gap, lead = mean / statistics.mean(means) - 1, min(costs) / cost
    print(
        f"\nMean: {gap:+.1%} from the peers'. Cost: 1/{lead:.0f} of the better one's."
    )
    if abs(gap) > 0.03 or lead < 5:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
