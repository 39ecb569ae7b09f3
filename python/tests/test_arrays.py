from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import xarray

import welkin


def test_a_volume_has_its_optical_depth(quick):
    """Only the north-east quarter holds cloud: 0.01 per metre over 400 m."""
    cells = np.zeros((4, 8, 8))
    cells[:, 4:, 4:] = 0.01
    view = {"at": (47, 8), "projection": "map", "extent": 800, "passes": "cloud-optical-depth"}
    with welkin.Studio(**quick | view | {"size": (4, 4)}) as studio:
        for factor in 1, 2:
            picture = studio.render(cloud=welkin.Volume(factor * cells, cell_m=100, base_m=1000))
            depths = picture["cloud_optical_depth"]
            assert depths[0, 3] == pytest.approx(4 * factor, rel=0.01)
            assert depths[0, 0] == depths[3, 0] == depths[3, 3] == 0


def test_a_volume_comes_back(quick):
    cells = np.random.default_rng(1).uniform(0.01, 0.1, (3, 4, 5)).astype(np.float32)
    volume = welkin.Volume(cells, (10, 20, 30), 900, radius_um=8)
    volume.save("v.nc")
    welkin.export("e.nc", cloud="v.nc", **quick)
    for back in welkin.Volume.open("e.nc"), welkin.clouds(cloud=volume, **quick):
        np.testing.assert_array_equal(back.extinction, cells)
        assert (*back.cell_m, back.base_m) == pytest.approx((10, 20, 30, 900))


def test_terrain_goes_in_and_out():
    """A plane that rises by 0.1 to the north and 0.02 to the east."""
    north_m, east_m = np.mgrid[3150:-3151:-100, -3150:3151:100]
    plane = 1000 + 0.1 * north_m + 0.02 * east_m
    for terrain in (
        {"terrain": welkin.Raster(plane, 100, (47, 8))},
        {"terrain": plane, "terrain_size": 6400},
    ):
        back = welkin.heights(cells=16, cell_m=100, at=(47, 8), **terrain)
        np.testing.assert_allclose(back.values, plane[24:40, 24:40], atol=0.1)
        assert back.centre == (47, 8)


def test_imagery_is_draped(quick):
    red = np.zeros((8, 8, 3), np.uint8)
    red[:4, :, 0] = red[4:, :, 2] = 200
    view = {"at": (47, 8), "projection": "map", "extent": 400, "weather": "clear"}
    color = welkin.render(imagery=welkin.Raster(red, 100, (47, 8)), **quick | view).color
    assert color[0, 8].argmax() == 0 and color[-1, 8].argmax() == 2


def test_a_studio_sees_a_changed_file():
    with welkin.Studio(terrain="t.tif", terrain_size=1000, at=(47, 8)) as studio:
        for height_m in 100, 200:
            welkin.save("t.tif", np.full((4, 4), height_m))
            assert studio.describe()["camera"]["ground_m"] == pytest.approx(height_m)


@pytest.mark.filterwarnings("ignore::welkin.SceneWarning")
def test_a_dataset_is_weather(data):
    path = data / "models/era5_calabria_20230516_18z.nc"
    with xarray.open_dataset(path) as dataset:
        ours, theirs = (welkin.describe(weather=source) for source in (dataset, path))
    assert ours["time"] == theirs["time"] and theirs["weather"]["layers"]
    for layer, expected in zip(ours["weather"]["layers"], theirs["weather"]["layers"], strict=True):
        assert layer == pytest.approx(expected, rel=1e-3)


def test_threads_share_netcdf(quick, capfd):
    def ground_and_top(number):
        degrees = np.linspace(-0.1, 0.1, 5)
        axes = {
            "lat": ("lat", 47 + degrees, {"units": "degrees_north"}),
            "lon": ("lon", 8 + degrees, {"units": "degrees_east"}),
        }
        terrain = xarray.DataArray(np.full((5, 5), 100.0 + number), axes, ("lat", "lon"))
        welkin.Volume(np.full((2, 2, 2), 0.01), 100, 1000 + number).save(f"{number}.nc")
        scene = welkin.describe(terrain=terrain, at=(47, 8), cloud=f"{number}.nc")
        return scene["camera"]["ground_m"], scene["weather"]["layers"][0]["top_m"]

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(ground_and_top, range(8)))
    np.testing.assert_allclose(results, [(100 + n, 1200 + n) for n in range(8)], atol=0.01)
    assert capfd.readouterr().err == ""
