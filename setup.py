"""Builds the C libraries with CMake, and puts them in the Python package.

WELKIN_BUILD names a CMake build to use. WELKIN_BUILD=none leaves the libraries to the system.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent
HEADER = (ROOT / "include/welkin/welkin.h").read_text()
VERSION = re.findall(r'define WK_VERSION "(.*)"', HEADER)[0]
CARRIES_LIBRARIES = os.environ.get("WELKIN_BUILD") != "none"


def is_configured(folder):
    cache = folder / "CMakeCache.txt"
    return (
        cache.exists()
        and f"CMAKE_HOME_DIRECTORY:INTERNAL={ROOT}\n" in cache.read_text()
    )


def build_libraries():
    folder = ROOT / (os.environ.get("WELKIN_BUILD") or "build")
    if not is_configured(folder):
        folder = ROOT / "build-python" / "cmake"
        flags = ["-DWELKIN_TESTS=OFF"]
        if subprocess.run(
            ["cmake", "-S", ROOT, "-B", folder, *flags], check=False
        ).returncode:
            raise SystemExit("CMake failed; scripts/setup installs what welkin needs")
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count())
    subprocess.run(
        ["cmake", "--build", folder, "-j", jobs, "-t", "welkin-product"], check=True
    )
    return folder / "lib"


class BuildWithLibraries(build_py):
    def run(self):
        super().run()
        carried = Path(self.build_lib, "welkin", "lib")
        shutil.rmtree(carried, ignore_errors=True)
        if not CARRIES_LIBRARIES:
            return
        carried.mkdir(parents=True)
        # A wheel holds no links, so each file takes the name by which it is loaded.
        for library in build_libraries().glob(f"libwelkin*.so.{VERSION}"):
            linked = library.with_suffix("")
            shutil.copy(
                library, carried / (linked if linked.exists() else library).name
            )


class Package(Distribution):
    def has_ext_modules(self):
        return CARRIES_LIBRARIES

    def get_command_class(self, command):
        usual = super().get_command_class(command)
        if command != "bdist_wheel":
            return usual

        class bdist_wheel(usual):
            """The libraries suit any Python 3."""

            def get_tag(self):
                return "py3", "none", super().get_tag()[2]

        return bdist_wheel


setup(version=VERSION, distclass=Package, cmdclass={"build_py": BuildWithLibraries})
