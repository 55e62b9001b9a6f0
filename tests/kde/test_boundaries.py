import geopandas
import numpy as np
import pandas as pd
import pytest
import shapely
from shapely.affinity import rotate, translate

import homerange as hr
from benchmarks.calibration import pen
from tests.samples import KERNELS, ORIGIN, UTM, centres, cloud, points

ELL = shapely.Polygon([(0, 0), (2000, 0), (2000, 900), (900, 900), (900, 2000), (0, 2000)])
LAKE = shapely.Point(0, 0).buffer(2000).difference(shapely.Point(500, 0).buffer(400))


def placed(shape):
    return translate(shape, *ORIGIN)


def inside(shape, xy):
    return xy[shapely.contains_xy(shape, *xy.T)]


@pytest.mark.parametrize("angle", [0, 27])
@pytest.mark.parametrize(
    "options",
    [
        {"bandwidth": 130},
        {"bandwidth": [[30_000, 18_000], [18_000, 20_000]]},
        {"bandwidth": 300, "kernel": "epanechnikov"},
    ],
    ids=["round", "oblique", "epanechnikov"],
)
def test_a_lattice_stays_flat_into_the_corners(angle, options):
    axis = np.arange(12.5, 2000, 25)
    lattice = shapely.MultiPoint(inside(ELL, np.array(np.meshgrid(axis, axis)).reshape(2, -1).T))
    shape, lattice = (rotate(each, angle, origin=(0, 0)) for each in (ELL, lattice))
    frame = points(shapely.get_coordinates(lattice))
    surface = hr.estimate(frame, boundary=placed(shape), **options)["a"].surface
    within = shapely.contains_xy(placed(shape), *centres(surface).T)
    np.testing.assert_allclose(surface.values.ravel()[within] * shape.area, 1, atol=0.05)


@pytest.mark.parametrize(
    "options",
    [
        *({"kernel": k, "bandwidth": 300} for k in KERNELS),
        {},
        {"bandwidth": "href", "adaptive": True},
        {"method": "bridge"},
    ],
    ids=str,
)
def test_mass_and_isopleths_stay_inside(options):
    xy = inside(LAKE, cloud(200))
    frame = points(xy, seconds=np.arange(len(xy)) * 3600)
    result = hr.estimate(frame, boundary=placed(LAKE), **options)["a"]
    within = shapely.contains_xy(placed(LAKE), *centres(result.surface).T)
    assert result.surface.mass == pytest.approx(1, abs=1e-9)
    assert not result.surface.values.ravel()[~within].any()
    shape = result.shapes([95])[95]
    assert shape.is_valid
    assert shape.difference(placed(LAKE)).area < 1e-3
    held = result.surface.values.ravel()[shapely.contains_xy(shape, *centres(result.surface).T)]
    assert held.sum() * result.surface.grid.cell_area == pytest.approx(0.95, abs=0.004)


@pytest.mark.parametrize("width", [50, 2])
@pytest.mark.parametrize("angle", [0, 33])
def test_density_does_not_cross_a_spit(width, angle):
    spit = rotate(shapely.box(0, -9000, width, 9000), angle, origin=(0, 0))
    far = placed(rotate(shapely.box(width, -9000, 9000, 9000), angle, origin=(0, 0)))
    near = shapely.MultiPoint(np.abs(cloud(300, sigma=150)) * (-1, 1))
    frame = points(shapely.get_coordinates(rotate(near, angle, origin=(0, 0))))
    result = hr.estimate(frame, barrier=placed(spit), bandwidth=200)["a"]
    beyond = shapely.contains_xy(far, *centres(result.surface).T)
    assert result.surface.values.ravel()[beyond].sum() * result.surface.grid.cell_area < 1e-3
    assert result.shapes([95])[95].intersection(far).area < 1e-3 * result.area()


def test_a_straight_shore_reflects():
    xy = np.abs(cloud(50, sigma=300))
    shore = placed(shapely.box(0, -9000, 9000, 9000))
    surface = hr.estimate(points(xy), boundary=shore, bandwidth=200)["a"].surface
    at = centres(surface) - ORIGIN
    exact = 2 * hr.parzen(np.vstack([xy, xy * (-1, 1)]), at, bandwidth=200) * (at[:, 0] > 0)
    assert np.abs(surface.values.ravel() - exact).max() < 0.02 * exact.max()


@pytest.mark.parametrize("reach", [5500, 50_000])
@pytest.mark.parametrize("bandwidth", ["auto", "href"])
def test_a_distant_boundary_changes_nothing(reach, bandwidth):
    frame = hr.simulate(500, tau_position="20h", seed=2)
    free = hr.estimate(frame, bandwidth=bandwidth).summary()
    fenced = hr.estimate(
        frame, bandwidth=bandwidth, boundary=placed(shapely.Point(0, 0).buffer(reach))
    )
    np.testing.assert_allclose(fenced.summary()["area_m2"], free["area_m2"], rtol=0.005)


def test_an_animal_that_fills_its_pen():
    assert pen(15) == pytest.approx(1, abs=0.1)


def test_near_misses_are_moved_in_and_far_ones_left_out(tmp_path):
    xy = np.vstack([inside(LAKE, cloud(100)), [(2010, 0), (9000, 0)]])
    lake = geopandas.GeoSeries([placed(LAKE)], crs=UTM).to_crs(4326)
    lake.to_file(tmp_path / "lake.gpkg")
    ranges = hr.estimate(points(xy), boundary=tmp_path / "lake.gpkg", bandwidth="href")
    assert (ranges["a"].moved, ranges["a"].n) == (1, len(xy) - 1)
    assert ranges.excluded()[["row", "reason"]].values.tolist() == [[len(xy), "outside_boundary"]]


def test_a_table_of_vertices_is_a_boundary_for_hulls_too(tmp_path):
    pd.DataFrame(shapely.get_coordinates(placed(ELL)), columns=["x", "y"]).to_csv(
        tmp_path / "ell.csv"
    )
    frame = points(shapely.get_coordinates(ELL.buffer(-1)))
    result = hr.estimate(frame, method="mcp", levels=[100], boundary=tmp_path / "ell.csv")["a"]
    assert result.area(100) == pytest.approx(ELL.area, rel=0.005)


def test_a_sea_that_is_cut_at_180_is_one_sea():
    sea = shapely.MultiPolygon([shapely.box(170, 50, 180, 60), shapely.box(-180, 50, -170, 60)])
    xy = cloud(100, sigma=0.01) + np.array([179.995, 55])
    frame = pd.DataFrame({"lon": (xy[:, 0] + 180) % 360 - 180, "lat": xy[:, 1]})
    areas = [hr.estimate(frame, boundary=each).summary()["area_m2"] for each in (None, sea)]
    np.testing.assert_allclose(*areas, rtol=1e-6)
