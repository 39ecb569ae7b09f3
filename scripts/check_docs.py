"""Runs the shell commands of the manual, at a tiny size.

Usage: scripts/check_docs.py [--build FOLDER] [PAGE.md ...]

Each page's sh blocks run in turn in one empty folder, with the files of WELKIN_TEST_DATA in it.
Programs other than welkin and the plainest tools are passed over. A comment on the line before a
block changes that:

    <!-- not run: network -->    or long, or window: welkin only describes the scene
    <!-- not run: setup -->      only the shell's syntax is checked
    <!-- file: scenes.csv -->    the block, in any language, is saved for later commands
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(
    r"(?ms)^(?:<!-- (not run|file): ([^\n]*?) -->\n+)?```(\w*)\n(.*?)^```"
)
TOOLS = ["cat", "cp", "cut", "grep", "head", "ls", "mkdir", "seq", "tail", "wc"]

# The files that pages call by plainer names.
GFS = "gfs_0p25_poland_20200804_12z"
STAND_INS = {
    **{f"gfs.f{hour:03}": f"{GFS}_f{hour:03}.grib2" for hour in (0, 6, 12)},
    "ascent.html": "oun_uwyo.html",
    "asos.csv": "iem_asos_jfk.csv",
    "berlin.json": "openmeteo_berlin_all_params.json",
    "era5_levels.nc": "era5_calabria_20230516_18z.nc",
    "era5_surface.nc": "era5_calabria_20230516_18z.nc",
    "hrrr.grib2": "mrms_reflectivity_20230406_1200.grib2.gz",
    "les.nc": "i3rc_les_stcu.lwc",
    "metars.cache.xml.gz": "awc_metars.xml.gz",
    "metars.txt": "metar_world_202503.txt",
    "mrms.grib2.gz": "mrms_reflectivity_20230406_1200.grib2.gz",
    "rico.nc": "rico122x106x39.txt",
}
SAMPLES = {
    "cloud.ply": "format-1.ply",
    "houdini.vdb": "y-up.vdb",
    "path.yaml": "manual/path.yaml",
    "tour.gpx": "manual/tour.gpx",
    **dict.fromkeys(
        ["scene.yaml", "welkin-001.yaml", "welkin-002.yaml"], "manual/scene.yaml"
    ),
}

# No check reaches the network: these values are replaced, and no service has an address.
OFFLINE = {
    ("--terrain", "auto"): "flat",
    ("--terrain", "N35W098.hgt"): "flat",
    ("--weather", "live"): "LSZH 211420Z 24012KT 9999 SCT040 21/11 Q1017",
}
SERVICES = ["GLO30", "GLO90", "AVIATION_WEATHER", "OPEN_METEO"]


def shrink(words: list[str], only_describes: bool) -> list[str]:
    """Later flags override earlier ones."""
    words = [
        part for w in words for part in (w.split("=", 1) if w[:2] == "--" else [w])
    ]
    words = [OFFLINE.get(pair, pair[1]) for pair in zip(["", *words], words)]
    command, *rest = words
    if command.startswith("-") or command == "describe":
        return words
    if only_describes or command == "view":
        if command == "simulate":
            return ["describe", "--cloud", *rest]
        return ["describe", *rest[command == "batch" :]]
    if command == "simulate":
        return [*words, "--duration", "20"]
    if command == "export":
        return [*words, "--extent", "12km", "--cell", "200"]
    tiny = ["--size", "16x8", "--device", "cpu"]
    tiny += [] if "live" in rest else ["--quality", "draft"]
    tiny += [] if "--lighting" in rest else ["--lighting", "single"]
    tiny += ["--samples", "2"] if "path" in rest else []
    is_film = any(re.search(r"\.(mp4|webm|gif)$|%\d*d", word) for word in rest)
    return words + tiny + (["--frames", "1:1"] if is_film else [])


def stand_for_welkin(welkin: str, path: str, words: list[str]) -> None:
    only_describes = bool(os.environ["ONLY_DESCRIBES"])
    with open(os.environ["TALLY"], "a") as tally:
        print("described" if only_describes else "run", file=tally)
    os.execve(
        welkin, ["welkin", *shrink(words, only_describes)], os.environ | {"PATH": path}
    )


def write_program(path: Path, command: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{command}\n")
    path.chmod(0o755)


def furnish(folder: Path, build: Path, data: dict[str, Path]) -> None:
    for name, path in data.items():
        (folder / name).symlink_to(path)
    shutil.copytree(ROOT / "examples", folder / "examples")
    for name, sample in SAMPLES.items():
        shutil.copy(ROOT / "tests" / "data" / sample, folder / name)
    for top, name in (
        (build, "build"),
        (ROOT / "scripts", "scripts"),
        (ROOT / "bench", "bench"),
    ):
        for path in [*top.glob("*"), *top.glob("*/*")]:
            if path.is_file() and os.access(path, os.X_OK):
                write_program(folder / name / path.relative_to(top), ":")
    stand_in = [
        sys.executable,
        "-S",
        __file__,
        "--as",
        str(build / "welkin"),
        os.environ["PATH"],
    ]
    for name in ("build/welkin", ".bin/welkin"):
        write_program(folder / name, f'exec {shlex.join(stand_in)} "$@"')
    for tool in TOOLS:
        (folder / ".bin" / tool).symlink_to(shutil.which(tool) or tool)


def check_page(page: Path, build: Path, data: dict[str, Path], tally: Path) -> bool:
    text, is_right = page.read_text(), True
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        furnish(folder, build, data)
        for block in BLOCK.finditer(text):
            mark, value, language, body = block.groups()
            if mark == "file":
                (folder / value).unlink(missing_ok=True)
                (folder / value).write_text(body)
            if mark == "file" or language != "sh":
                continue
            script = f"PATH={shlex.quote(name)}/.bin; command_not_found_handle() {{ :; }}\n{body}"
            result = subprocess.run(
                ["bash", "-n" if value == "setup" else "-e", "-c", script],
                cwd=folder,
                env=os.environ | {"ONLY_DESCRIBES": mark or "", "TALLY": str(tally)},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                check=False,
                text=True,
                errors="replace",
            )
            if result.returncode != 0:
                place = f"{page.name}:{text.count(chr(10), 0, block.start()) + 1}"
                lacks_data = not data and "no such file" in result.stderr.lower()
                verdict = (
                    "skipped, with no WELKIN_TEST_DATA" if lacks_data else "failed"
                )
                print(f"{place}: {verdict}: {result.stderr.strip()}", flush=True)
                is_right &= lacks_data
    return is_right


def find_data() -> dict[str, Path]:
    folder = os.environ.get("WELKIN_TEST_DATA")
    if not folder:
        return {}
    data = {
        path.name: path for path in Path(folder).resolve().glob("*/*") if path.is_file()
    }
    return data | {name: data[real] for name, real in STAND_INS.items()}


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("pages", type=Path, nargs="*")
    given = parser.parse_args()
    pages = given.pages or [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    os.environ |= {f"WELKIN_{name}_URL": "file:///dev/null" for name in SERVICES}
    data = find_data()
    with tempfile.NamedTemporaryFile("r") as tally:
        results = [
            check_page(page, given.build.resolve(), data, Path(tally.name))
            for page in pages
            if "```sh" in page.read_text()
        ]
        kinds = tally.read().split()
    print(
        f"{kinds.count('run')} commands run, and {kinds.count('described')} described"
    )
    sys.exit(not all(results))


if sys.argv[1:2] == ["--as"]:
    stand_for_welkin(sys.argv[2], sys.argv[3], sys.argv[4:])
else:
    main()
