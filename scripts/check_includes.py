"""Checks that includes follow the one-way flow of docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# The folders of src/. Each may include those of its own row, and of the rows above it.
STAGES = [
    ["kernels"],
    ["base"],
    ["device"],
    ["volumes"],
    ["weather", "forecast", "models"],
    ["terrain"],
    ["map"],
    ["sky"],
    ["clouds"],
    ["precipitation"],
    ["light"],
    ["splats"],
    ["impostors"],
    ["particles"],
    ["lightning"],
    ["scene"],
    ["render", "live", "host"],
    ["io"],
]
RANKS = {folder: rank for rank, row in enumerate(STAGES) for folder in row}

# What only libwelkin-io may use: its own public headers, and the format libraries.
IO_HEADERS = re.compile(
    r"welkin/(io|formats|caption|video|simulation|shoot|studio|batch)\.h"
    r"|(gdal|cpl_|ogr_|netcdf|eccodes|proj|udunits|jansson|yaml|curl|png|jpeg|openexr|openvdb"
    r"|zlib|pango|fontconfig).*"
)
INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')


def fault_in_library(folder: str, header: str, is_quoted: bool) -> str | None:
    if folder not in RANKS:
        return f"src/{folder} has no place among the stages"
    if not is_quoted:
        is_stray = folder != "io" and IO_HEADERS.fullmatch(header)
        return "only src/io may use it" if is_stray else None
    other = header.split("/")[0]
    if other not in RANKS or ".." in header:
        return "expected a path from src/"
    return f"{other} comes after {folder}" if RANKS[other] > RANKS[folder] else None


def fault_in_user(path: Path, header: str, is_quoted: bool) -> str | None:
    """The command and the examples have only the public headers, and their own."""
    top = ROOT / path.relative_to(ROOT).parts[0]
    places = [(folder / header).resolve() for folder in (path.parent, top)]
    if is_quoted and not any(p.exists() and p.is_relative_to(top) for p in places):
        return f"{top.name} may use only the public headers"
    return None


def faults(path: Path) -> Iterator[str]:
    name = path.relative_to(ROOT)
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if found := INCLUDE.match(line):
            header, is_quoted = found[2], found[1] == '"'
            if name.parts[0] == "src":
                fault = fault_in_library(name.parts[1], header, is_quoted)
            else:
                fault = fault_in_user(path, header, is_quoted)
            if fault:
                yield f"{name}:{number}: includes {header}, but {fault}"


def main() -> None:
    found = [
        fault
        for top in ("src", "include", "apps", "examples")
        for path in sorted((ROOT / top).rglob("*"))
        if path.suffix in (".c", ".h", ".cpp", ".glsl")
        for fault in faults(path)
    ]
    if found:
        sys.exit("\n".join(found))


main()
