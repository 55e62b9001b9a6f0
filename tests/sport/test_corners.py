from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import rasterio
import rasterio.warp
import shapely
from pyproj import Geod

import homerange as hr
from homerange.geometry.projection import DEGREES, transform
from homerange.sport.corners import read_venue

CORNERS = [(0, 0), (100, 0), (100, 60), (0, 60)]


def on_earth(points, bearing, site=(11.5, 48.2)):
    """Longitudes and latitudes for points of a 100 × 60 m pitch."""
    along, left = (np.array(points, float) - (50, 30)).T
    heading = bearing - np.degrees(np.arctan2(left, along))
    origin = np.full((len(along), 2), site).T
    return np.column_stack(Geod(ellps="WGS84").fwd(*origin, heading, np.hypot(along, left))[:2])


def vest(points, bearing):
    frame = pd.DataFrame(on_earth(points, bearing), columns=["Longitude", "Latitude"])
    return frame.assign(time=pd.date_range("2024-05-01 15:00", periods=len(frame), freq="1s"))


@pytest.mark.parametrize("site", [(11.5, 48.2), (151.2, -33.9), (179.9999, 0), (-21.9, 64.1)])
@pytest.mark.parametrize("bearing", [1, 45, 90, 135, 179])
def test_the_plane_is_the_pitch_frame_anywhere(site, bearing):
    corners = on_earth(CORNERS, bearing, site)
    venue = read_venue(corners)
    for frame, expected in ((venue, CORNERS), (venue.turned(), CORNERS[2:] + CORNERS[:2])):
        found = np.column_stack(transform(*corners.T, DEGREES, frame.crs))
        assert found == pytest.approx(np.array(expected), abs=0.01)


def test_corners_come_in_any_order_or_as_a_polygon():
    corners = on_earth(CORNERS, 70)
    venues = {read_venue(list(order)) for order in permutations(corners.tolist())}
    assert venues == {read_venue(shapely.Polygon(corners))}


@pytest.mark.parametrize(
    ("points", "message"), [(CORNERS[:3], "3 different"), ([*CORNERS[:3], (30, 60)], "rectangle")]
)
def test_bad_corners_are_refused(points, message):
    with pytest.raises(hr.InputError, match=message):
        read_venue(on_earth(points, 70))


def test_fixes_need_corners_and_the_right_ones():
    with pytest.raises(hr.InputError, match="corners="):
        hr.heatmap(vest([(20, 10)], 70))
    with pytest.raises(hr.InputError, match="this site's"):
        hr.heatmap(vest([(20, 10)], 70), corners=on_earth(CORNERS, 70, (12, 48)))


def test_halves_are_set_by_the_clock_and_turned_by_the_compass(means, reasons):
    fixes = vest([(80, 10)] * 60 + [(50, 1)] * 60 + [(20, 50)] * 60, 10)
    options = {"corners": on_earth(CORNERS, 10), "periods": "15:00..15:01,15:02..15:03"}
    north = hr.heatmap(fixes, attacking="north,south", **options)
    assert means(north)["player"] == pytest.approx((80, 10), abs=0.01)
    assert reasons(north) == {"other_period": 60}
    south = hr.heatmap(fixes, attacking="south,north", **options)
    assert means(south)["player"] == pytest.approx((20, 50), abs=0.01)
    assert south.isopleths().geometry[0].contains(shapely.Point(on_earth([(80, 10)], 10)[0]))
    for attacking, message in (("east,west", "north.* or .*south"), ("auto", "attacking=")):
        with pytest.raises(hr.InputError, match=message):
            hr.heatmap(fixes, attacking=attacking, **options)


def test_a_gpx_track_gives_a_raster_at_the_real_site(tmp_path):
    fixes = vest([(20.5, 10.5)] * 20, 125)
    points = "".join(
        f'<trkpt lat="{y}" lon="{x}"><time>{time:%Y-%m-%dT%H:%M:%S}Z</time></trkpt>'
        for x, y, time in fixes.itertuples(index=False)
    )
    track = f'<gpx version="1.1" creator="watch"><trk><trkseg>{points}</trkseg></trk></gpx>'
    (tmp_path / "run.gpx").write_text(track)
    maps = hr.heatmap(tmp_path / "run.gpx", corners=on_earth(CORNERS, 125))
    maps.save(tmp_path / "out", pictures=False)
    with rasterio.open(tmp_path / "out" / "rasters" / "run.tif") as raster:
        x, y = raster.xy(*np.unravel_index(raster.read(1).argmax(), raster.shape))
        peak = np.ravel(rasterio.warp.transform(raster.crs, "EPSG:4326", [x], [y]))
    assert peak == pytest.approx(fixes.iloc[0, :2].tolist(), abs=1e-6)
    assert maps["run"].h == pytest.approx(2)
