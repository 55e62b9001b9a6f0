import geopandas
import numpy as np
import pandas as pd
import pyproj
import pytest
import rasterio
import shapely

import homerange as hr
from tests.samples import UTM, cloud, lopsided, points

GEOD = pyproj.Geod(ellps="WGS84")


def at(longitude, latitude, xy, id="a"):
    """The same figure on the ground, about any point."""
    plane = f"+proj=aeqd +lon_0={longitude} +lat_0={latitude} +ellps=WGS84"
    shapes = geopandas.points_from_xy(*xy.T)
    return geopandas.GeoDataFrame({"id": [id] * len(xy)}, geometry=shapes, crs=plane).to_crs(4326)


def ground_area(shape):
    return GEOD.geometry_area_perimeter(shapely.orient_polygons(shape.segmentize(0.5)))[0]


@pytest.mark.parametrize(
    ("place", "crs"),
    [
        ((-74, 42), 4326),
        ((-74, 42), 32618),
        ((-74, 42), 2260),  # US survey feet
        ((-74, 42), 3857),
        ((10, 0), 3857),
        ((180, 52), 4326),
        ((180, 52), 3857),
        ((180, 52), 32660),
        ((30, 89.9), 4326),
        ((0, 90), 4326),
        ((0, -90), 3031),
        ((100, -89.99), 4326),
    ],
)
@pytest.mark.parametrize("options", [{"bandwidth": "href"}, {"method": "mcp"}], ids=["kde", "mcp"])
def test_areas_are_ground_areas_and_exports_lie_in_place(place, crs, options, tmp_path):
    xy = lopsided()
    expected = hr.estimate(points(xy, crs=None), crs="local", **options).summary()["area_m2"]
    frame = at(*place, xy).to_crs(crs)
    hr.estimate(frame, **options).save(tmp_path, pictures=False)
    saved = geopandas.read_file(tmp_path / "isopleths.shp")
    np.testing.assert_allclose(saved["area_m2"], expected, rtol=0.005)
    assert saved.is_valid.all()
    assert saved.crs.equals(frame.crs, ignore_axis_order=True)
    assert frame.intersects(saved.geometry[1]).mean() > 0.9
    if crs == 4326:
        assert ground_area(saved.geometry[1]) == pytest.approx(expected[1], rel=0.005)
    if "bandwidth" in options:
        with rasterio.open(tmp_path / "rasters" / "a.tif") as raster:
            bands = np.array(list(raster.sample(frame.to_crs(raster.crs).get_coordinates().values)))
        assert (bands[:, 1] < 95).mean() > 0.95


@pytest.mark.parametrize(
    ("crs", "kept"), [(32632, True), (3035, True), (3857, False), (32636, False), (6933, False)]
)
def test_a_metric_crs_is_kept_only_where_it_is_true(crs, kept):
    result = hr.estimate(at(9, 48, cloud()).to_crs(crs), bandwidth="href")["a"]
    assert (result.crs.to_epsg() == crs) == kept


def test_neighbours_share_a_lattice_and_continents_do_not():
    frame = pd.concat(
        [at(9, 48, cloud(), "a"), at(9.3, 48, cloud(sigma=150), "b"), at(140, -25, cloud(), "c")]
    )
    a, b, c = hr.estimate(frame, bandwidth="href").values()
    assert a.crs == b.crs != c.crs
    assert a.area() == pytest.approx(c.area(), rel=0.003)
    coarse, fine = a.surface.grid, b.surface.grid
    assert coarse.dx > fine.dx
    assert coarse.dx % fine.dx == (coarse.west - fine.west) % fine.dx == 0


def test_a_template_sets_the_grid_and_grows_if_it_must(tmp_path):
    def on_template(size):
        transform = rasterio.Affine(30, 0, 500_007 - 15 * size, 0, -30, 5_300_003 + 15 * size)
        profile = {"count": 1, "dtype": "uint8", "crs": UTM, "transform": transform}
        rasterio.open(tmp_path / "t.tif", "w", "GTiff", size, size, **profile).close()
        frame = points(cloud()).to_crs(4326)
        return transform, hr.estimate(frame, bandwidth=300, template=tmp_path / "t.tif")["a"]

    (transform, roomy), (_, tight) = on_template(400), on_template(20)
    assert (roomy.surface.transform, roomy.surface.values.shape) == (transform, (400, 400))
    assert roomy.crs.to_epsg() == 32632
    assert (tight.surface.grid.west - 500_007) % 30 == 0
    assert tight.area() == pytest.approx(roomy.area(), rel=0.002)


def test_small_numbers_in_x_and_y_need_a_crs():
    table = pd.DataFrame(cloud(sigma=10), columns=["x", "y"])
    with pytest.raises(hr.InputError, match=r"coordinate system.*crs"):
        hr.estimate(table)
    assert hr.estimate(table, crs="local")["animal"].status == "ok"


@pytest.mark.parametrize("cell", [500, 5000])
@pytest.mark.parametrize("options", [{}, {"bandwidth": 200}, {"method": "bridge"}], ids=str)
def test_coarse_cells_change_the_raster_and_not_the_areas(cell, options):
    frame = hr.simulate(300, tau_position="10h", sigma=600, seed=0)
    (coarse,), (usual,) = (
        hr.estimate(frame, cell_size=c, **options).values() for c in (cell, None)
    )
    assert (coarse.surface.grid.dx, coarse.surface.mass) == pytest.approx((cell, 1), abs=1e-4)
    assert coarse.area() == pytest.approx(usual.area(), rel=0.005)
