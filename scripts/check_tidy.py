"""Runs clang-tidy on every C file of a build, the slowest first.

Usage: scripts/check_tidy.py BUILD

A file that passed is not analysed again until it, a header, its flags, the checks or clang-tidy
change. That record is in ~/.cache/welkin-tidy, which may be deleted at any time.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = (
    Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "welkin-tidy"
)

Entry = dict[str, str]


def fingerprint(entry: Entry, checks: bytes) -> str:
    """Of the text with its includes written out, and its comments and macros as they are."""
    flags = shlex.split(entry["command"])[1:]
    del flags[flags.index("-o") : flags.index("-o") + 2]
    text = subprocess.run(
        ["clang", *flags, "-E", "-frewrite-includes", "-D__clang_analyzer__", "-w"],
        cwd=entry["directory"],
        capture_output=True,
        check=False,
    ).stdout
    whole = checks + entry["command"].encode() + text
    return hashlib.sha256(whole.replace(bytes(ROOT), b"")).hexdigest() if text else ""


def passes(entry: Entry, checks: bytes) -> bool:
    key = fingerprint(entry, checks)
    if key and (PASSED / key).exists():
        return True
    # A database of its own, as some files are compiled several ways, and those can go side by side.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "compile_commands.json").write_text(json.dumps([entry]))
        result = subprocess.run(
            ["clang-tidy", "-quiet", "-p", folder, entry["file"]],
            capture_output=True,
            check=False,
            text=True,
        )
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    elif key:
        (PASSED / key).touch()
    return result.returncode == 0


def likely_cost(entry: Entry) -> tuple[bool, int]:
    return "/kernel_set.c" in entry["file"], Path(entry["file"]).stat().st_size


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    entries = [
        entry
        for entry in json.loads((build / "compile_commands.json").read_text())
        if entry["file"].endswith(".c")
        and not Path(entry["file"]).is_relative_to(build)
    ]
    checks = subprocess.check_output(["clang-tidy", "--version"])
    checks += (ROOT / ".clang-tidy").read_bytes()
    PASSED.mkdir(parents=True, exist_ok=True)
    entries.sort(key=likely_cost, reverse=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda entry: passes(entry, checks), entries))
    print(f"clang-tidy: {sum(results)} of {len(results)} pass")
    sys.exit(not all(results))


main()
