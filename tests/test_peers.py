"""The real files, against the results of adehabitatHR, ks and ctmm."""

from functools import cache

import numpy as np
import pytest

import homerange as hr

CRS = {"boar": "local", "simulated": 32632}
REAL = ["boar", "buffalo", "fisher"]


@pytest.fixture(scope="module")
def fixes(animals):
    return cache(lambda name: hr.read(animals / f"{name}.csv", crs=CRS.get(name)))


def one(frame, id, **options):
    return hr.estimate(frame[frame["id"] == id], **options)[id]


@pytest.mark.parametrize("name", REAL)
def test_classic_estimates(fixes, reference, name):
    href, plugin = (hr.estimate(fixes(name), bandwidth=rule) for rule in ("href", "plugin"))
    mcp = hr.estimate(fixes(name), method="mcp", levels=(95, 100))
    for id, theirs in reference(f"kde_{name}").items():
        compact = one(
            fixes(name), id, kernel="epanechnikov", bandwidth=theirs["href_epanechnikov_m"]
        )
        assert href[id].h == pytest.approx(theirs["href_m"], rel=0.001)
        assert plugin[id].h == pytest.approx(
            np.linalg.det(theirs["ks_plugin_m2"]) ** 0.25, rel=0.05
        )
        for ours, field, within in (
            (href[id], "href_gaussian_m2", 0.005),
            (compact, "href_epanechnikov_m2", 0.005),
            (mcp[id], "mcp_m2", 1e-4),
        ):
            for level, area in theirs[field].items():
                assert ours.area(int(level)) == pytest.approx(area, rel=within)


@pytest.mark.parametrize("name", ["buffalo", "fisher", "simulated"])
def test_ctmm(fixes, reference, name):
    for id, theirs in reference(f"ctmm_{name}").items():
        error = 300 if id == "noisy" else None
        ours = one(fixes(name), id, weights="equal", location_error=error)
        assert ours.model.name.split()[0] == theirs["model"].split()[0]
        assert ours.n_eff == pytest.approx(theirs["dof_area"], rel=0.2)
        assert ours.status == ("unbounded" if id == "Gabs" else "ok")
        for level in (50, 95):
            assert ours.area(level) == pytest.approx(theirs[f"akde{level}_m2"][1], rel=0.05)
        if "weighted_akde95_m2" in theirs:
            default = one(fixes(name), id, location_error=error)
            assert default.area() == pytest.approx(theirs["weighted_akde95_m2"][1], rel=0.05)


@pytest.mark.parametrize("name", ["buffalo", "fisher"])
def test_half_a_track_gives_a_sensible_area(fixes, name):
    ranges = hr.estimate(fixes(name), levels=[95])
    halves = hr.compare(ranges, methods=["auto"])
    assert (halves["area_m2"] < 10 * ranges.summary()["area_m2"]).all()


def test_locoh_and_overlap(fixes, reference):
    theirs = reference("other")
    hulls = hr.estimate(fixes("boar"), method="locoh", neighbours=8, levels=[100])
    assert {id: each.area(100) for id, each in hulls.items()} == pytest.approx(
        theirs["boar_locoh_k8_100_m2"], rel=0.005
    )
    for row in hr.overlap(hr.estimate(fixes("boar"), bandwidth="href")).to_dict("records"):
        for index, table in theirs["boar_overlap"].items():
            assert row[index.lower()] == pytest.approx(table[row["id_a"]][row["id_b"]], abs=0.01)


@pytest.mark.parametrize(("name", "id"), [("buffalo", "Gabs"), ("fisher", "Lucile")])
def test_bridge(fixes, reference, name, id):
    theirs = reference("other")["bridge"][id]
    ours = one(fixes(name), id, method="bridge", max_gap="none", location_error=20)
    assert ours.fitted["sigma_m_per_sqrt_s"] == pytest.approx(theirs["sig1_m_per_sqrt_s"], rel=0.01)
    for level, area in theirs["area_m2"].items():
        assert ours.area(int(level)) == pytest.approx(area, rel=0.03)


BOOBY = {"start": "2016-06-25 16:25", "end": "2016-06-29 09:32"}


@pytest.mark.parametrize(
    ("file", "options", "statuses"),
    [
        ("boar.csv", {"crs": "local"}, {"ok"}),
        ("movebank_barnacle_geese.csv", {}, {"unbounded"}),
        ("movebank_caribou.xlsx", {}, {"ok", "unbounded"}),
        ("lotek_from_collar.csv", {}, {"ok"}),
        ("vectronic_api.csv", {}, {"ok"}),
        ("wc_locations_bearded_seal.csv", {}, {"unbounded"}),
        ("spotted_seal_dateline.parquet", {}, {"unbounded"}),
        ("igotu_booby.csv", BOOBY, {"unbounded"}),
    ],
)
def test_every_file_runs_through_the_default(animals, file, options, statuses):
    ranges = hr.estimate(animals / file, **options)
    table = ranges.isopleths([95])
    assert set(table["status"]) == statuses
    assert table.is_valid.all()
    assert table["n"].sum() + len(ranges.excluded()) == ranges.run.rows_read
