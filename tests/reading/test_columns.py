import numpy as np
import pytest
from pyproj import Transformer

from homerange.core.errors import InputError

WHEN = "2020-01-31 10:30:00"

VENDORS = {
    "movebank with dots": (
        "study.local.timestamp,timestamp,location.long,location.lat,utm.easting,utm.northing,"
        "tag.local.identifier,individual.local.identifier",
        f"2020-01-31 03:30:00,{WHEN},-3.5,52.25,465000,5789000,t1,A",
    ),
    "movebank cut short": (
        "timestamp,location_l,location_1,individual,tag_ident,ind_ident",
        f"{WHEN},-3.5,52.25,Ursus arctos,t1,A",
    ),
    "vectronic": (
        "No;CollarID;LMT_Date;LMT_Time;UTC_Date;UTC_Time;SCTS_Date;ECEF_X [m];Latitude [°];"
        "Longitude [°]",
        "1;A;31.01.2020;11:30:00;31.01.2020;10:30:00;02.02.2020;3789033;52,25;-3,5",
    ),
    "lotek": (
        "Device ID,Date & Time [Local],Date & Time [GMT],Latitude,Longitude,Fix Status",
        "A,1/31/2020 3:30:00 AM,1/31/2020 10:30:00 AM,52.25,-3.5,3-D Fix",
    ),
    "telonics": (
        "CTN,Acquisition Time,Argos Latitude,Argos Longitude,GPS Latitude,GPS Longitude",
        "A,2020.01.31 10:30:00,52.3,-3.6,52.25,-3.5",
    ),
    "ats": (
        "CollarSerialNumber,Year,Julianday,Hour,Minute,Latitude,Longitude,FixTime",
        "A,20,31,10,30,52.25,-3.5,136",
    ),
    "lotek api": (
        "UploadTimeStamp,Latitude,Longitude,FixDuration,DeviceID,RecDateTime",
        "2020-02-01T00:07:00,52.25,-3.5,30,A,2020-01-31T10:30:00",
    ),
    "darwin core": (
        "occurrenceID,organismID,eventDate,eventTime,decimalLatitude,decimalLongitude",
        "1,A,2020-01-31,11:30+01:00,52.25,-3.5",
    ),
    "ornitela": (
        "device_id,UTC_datetime,UTC_date,UTC_time,Latitude,Longitude,mag_x",
        f"A,{WHEN},2020-01-31,10:30:00,52.25,-3.5,7",
    ),
    "argos": ("tag_id\tutc\tlc\tlat2\tlon2\tlat1\tlon1", f"A\t{WHEN}\t3\t40\t20\t52.25\t356.5"),
    "argos web": (
        "Platform ID No.,Latitude,Longitude,Msg Date,Loc. date=yyyy/MM/dd HH:mm:ss",
        "A,52.25,-3.5,2020/01/31 10:33:00,2020/01/31 10:30:00",
    ),
    "acoustic": ("TRANSMITTER,DATETIME,X,Y,LAT,LON,HPE", f"A,{WHEN},1020.5,998.1,52.25,-3.5,4"),
    "logger": ("Name,Date,Time,Latitude,N/S,Longitude,E/W", "A,2020/01/31,1030,5215.0,N,330.0,W"),
    "parts": ("bird,year,month,day,time,lat,Long (W)", "A,2020,1,31,10:30,52.25,3.5"),
    "angles": ("id;time;lat;lon", f"A;{WHEN};52°15,0'N;W 3 30 00"),
    "spaces": ("id   date   time   lat  lon", "A  31/01/20 10:30  52.25  -3.5"),
}


@pytest.mark.parametrize("vendor", VENDORS)
def test_vendors(typed, vendor):
    fixes = typed(*VENDORS[vendor])
    assert (fixes.id[0], fixes.x[0], fixes.y[0]) == ("A", -3.5, 52.25)
    assert fixes.time[0] == np.datetime64(WHEN)
    assert fixes.usable.all()


def test_named_columns_win(typed):
    fixes = typed(
        "id,who,lon,lat,a,b,Seen",
        f"1,A,0,0,3,4,{WHEN}",
        x="A",
        y="b",
        id="WHO",
        time="seen",
        crs=4326,
    )
    assert (fixes.id[0], fixes.x[0], fixes.y[0], fixes.time[0]) == ("A", 3, 4, np.datetime64(WHEN))


def test_a_column_that_numbers_rows_is_no_id(typed):
    assert set(typed("ID,lon,lat", *(f"{n},1,2" for n in range(9))).id) == {"typed"}


