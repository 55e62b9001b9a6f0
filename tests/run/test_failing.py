"""One group never takes down a run, and a limit is refused before the work."""

import re

import geopandas
import numpy as np
import pandas as pd
import pytest
import shapely
from scipy.spatial import KDTree

import homerange as hr
from homerange.analysis import habitat, overlap
from homerange.animals.job import RangeJob
from homerange.geometry import hulls
from homerange.geometry.grid import Grid
from homerange.geometry.polygons import polygonal
from homerange.kde import diffusion
from homerange.kde.confined import Confinement
from homerange.kde.enclosure import Enclosure
from homerange.kde.kernels import GAUSSIAN
from homerange.store.groups import Encoder
from tests.samples import ORIGIN, UTM, cloud, points

PAIR = points(cloud(40), id=["a", "b"] * 20)


@pytest.mark.parametrize(("count", "noise", "radius"), [(9, 0, 2000), (100, 0.3, 505)])
def test_a_straight_track_in_a_pen_has_a_status(count, noise, radius):
    line = np.outer(np.linspace(-500, 500, count), [0.8, 0.6]) + cloud(count, sigma=noise)
    pen = shapely.Point(ORIGIN).buffer(radius)
    frame = points(line, seconds=np.arange(count) * 3600)
    result = hr.estimate(frame, boundary=pen)["a"]
    assert result.status == "too_wide"
    assert result.message.endswith('Map where it went with method="bridge".')


@pytest.mark.parametrize("widths", [(1e9, 1e9), (1e9, 0.01)])
def test_a_boundless_kernel_evens_out_what_it_can_reach(widths):
    """A wall parts the box into two pens. A kernel with no height keeps to its row."""
    pens = shapely.box(0, 0, 40, 20).difference(shapely.box(10, 0, 11, 20))
    walls = Confinement(polygonal(pens), Grid.aligned((0, 0, 40, 20), 1))
    counts, expected = np.zeros((2, 20, 40))
    counts[5, 3] = 1
    expected[slice(None) if widths[1] > 1 else 5, :10] = 1
    found = walls.smooth(counts, GAUSSIAN, np.diag(np.square(widths)))
    np.testing.assert_allclose(found, expected / expected.sum(), atol=2e-5)


def test_the_implicit_step_agrees_with_the_series(monkeypatch):
    river = polygonal(shapely.box(0, 0, 600, 6))
    walls, counts = Confinement(river, Grid.aligned(river.bounds, 1)), np.zeros((6, 600))
    counts[2, 100] = 1
    bandwidth = np.array([[1, 0.3], [0.3, 1]]) * 170.0**2
    with monkeypatch.context() as patch:
        patch.setattr(diffusion, "MOST_UPDATES", 0)
        implicit = walls.smooth(counts, GAUSSIAN, bandwidth)
        patch.setattr(diffusion, "MOST_FACTORED", 0)
        with pytest.raises(hr.LimitError, match="cell_size"):
            walls.smooth(counts, GAUSSIAN, bandwidth)
    monkeypatch.setattr(diffusion, "MOST_FACTORED", 0)
    np.testing.assert_allclose(implicit, walls.smooth(counts, GAUSSIAN, bandwidth), rtol=1e-6)


@pytest.mark.parametrize(
    ("owner", "step", "error", "words"),
    [
        (RangeJob, "_estimated", MemoryError(), "--jobs 1"),
        (RangeJob, "placed", KeyError("k"), "KeyError"),
        (Encoder, "_files", RuntimeError("r"), "RuntimeError"),
    ],
)
def test_any_error_in_one_group_is_its_status(
    run, tmp_path, monkeypatch, owner, step, error, words
):
    real, errors = getattr(owner, step), [error]

    def failing_once(*arguments):
        if errors:
            raise errors.pop()
        return real(*arguments)

    monkeypatch.setattr(owner, step, failing_once)
    PAIR.to_parquet(path := tmp_path / "pair.parquet")
    options = "--bandwidth", 900, "--no-pictures", "--jobs", 1
    assert words in run("estimate", path, "-o", tmp_path / "out", *options, status=1).stderr
    first, second = hr.open(tmp_path / "out").values()
    assert (first.status, second.status) == ("failed", "ok")
    assert words.replace("--jobs ", "jobs=") in first.message


