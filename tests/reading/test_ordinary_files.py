import gzip
import json
import struct
from functools import reduce
from operator import xor

import geopandas
import numpy as np
import pandas as pd
import pytest
from fitdecode.utils import compute_crc
from pyproj import CRS

import homerange as hr
from homerange.core.errors import InputError
from homerange.reading.polygons import read_polygons

TIMES = pd.date_range("2023-05-13 23:59:50", periods=20, freq="s")
LON, LAT = (-3.5 + np.arange(20) * 2e-5).round(6), (52 + np.arange(20) * 1e-5).round(6)
ROWS = list(zip(TIMES, LON, LAT, strict=True))


def check(fixes, lon=LON):
    np.testing.assert_allclose([fixes.x, fixes.y], [lon, LAT], rtol=0, atol=1e-6)
    np.testing.assert_array_equal(fixes.time, TIMES)
    assert fixes.usable.all()


def sentence(body):
    return f"${body}*{reduce(xor, body.encode()):02X}"


def nmea(time, lon, lat, *, dated=True, status="A"):
    place = f"52{(lat - 52) * 60:08.5f},N,003{(-lon - 3) * 60:08.5f},W"
    yield sentence(f"GNGGA,{time:%H%M%S}.00,{place},1,08,1.4,40.0,M,47.0,M,,")
    yield sentence("GPGSV,1,1,01,05,40,083,46")
    if dated:
        yield sentence(f"GNRMC,{time:%H%M%S}.00,{status},{place},0.1,84.4,{time:%d%m%y},,,A")


def tcx():
    points = "".join(
        f"<Trackpoint><Time>{time:%Y-%m-%dT%H:%M:%SZ}</Time><Position><LatitudeDegrees>{lat}"
        f"</LatitudeDegrees><LongitudeDegrees>{lon}</LongitudeDegrees></Position></Trackpoint>"
        for time, lon, lat in ROWS
    )
    return (
        '  <?xml version="1.0"?><TrainingCenterDatabase xmlns="urn:tcx"><Activities><Activity>'
        f"<Lap><Track>{points}</Track></Lap></Activity></Activities></TrainingCenterDatabase>"
    ).encode()


def fit():
    # Message 20 is a record, with a timestamp (field 253), a latitude (0) and a longitude (1).
    body = struct.pack("<BBBHB9B", 0x40, 0, 0, 20, 3, 253, 4, 0x86, 0, 4, 0x85, 1, 4, 0x85)
    for time, lon, lat in ROWS:
        seconds = (time - pd.Timestamp("1989-12-31")).total_seconds()
        body += struct.pack("<BIii", 0, int(seconds), *(round(a * 2**31 / 180) for a in (lat, lon)))
    data = struct.pack("<BBHI4s", 12, 16, 2100, len(body), b".FIT") + body
    return data + struct.pack("<H", compute_crc(data))


@pytest.mark.parametrize(("name", "data"), [("a.tcx", tcx), ("a.FIT", fit), ("a.bin", fit)])
def test_a_watch_for_animals_and_players(read, tmp_path, name, data):
    (tmp_path / name).write_bytes(data())
    check(read(tmp_path / name))
    corners = pd.DataFrame(
        {"lon": [-3.5005, -3.499, -3.499, -3.5005], "lat": [51.9998, 51.9998, 52.0004, 52.0004]}
    )
    assert hr.heatmap(tmp_path / name, corners=corners).summary()["n"].iloc[0] == 20


def test_a_fit_file_that_is_cut_short(read, tmp_path):
    (tmp_path / "a.fit").write_bytes(fit()[:-30])
    with pytest.raises(InputError, match="damaged"):
        read(tmp_path / "a.fit")


@pytest.mark.parametrize("dated", [range(20), [3], [15]])
def test_nmea_across_midnight(typed, dated):
    fixes = typed(*(line for at, row in enumerate(ROWS) for line in nmea(*row, dated=at in dated)))
    check(fixes)
    assert fixes.error == pytest.approx(14 / 2**0.5)


def test_nmea_void_and_damaged(typed, reasons):
    cut, flipped = next(nmea(*ROWS[2]))[:38], next(nmea(*ROWS[3])).replace(",52", ",53")
    fixes = typed(*nmea(*ROWS[0]), *nmea(*ROWS[1], status="V"), cut, flipped)
    assert (list(fixes.row), reasons(fixes)) == ([1, 4], {1: "failed_fix"})
    assert "Damaged NMEA sentences were skipped: 2." in fixes.notes


@pytest.mark.parametrize(
    "line",
    [
        "{0:%d-%m-%Y,%H:%M:%S}\t{2:.6f}\t{1:.6f}\t40\t0\t2.1",
        "{0:%d/%m/%Y %H:%M:%S} {2:.6f} {1:.6f} 40 0",
        "7, {0:%Y/%m/%d, %H:%M:%S}, {2:.6f}, {1:.6f}, 40.5, 3.91",
        "{0:%Y-%m-%dT%H:%M:%SZ};{3:.6f};W;{2:.6f};N",
    ],
)
def test_a_logger_with_no_header(typed, line):
    check(typed(*(line.format(*row, -row[1]) for row in ROWS)))


