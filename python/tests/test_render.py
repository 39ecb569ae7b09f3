import datetime
import json
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import welkin


def test_a_picture_is_that_of_the_command(quick, command):
    command("render --weather haze --at -33.9,151.2 --caption --pass color class -o {pass}.png")
    picture = welkin.render(
        weather="haze", at=(-33.9, 151.2), caption=True, passes=["color", "class"], **quick
    )
    assert picture._repr_png_() == Path("color.png").read_bytes()
    welkin.save("ours.png", picture["class"])
    assert Path("ours.png").read_bytes() == Path("class.png").read_bytes()
    assert np.asarray(picture).shape == (9, 16, 3) and picture.color.dtype == np.uint8
    assert picture.stats["threads"] == 1


def test_depth_follows_geometry(quick):
    picture = welkin.render(
        weather="clear", at=(47, 8, 100), look=(0, -30), passes="depth", **quick | {"size": "1x1"}
    )
    assert picture["depth"].item() == pytest.approx(200, rel=1e-3)
    assert picture._repr_png_() is None
    with pytest.raises(KeyError, match="the passes are depth"):
        picture.color  # noqa: B018


@pytest.mark.parametrize(
    "when",
    [
        datetime.datetime(2024, 6, 21, 16, tzinfo=datetime.timezone(datetime.timedelta(hours=2))),
        np.datetime64("2024-06-21T14:00:00.000000000"),
    ],
)
def test_python_values_are_flags(quick, command, when):
    line = "--time 2024-06-21T14:00Z --at 47,8 --cloud cirrus:base=9km stratus --fov 40 --seed 3"
    assert json.loads(command(f"describe --json {line}")) == welkin.describe(
        time=when,
        at=np.array([47, 8]),
        cloud=[{"genus": "cirrus", "base": "9km"}, "stratus"],
        fov=np.float32(40),
        seed=np.int64(3),
        rain=None,
        **quick,
    )


def test_keywords_override_a_scene_file():
    Path("s.yaml").write_text("fov: 20\nlook-at: [46, 8]\nat: [47, 8]\n")
    with welkin.Studio("s.yaml", look=(90, 5)) as studio:
        assert studio.describe()["camera"]["fov_deg"] == 20
        assert studio.describe(fov=None)["camera"]["fov_deg"] == 60
        assert studio.describe()["camera"]["heading_deg"] == 90
    with pytest.raises(ValueError, match="closed"):
        studio.describe()


@pytest.mark.parametrize(
    "options, error, words",
    [
        ({"wether": "fair"}, welkin.OptionError, "did you mean weather"),
        ({"fov": 200}, ValueError, "^fov is 200; expected"),
        ({"at": object()}, welkin.OptionError, "is no option's value"),
        ({"title": "a\0b"}, welkin.OptionError, "zero byte"),
        ({"cloud": np.ones((2, 2, 2))}, welkin.OptionError, "expected a Volume"),
        ({"weather": "lost.grib2"}, welkin.InputError, "lost.grib2: no such file"),
        ({"output": "a.png"}, welkin.OptionError, "welkin.write"),
    ],
)
def test_errors_are_exceptions(options, error, words):
    with pytest.raises(error, match=words):
        welkin.render(**options)


def test_warnings_are_warnings():
    with pytest.warns(welkin.SceneWarning, match="--samples has no effect"):
        welkin.describe(samples=3, terrain="flat")


def test_frames_are_those_of_the_command(quick, command):
    command("render --weather clear --duration 1 --fps 3 --speed 600 -o c%d.png")
    film = {"weather": "clear", "duration": 1, "fps": 3, "speed": 600, **quick}
    welkin.write("w%d.png", **film)
    frames = list(welkin.frames(**film))
    assert len(frames) == 3 and frames[0] != frames[2] == welkin.render(frames=2, **film)
    for number, frame in enumerate(frames):
        theirs = Path(f"c{number}.png").read_bytes()
        assert frame._repr_png_() == Path(f"w{number}.png").read_bytes() == theirs
    start, _, end = (datetime.datetime.fromisoformat(f.description["time"]) for f in frames)
    assert (end - start).total_seconds() == 400
    with pytest.raises(welkin.OptionError, match="expected --duration"):
        next(welkin.frames(**quick))
    with pytest.raises(OSError, match="folder does not exist"):
        welkin.write("no/a.png", **quick)


def test_other_threads_run_meanwhile(quick):
    """With the GIL held, this thread would stand still for most of the render."""
    thread = threading.Thread(target=welkin.render, kwargs={"weather": "high", **quick})
    ticks = [time.monotonic()]
    thread.start()
    while thread.is_alive():
        time.sleep(0.001)
        ticks.append(time.monotonic())
    assert np.diff(ticks).max() < 0.6 * (ticks[-1] - ticks[0])


def test_a_batch_of_mappings(quick):
    rows = [{"name": "a", "at": (47, 8), "passes": ["depth", "class"]}, {"fov": 200}, {}]
    common = {"weather": "clear", "passes": "depth", **quick}
    with pytest.raises(welkin.BatchError, match="table:3: fov is 200") as failure:
        welkin.batch(rows, "set", **common)
    assert [row.state for row in failure.value.rows] == ["drawn", "failed", "drawn"]
    assert json.loads(Path("set/a.json").read_text())["files"]["class"] == "a.class.png"
    rows[1]["fov"] = 20
    assert [row.state for row in welkin.batch(rows, "set", **common)] == ["kept", "drawn", "kept"]