def test_a_heat_map_that_fails_has_a_status(monkeypatch):
    monkeypatch.setattr(Enclosure, "density", lambda *_: [][0])
    maps = hr.heatmap(pd.DataFrame({"player": ["A", "B"], "x": [30, 70], "y": [20, 40]}))
    assert [each.status for each in maps.values()] == ["failed"] * 2


@pytest.fixture
def no_estimates(monkeypatch):
    monkeypatch.setattr(RangeJob, "run", lambda _: pytest.fail("a group was estimated"))


def test_an_analysis_is_counted_before_the_estimates(run, tmp_path, monkeypatch, no_estimates):
    monkeypatch.setattr(overlap, "MAX_RANGES", 59)
    monkeypatch.setattr(habitat, "MAX_ROWS", 60 * 2 * 2 - 1)
    points(cloud(300), id=[f"F{n}" for n in range(60)] * 5).to_parquet(
        path := tmp_path / "many.parquet"
    )
    zones = geopandas.GeoSeries([shapely.Point(ORIGIN).buffer(r) for r in (5, 9)], crs=UTM)
    zones.to_file(tmp_path / "zones.gpkg")
    words = path, "-o", tmp_path / "out"
    assert "there are 60" in run("overlap", *words, status=2).stderr
    assert "239 rows" in run("use", *words, "--zones", tmp_path / "zones.gpkg", status=2).stderr
    assert "no file" in run("use", *words, "--zones", tmp_path / "lost.tif", status=2).stderr


def test_the_last_groups_hulls_are_counted_before_the_first_is_estimated(no_estimates):
    frame = points(cloud(15_010), id=["a"] * 10 + ["b"] * 15_000)
    with pytest.raises(hr.LimitError, match=r"b: These hulls.*neighbours=13333 or less"):
        hr.estimate(frame, method="locoh", neighbours=14_000)


@pytest.mark.parametrize("form", ["r", "a"])
def test_hulls_are_counted_to_a_few_percent_and_a_size_that_fits_is_named(monkeypatch, form):
    xy = np.vstack([cloud(700), cloud(300, seed=1, sigma=30)])
    distance = KDTree(xy).query(xy, len(xy))[0]
    reach, size = (distance, 400) if form == "r" else (distance.cumsum(axis=1), 20_000)
    members = int((reach <= size).sum())
    monkeypatch.setattr(hulls, "MAX_MEMBERS", int(members * 1.05))
    hulls.check_members(xy, {form: size})
    monkeypatch.setattr(hulls, "MAX_MEMBERS", int(members * 0.95))
    with pytest.raises(hr.LimitError) as caught:
        hulls.check_members(xy, {form: size})
    assert (
        0 < (reach <= float(re.search(r"=([\d.]+)", str(caught.value))[1])).sum() < members * 0.95
    )


def test_a_cell_size_is_refused_only_if_it_fits_no_group(tmp_path):
    ids = ["migrant"] * 20 + ["resident"] * 20
    herd = points(np.vstack([cloud(20, sigma=200_000), cloud(20)]), id=ids)
    ranges = hr.estimate(herd, bandwidth="href", cell_size=30)
    assert [each.status for each in ranges.values()] == ["too_large", "ok"]
    with pytest.raises(hr.LimitError, match=r"migrant: .* cell_size=\d+ or more"):
        hr.estimate(herd, bandwidth="href", cell_size=0.01)


def test_an_analysis_names_the_animal_that_it_cannot_take():
    ranges = hr.estimate(PAIR, bandwidth="href")
    with pytest.raises(hr.InputError, match="weight of b is ''"):
        hr.population(ranges, weights={"a": 1, "b": np.nan})
    pacific = geopandas.GeoDataFrame(geometry=[shapely.box(-170, -50, -169, -49)], crs=4326)
    with pytest.raises(hr.InputError, match="nowhere near a, b"):
        hr.use(ranges, pacific, study_area=pacific)
    with pytest.raises(hr.InputError, match="Mars"):
        ranges.isopleths(crs="IAU_2015:49900")