def test_an_empty_animal_column_gives_way_to_the_tag(typed):
    assert list(typed("animal,tag,lon,lat", ",t1,1,2", ",t2,1,3").id) == ["t1", "t2"]


def test_swapped_positions(typed):
    fixes = typed("lon,lat", "55.9,-123.6")
    assert (fixes.x[0], fixes.y[0]) == (-123.6, 55.9)
    assert typed("x,y", "5300000,500000", crs=32632).x[0] == 500_000


@pytest.mark.parametrize("lines", [("x,y", "3.5,52.1"), ("Longitude,Latitude", "500000,5300000")])
def test_what_is_not_plainly_degrees_needs_a_crs(typed, lines):
    with pytest.raises(InputError, match='crs="local"'):
        typed(*lines)
    assert typed(*lines, crs="EPSG:32632").crs.to_epsg() == 32632


def test_degrees_are_never_read_as_metres(typed):
    fixes = typed("lon,lat", "9.1,47.2", crs=32632)
    assert fixes.crs.is_geographic
    assert "--crs was not applied" in fixes.notes[1]


def test_utm_zones_that_change(typed):
    east, north = Transformer.from_crs(4326, 32633, always_xy=True).transform(12.01, 47)
    fixes = typed(
        "easting,northing,utm zone", "728000,5209000,32N", f"{east},{north},33N", crs=32632
    )
    expected = Transformer.from_crs(4326, 32632, always_xy=True).transform(12.01, 47)
    assert (fixes.x[0], fixes.x[1], fixes.y[1]) == pytest.approx((728_000, *expected), abs=0.01)


@pytest.mark.parametrize(
    ("column", "bad", "good", "reason"),
    [
        ("visible", "FALSE", "true", "marked_bad"),
        ("manually-marked-outlier", "true", "", "marked_bad"),
        ("Predeployment Data", "Yes", "No", "not_deployed"),
        ("occurrenceStatus", "absent", "present", "marked_bad"),
        ("argos:lc", "Z", "B", "argos_z"),
        ("GPS Fix Attempt", "Failed", "Succeeded", "failed_fix"),
        ("FixType", "No Fix", "GPS-2D", "failed_fix"),
    ],
)
def test_rows_that_the_source_condemns(typed, reasons, column, bad, good, reason):
    assert reasons(typed(f"lon,lat,{column}", f"1,2,{good}", f"1,3,{bad}")) == {1: reason}


def test_positions_that_cannot_be(typed, reasons):
    fixes = typed("lon,lat", "1,2", "1,2", "1,2", "0,0", "1,155", "400,2", ",2")
    assert list(reasons(fixes).values()) == [
        "zero_position",
        "impossible_position",
        "impossible_position",
        "no_position",
    ]
    assert typed("x,y", "0,0", crs="local").usable.all()


def test_argos_errors_fall_back_row_by_row(typed):
    header = "lon,lat,Quality,Error radius,Error Semi-major axis,Error Semi-minor axis"
    fixes = typed(header, "1,2,1,500,800,600", "1,2,A,500,,", "1,2,3,,,", "1,2,,,,")
    assert fixes.error == pytest.approx([500, 500 / 2**0.5, 490 / 1.51, 30])


def test_dop_and_the_users_own_error(typed, reasons):
    lines = ("lon,lat,HDOP,sd", "1,2,2,5", "1,2,8,6", "1,2,,7")
    assert typed(*lines).error * 2**0.5 == pytest.approx([20, 80, 50])
    assert typed(*lines, location_error="SD").error.tolist() == [5, 6, 7]
    assert typed(*lines, location_error="12").error.tolist() == [12] * 3
    assert typed(*lines, location_error="none").error is None
    assert reasons(typed(*lines, max_dop=5)) == {1: "max_dop"}


@pytest.mark.parametrize("nothing", ["N/A", "NA", "-", "unknown", "?"])
def test_a_placeholder_is_no_id(typed, nothing):
    assert list(typed("animal,tag,lon,lat", f"{nothing},t1,1,2").id) == ["t1"]
    assert list(typed("animal,lon,lat", f"{nothing},1,2").id) == ["typed"]


def test_nameless_animals_go_by_their_tags(typed):
    assert list(typed("animal,tag,lon,lat", "A,t1,1,2", "N/A,t2,1,3").id) == ["A", "t2"]
    lines = ("tag,ring,lon,lat", "t1,R1,1,2", "t1,R2,1,3", "t2,,1,4")
    assert list(typed(*lines).id) == ["R1", "R2", "t2"]
