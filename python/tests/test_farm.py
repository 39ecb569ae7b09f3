"""On a real cluster of three processes."""

import os
import signal
import sys
from pathlib import Path

import numpy as np
import pytest
from distributed import Client, LocalCluster

import welkin
from welkin import _farm_command, _worker, farm

FILM = {"weather": "clear", "duration": 1, "fps": 24, "speed": 600, "at": (47, 8)}


@pytest.fixture(scope="module")
def client():
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=3, threads_per_worker=1, **local) as cluster,
        Client(cluster) as connected,
    ):
        yield connected


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*")}


def test_a_killed_worker_changes_no_frame(client, quick):
    Path("one").mkdir(), Path("farm").mkdir()
    welkin.write("one/%02d.png", **FILM, **quick)
    left_at_kill = []

    def kill_a_busy_worker(done, to_do):
        if not left_at_kill:
            busy = max(client.processing().items(), key=lambda item: len(item[1]))
            os.kill(pids[busy[0]], signal.SIGKILL)
            left_at_kill.append(len(busy[1]))

    pids = client.run(os.getpid)
    drawn = farm.film(client, "farm/%02d.png", progress=kill_a_busy_worker, **FILM, **quick)
    assert left_at_kill[0] > 0 and drawn == list(range(24))
    assert contents("farm") == contents("one") and len(set(contents("one").values())) > 12

    Path("farm/07.png").unlink()
    assert farm.film(client, "farm/%02d.png", resume=True, **FILM, **quick) == [7]
    with pytest.raises(welkin.OutputError, match="from another scene"):
        farm.film(client, "farm/%02d.png", resume=True, seed=1, **FILM, **quick)


def test_a_video_of_an_array_is_encoded_in_order(client, quick):
    hill = welkin.Raster(np.outer(np.hanning(9), np.hanning(9)) * 900, 2000, (47.05, 8))
    film = FILM | quick | {"fps": 6, "terrain": hill}
    welkin.write("one.gif", **film)
    farm.film(client, "farm.gif", **film)
    assert Path("farm.gif").read_bytes() == Path("one.gif").read_bytes()


def test_the_command_draws_an_image_set(client, command, monkeypatch, capsys):
    Path("t.csv").write_text("fov\n30\n40\n50\n60\n")
    options = "--at -33.9,151.2 --weather clear --pass depth class"
    command(f"batch t.csv {options} -o one")
    Path("t.csv").write_text("fov\n30\n40\n50\n60\n200\n")
    line = f"batch t.csv {options} --size 16x9 --quality draft --terrain flat -o farm"
    monkeypatch.setattr(sys, "argv", ["", *line.split(), "--scheduler", client.scheduler.address])
    assert _farm_command.main() == 1
    assert "t.csv:6: fov is 200" in capsys.readouterr().err
    assert contents("farm") == contents("one") and len(contents("one")) == 12


def test_workers_take_the_narrowest_instruction_set(client, quick, monkeypatch):
    def cap():
        os.environ["WELKIN_ISA"] = "baseline"

    monkeypatch.setenv("WELKIN_ISA", "baseline")
    try:
        _worker.machine()
    except welkin.Error:
        pytest.skip("this build has no baseline kernels")
    Path("one").mkdir(), Path("farm").mkdir()
    film = FILM | quick | {"fps": 6, "passes": "radiance"}
    welkin.write("one/%d.tif", **film)
    client.run(cap, workers=list(client.nthreads())[:1])
    farm.film(client, "farm/%d.tif", **film)
    assert contents("farm") == contents("one")
