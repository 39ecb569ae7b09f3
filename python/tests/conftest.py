import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("WELKIN_BUILD", "build")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def quick():
    """Options that cost next to nothing."""
    return {"size": (16, 9), "quality": "draft", "device": "cpu", "threads": 1, "terrain": "flat"}


@pytest.fixture
def command():
    """Runs the real command, as the reference for the package."""

    def run(line):
        flags = "--size 16x9 --quality draft --device cpu --threads 1 --terrain flat"
        words = [BUILD / "welkin", *line.split(), *flags.split()]
        return subprocess.run(words, check=True, capture_output=True, text=True).stdout

    return run


@pytest.fixture
def data():
    if not os.environ.get("WELKIN_TEST_DATA"):
        pytest.skip("WELKIN_TEST_DATA is not set")
    return Path(os.environ["WELKIN_TEST_DATA"])
