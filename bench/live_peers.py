"""CPU time of a frame at 1280x720, beside OSPRay's march and three-clouds on llvmpipe.

apt-get install chromium libgl1-mesa-dri nodejs npm python3-numpy xauth xvfb
micromamba create -p build-ospray -c conda-forge ospray=3.2.0
npm install --prefix build-three @takram/three-clouds@0.7.6 \\
    @takram/three-atmosphere@0.19.1 three@0.187 postprocessing@6.39 esbuild playwright-core
cmake --build build --target bench_march bench_live
/usr/bin/python3 bench/live_peers.py

Fails unless welkin marches the cloud 8 times as fast as OSPRay, and draws its live scene 14 times
as fast as three-clouds draws its own.
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import path_ospray
import path_scene as scene

WIDTH, HEIGHT = 1280, 720
OSPRAY_FRAMES = 3
THREE_FRAMES = 16  # in which it marches each pixel once


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    try:
        return subprocess.check_output(words, text=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"{words[0]} failed: {error}; see --help") from error


def save_picture(path: Path, rgb: bytes) -> None:
    path.write_bytes(f"P6 {WIDTH} {HEIGHT} 255\n".encode() + rgb)


def march_welkin(tool: Path, cloud: scene.Floats, folder: Path) -> float:
    raw, picture = folder / "cloud.f32", folder / "welkin.ppm"
    cloud.tofile(raw)
    options = scene.welkin_options(WIDTH, HEIGHT)
    cpu_s = float(output_of(tool, raw, *scene.GRID_ARGUMENTS, options, picture))
    raw.unlink()
    save_picture(picture, picture.read_bytes())
    return cpu_s


def march_ospray(library: Path, cloud: scene.Floats, folder: Path) -> float:
    green, cpu_s = path_ospray.march(str(library), cloud, WIDTH, HEIGHT, OSPRAY_FRAMES)
    grey = 255 * np.clip(green.reshape(HEIGHT, WIDTH)[::-1], 0, 1) ** (1 / 2.2)
    save_picture(folder / "ospray.ppm", np.repeat(grey.astype(np.uint8), 3).tobytes())
    return cpu_s


def fly_welkin(tool: Path) -> float:
    printed = output_of(tool, "scene", f"size={WIDTH}x{HEIGHT}", "device=cpu")
    found = re.search(r"^cpu_ms_per_frame (\S+)", printed, re.MULTILINE)
    if not found:
        raise SystemExit(f"{tool} printed no cpu_ms_per_frame")
    return float(found[1]) / 1000


def draw_three(packages: Path, folder: Path) -> float:
    script, picture = Path(__file__).with_name("live_three.mjs"), folder / "three.png"
    arguments = packages, WIDTH, HEIGHT, THREE_FRAMES, picture
    return float(output_of("xvfb-run", "-a", "node", script, *arguments))


def report(name: str, own_s: float, peer: str, peer_s: float, target: int) -> bool:
    print(
        f"| {name} | {1000 * own_s:.1f} | {peer} | {1000 * peer_s:.0f} "
        f"| {peer_s / own_s:.1f} | {target} |",
        flush=True,
    )
    return peer_s >= target * own_s


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--only", choices=["march", "live"], help="one of the two ratios")
    add("--volume", type=Path, help="another cloud, as 256x256x96 raw floats")
    add("--pictures", type=Path, help="a folder in which to leave what was drawn")
    add("--build", type=Path, default="build")
    add("--ospray", type=Path, default="build-ospray/lib/libospray.so")
    add("--three", type=Path, default="build-three", help="holds node_modules")
    return parser.parse_args()


def main() -> None:
    given = parse_arguments()
    march, live = (given.build / "bench" / f"bench_{n}" for n in ("march", "live"))
    needed = [given.pictures]
    if given.only != "live":
        needed += [given.volume, march, given.ospray]
    if given.only != "march":
        needed += [live, given.three / "node_modules"]
    for path in needed:
        if path and not path.exists():
            raise SystemExit(f"{path} is missing; see --help")

    print("| Scene | welkin, CPU ms | Peer | CPU ms | Ratio | Target |")
    print("|---|---|---|---|---|---|")
    met = []
    with tempfile.TemporaryDirectory() as name:
        folder = given.pictures or Path(name)
        if given.only != "live":
            cloud = (
                scene.read_cloud(given.volume) if given.volume else scene.make_cloud()
            )
            own_s = march_welkin(march, cloud, folder)
            peer_s = march_ospray(given.ospray, cloud, folder)
            met.append(report("One cloud", own_s, "OSPRay, with shadows", peer_s, 8))
        if given.only != "march":
            own_s, peer_s = fly_welkin(live), draw_three(given.three, folder)
            met.append(report("Live", own_s, "three-clouds, low", peer_s, 14))
    if not all(met):
        raise SystemExit(1)


if __name__ == "__main__":
    main()