def test_no_header_and_no_telling_latitude_from_longitude(typed):
    lines = [f"a,{time},{lon:.6f},{lat:.6f}" for time, lon, lat in ROWS]
    with pytest.raises(InputError, match=r"no header.*column_3 \(-3.500000\), column_4"):
        typed(*lines)
    fixes = typed(*lines, x="column_3", y="column_4", id="column_1", time="column_2", crs=4326)
    check(fixes)
    assert set(fixes.id) == {"a"}
    check(typed(*(f"{time},{lon - 100:.6f},{lat:.6f}" for time, lon, lat in ROWS)), LON - 100)


def test_commas_followed_by_spaces(typed):
    header = "Date, Time, Latitude, Longitude, Weight Criteria, Satelite ID, Satelite"
    check(typed(header, *(f"{t:%Y/%m/%d, %H:%M:%S}, {y}, {x}, 3C, 12, -X- X-" for t, x, y in ROWS)))


def test_a_quoted_note_over_several_lines(typed):
    lines = [f"{time},,{lon},{lat}" for time, lon, lat in ROWS]
    lines[4] = lines[4].replace(",,", ',"Seen.\n\nNear oak, ash, elm, fir, 2 yews.",')
    check(typed("time,note,lon,lat", *lines))


@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [
        ("a.pdf", b"%PDF-1.7\n1 0 obj", "PDF"),
        ("a.docx", b"PK\3\4\0\0word/document.xml", "Word"),
        ("a.rds", gzip.compress(b"X\n\0\0\0\3", mtime=0), "R data"),
        ("a.mat", b"MATLAB 5.0 MAT-file", "MATLAB"),
        ("a.nc", b"CDF\1\0\0", "NetCDF"),
        ("a.db", b"SQLite format 3\0", "SQLite"),
        ("a.csv", b"\x89PNG\r\n", "image"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c", "7z"),
        ("a.xls", b"<html><table>", "web page"),
        ("a.gdf", bytes(range(256)), "binary"),
    ],
)
def test_other_formats_are_named(read, tmp_path, name, data, kind):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=f"{name}: It is .*{kind}"):
        read(tmp_path / name)


@pytest.mark.parametrize("part", ["a.shp", "a.shx", "a.dbf"])
def test_a_truncated_shapefile(read, tmp_path, part):
    points = geopandas.points_from_xy(LON, LAT, crs=4326)
    geopandas.GeoDataFrame({"id": ["a"] * 20}, geometry=points).to_file(tmp_path / "a.shp")
    (tmp_path / part).write_bytes((tmp_path / part).read_bytes()[:-40])
    with pytest.raises(InputError, match=f"truncated: {part}"):
        read(tmp_path / "a.shp")


def test_an_outline_with_e_and_n():
    lake = pd.DataFrame({"e": [0, 900, 900, 0], "n": [0, 0, 500, 500]}) + 500_000
    assert read_polygons(lake, CRS(32632)).area.sum() == 450_000
    with pytest.raises(InputError, match="Call the outline's columns x and y"):
        read_polygons(lake.set_axis(["p", "q"], axis=1), CRS(32632))


def test_results_in_a_folder_are_not_input(read, sample, assert_same, tmp_path):
    (results := tmp_path / "results").mkdir()
    for path in (tmp_path / "fixes.csv", results / "excluded.csv"):
        sample.to_csv(path, index=False)
    (results / "run.json").write_text(json.dumps({"files": ["excluded.csv"]}))
    assert_same(read(tmp_path), sample)
    with pytest.raises(InputError, match="results of a run"):
        read(results)


@pytest.mark.parametrize(("column", "value"), [("location_error", 50), ("argos_lc", "B")])
def test_location_error_stays_with_its_animal(read, sample, column, value):
    sample[column] = pd.Series(dict.fromkeys(range(1, 8), value))
    error = read(sample).error
    assert error[0] == (50 if value == 50 else 30)
    assert not error[8:].any()


def test_no_header_and_whole_metres(typed):
    lines = [f"{time},{500_000 + at},5300000" for at, time in enumerate(TIMES)]
    assert typed(*lines, x="column_2", y="column_3", crs=32632).x[0] == 500_000


def test_an_open_quote_among_rows_of_text(typed):
    with pytest.raises(InputError, match="Line 2 opens a quote"):
        typed("id,note,sex,lon,lat", 'a,"open,f,1,2', "a,seen,f,1,3", "a,seen,f,1,4")


@pytest.mark.parametrize("part", ["a.shx", "a.dbf"])
def test_a_missing_part_of_a_shapefile_is_named(tmp_path, part):
    hr.simulate(20, animals=2, seed=1).drop(columns="time").to_file(tmp_path / "a.shp")
    (tmp_path / part).unlink()
    with pytest.raises(InputError, match=f"{part[1:]} file is missing"):
        hr.read(tmp_path / "a.shp")
