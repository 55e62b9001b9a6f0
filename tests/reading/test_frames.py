import geopandas
import numpy as np
import pandas as pd
import pytest
import shapely

from homerange.core.errors import InputError


@pytest.fixture
def frame(sample):
    columns = {"id": sample.animal, "time": sample.timestamp.dt.tz_localize("UTC")}
    return geopandas.GeoDataFrame(
        columns, geometry=geopandas.points_from_xy(sample.lon, sample.lat), crs=4326
    )


def test_a_frame_is_read_and_left_alone(read, sample, assert_same):
    sample.index = sample.index[::-1]
    before = sample.copy()
    assert_same(read(sample), sample)
    assert_same(read(sample.set_index(["animal", "timestamp"])), sample)
    pd.testing.assert_frame_equal(sample, before)


def test_arrow_backed_columns(read, sample, assert_same):
    assert_same(read(sample.convert_dtypes(dtype_backend="pyarrow")), sample)


def test_geometry_and_exact_names_win(read, frame, sample, assert_same):
    frame = frame.assign(lon=1, lat=2, animal="x", timestamp="2000-01-01", location_error=5, dop=9)
    fixes = read(frame.assign(time=frame.time.dt.tz_convert("Asia/Tokyo")))
    assert_same(fixes, sample)
    assert set(fixes.error) == {5}
    assert list(fixes.columns) == ["lon", "lat", "animal", "timestamp", "dop"]


def test_no_times_and_no_id(read, frame):
    fixes = read(frame.drop(columns="id").assign(time=pd.NaT, date="2020-01-31"))
    assert fixes.time is None
    assert set(fixes.id) == {"animal"}
    assert fixes.usable.all()


def test_earlier_screening_stands(read, frame, reasons):
    frame.loc[4, "geometry"] = shapely.Point(100, 52)
    frame.loc[9, "geometry"] = None
    assert reasons(read(frame)) == {4: "spike", 9: "no_position"}
    frame["excluded"] = [None, "ill", *[None] * 22]
    fixes = read(frame.assign(visible=False), end=frame.time[22])
    assert reasons(fixes) == {1: "ill", 9: "no_position", 23: "after_end"}


def test_points_with_no_crs(read, frame):
    bare = frame.set_crs(None, allow_override=True)
    assert read(bare).crs.is_geographic
    for low, high in ((0, 1), (0, 60), (5e5, 6e5)):
        bare.geometry = shapely.points(np.random.default_rng(1).uniform(low, high, (24, 2)))
        with pytest.raises(InputError, match='crs="EPSG'):
            read(bare)


def test_other_shapes_are_refused(read, frame):
    with pytest.raises(InputError, match="not points"):
        read(frame.set_geometry(shapely.buffer(frame.geometry.array, 1)))


@pytest.mark.filterwarnings("ignore")
def test_trajectories(read, frame, sample, assert_same):
    movingpandas = pytest.importorskip("movingpandas")
    collection = movingpandas.TrajectoryCollection(frame, "id", t="time")
    assert_same(read(collection), sample)
    assert_same(read(collection.trajectories[0]), sample[:8])
