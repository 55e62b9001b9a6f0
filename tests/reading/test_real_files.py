from collections import Counter

import numpy as np
import pytest

READINGS = {
    "buffalo.csv": (17_342, 6, {}),
    "fisher.csv": (14_230, 4, {}),
    "boar.csv": (119, 4, {}),
    "simulated.csv": (2680, 5, {}),
    "movebank_barnacle_geese.csv": (6853, 7, {"carried": 46, "still_at_end": 86}),
    "masked_boobies.csv.gz": (48_849, 16, {}),
    "maned_wolves.csv.gz": (33_078, 8, {}),
    "lotek_from_collar.csv": (13, 1, {"zero_position": 1}),
    "vectronic_api.csv": (645, 1, {"no_position": 609}),
    "wc_locations_bearded_seal.csv": (9698, 1, {"argos_z": 9, "repeat": 1}),
    "spotted_seal_dateline.parquet": (1007, 1, {}),
    "igotu_booby.csv": (1725, 1, {"no_time": 1}),
}
CRS = {"maned_wolves.csv.gz": "local", "boar.csv": "local", "simulated.csv": "EPSG:32632"}


@pytest.mark.parametrize("name", READINGS)
def test_rows_animals_and_exclusions(animals, read, reasons, name):
    fixes = read(animals / name, crs=CRS.get(name))
    assert (len(fixes), len(fixes.tracks()), Counter(reasons(fixes).values())) == READINGS[name]


@pytest.mark.parametrize(
    ("name", "row", "line", "time", "animal"),
    [
        ("boar.csv", 0, 2, "1993-07-01", "Brock"),
        ("lotek_from_collar.csv", 0, 6, "2017-12-19T08:01", "lotek_from_collar"),
        ("vectronic_api.csv", 140, 142, "2017-09-25T12:30:08", "1000001"),
        ("wc_locations_bearded_seal.csv", 0, 2, "2011-06-16T15:00", "EB2011_3000_10A0219"),
        ("spotted_seal_dateline.parquet", 0, 1, "2018-04-10T00:07", "PL2018_1002"),
        ("igotu_booby.csv", 1724, 1726, "2016-07-01T10:51:13", "igotu_booby"),
    ],
)
def test_times_and_ids(animals, read, name, row, line, time, animal):
    fixes = read(animals / name, crs=CRS.get(name))
    assert (fixes.row[row], fixes.time[row], fixes.id[row]) == (line, np.datetime64(time), animal)


def test_caribou_workbook(animals, read, reasons):
    fixes = read(animals / "movebank_caribou.xlsx", keep=[])
    assert (len(fixes), len(fixes.tracks())) == (17_197, 11)
    assert fixes.time[0] == np.datetime64("2013-09-23T10:01")
    assert np.isnat(fixes.time).sum() == 5
    assert fixes.x[fixes.usable].max() < -120
    assert Counter(reasons(fixes).values()) == {
        "no_position": 2,
        "impossible_position": 1,
        "spike": 2,
        "no_time": 5,
    }


def test_booby_deployment(animals, read):
    fixes = read(animals / "igotu_booby.csv", start="2016-06-25 16:25", end="2016-06-29 09:32")
    assert fixes.usable.sum() == 996
