"""Simulated and real tracks, against the results of adehabitatHR, ks and ctmm.

peers/ holds five simulated tracks, the results of ctmm 1.3.1 on them (ctmm.select, then akde), and
those that benchmarks/references.R writes. The tolerances are the differences that
docs/accuracy-and-speed.md states, rounded up.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import homerange as hr

PEERS = Path(__file__).parent / "peers"


@pytest.fixture(scope="module")
def fixes(request):
    @cache
    def read(name):
        if name == "simulated":
            return hr.read(PEERS / "simulated.csv.gz", crs=32632)
        path = request.getfixturevalue("animals") / f"{name}.csv"
        return hr.read(path, crs="local" if name == "boar" else None)

    return read


@pytest.fixture
def results(request):
    """A peer's results. Only those for real tracks need the shared folder."""

    def read(kind, name):
        if name == "simulated":
            return json.loads((PEERS / f"{kind}_simulated.json").read_text())
        return request.getfixturevalue("reference")(kind if kind == "other" else f"{kind}_{name}")

    return read


def one(frame, id, **options):
    return hr.estimate(frame[frame["id"] == id], **options)[id]


@pytest.mark.parametrize("name", ["simulated", "boar", "buffalo", "fisher"])
def test_classic_estimates(fixes, results, name):
    href, plugin = (hr.estimate(fixes(name), bandwidth=rule) for rule in ("href", "plugin-ks"))
    mcp = hr.estimate(fixes(name), method="mcp", levels=(95, 100))
    assert set(href) == set(results("kde", name))
    for id, theirs in results("kde", name).items():
        compact = one(
            fixes(name), id, kernel="epanechnikov", bandwidth=theirs["href_epanechnikov_m"]
        )
        assert href[id].h == pytest.approx(theirs["href_m"], rel=1e-5)
        assert plugin[id].h == pytest.approx(
            np.linalg.det(theirs["ks_plugin_m2"]) ** 0.25, rel=0.016
        )
        for ours, field, within in (
            (href[id], "href_gaussian_m2", 0.0012),
            (compact, "href_epanechnikov_m2", 0.0012),
            (mcp[id], "mcp_m2", 1e-5),
        ):
            for level, area in theirs[field].items():
                assert ours.area(int(level)) == pytest.approx(area, rel=within)


@pytest.mark.parametrize("name", ["simulated", "buffalo", "fisher"])
def test_ctmm(fixes, results, name):
    for id, theirs in results("ctmm", name).items():
        error = 300 if id == "noisy" else None
        ours = one(fixes(name), id, bandwidth="akde", weights="equal", location_error=error)
        model = theirs["model"].replace("anisotropic", "elliptical").replace("error", "with error")
        assert (ours.model.name, ours.n) == (model, theirs["n"])
        count = theirs["dof_area"]
        assert ours.n_eff == pytest.approx(count, rel=0.024 if count > 10 else 0.13)
        assert ours.status == ("unbounded" if id == "Gabs" else "ok")
        for level in (50, 95):
            area = theirs[f"akde{level}_m2"][1]
            assert ours.area(level) == pytest.approx(area, rel=0.023 if error else 0.0019)
        if "weighted_akde95_m2" in theirs:
            weighted = one(fixes(name), id, bandwidth="akde", location_error=error)
            assert weighted.area() == pytest.approx(theirs["weighted_akde95_m2"][1], rel=0.03)


@pytest.mark.parametrize("name", ["buffalo", "fisher"])
def test_half_a_track_gives_a_sensible_area(fixes, name):
    ranges = hr.estimate(fixes(name), levels=[95])
    halves = hr.compare(ranges, methods=["auto"])
    assert (halves["area_m2"] < 10 * ranges.summary()["area_m2"]).all()


@pytest.mark.parametrize("name", ["simulated", "boar"])
def test_locoh(fixes, results, name):
    hulls = hr.estimate(fixes(name), method="locoh", neighbours=8, levels=[100])
    assert {id: each.area(100) for id, each in hulls.items()} == pytest.approx(
        results("other", name)[f"{name}_locoh_k8_100_m2"], rel=1e-5
    )


@pytest.mark.parametrize(("name", "pairs", "udoi"), [("simulated", 20, 0.004), ("boar", 12, 0.002)])
def test_overlap(fixes, results, name, pairs, udoi):
    rows = hr.overlap(hr.estimate(fixes(name), bandwidth="href")).to_dict("records")
    assert len(rows) == pairs
    for index, table in results("other", name)[f"{name}_overlap"].items():
        assert [row[index.lower()] for row in rows] == pytest.approx(
            [table[row["id_a"]][row["id_b"]] for row in rows],
            abs=udoi if index == "UDOI" else 0.002,
        )


@pytest.mark.parametrize(
    ("name", "id"),
    [("simulated", "ou"), ("simulated", "uneven"), ("buffalo", "Gabs"), ("fisher", "Lucile")],
)
def test_bridge(fixes, results, name, id):
    theirs, track = results("other", name)["bridge"][id], fixes(name).query("id == @id")
    ours, shifted = (
        one(track[first:], id, method="bridge", max_gap="none", location_error=20)
        for first in (0, 1)
    )
    # We leave out every second fix, as Horne et al. do, and adehabitatHR leaves out each in turn.
    # Starting one fix later gives the other half of its terms.
    variance = np.mean([each.fitted["sigma_m_per_sqrt_s"] ** 2 for each in (ours, shifted)])
    assert np.sqrt(variance) == pytest.approx(theirs["sig1_m_per_sqrt_s"], rel=0.006)
    for level, area in theirs["area_m2"].items():
        assert ours.area(int(level)) == pytest.approx(area, rel=0.03)


BOOBY = {"start": "2016-06-25 16:25", "end": "2016-06-29 09:32"}


@pytest.mark.parametrize(
    ("file", "options", "statuses"),
    [
        ("boar.csv", {"crs": "local"}, {"ok"}),
        ("movebank_barnacle_geese.csv", {}, {"shifted"}),
        ("movebank_caribou.xlsx", {}, {"ok", "unbounded", "shifted"}),
        ("lotek_from_collar.csv", {}, {"unbounded"}),
        ("vectronic_api.csv", {}, {"one_position"}),
        ("wc_locations_bearded_seal.csv", {}, {"shifted"}),
        ("spotted_seal_dateline.parquet", {}, {"unbounded"}),
        ("igotu_booby.csv", BOOBY, {"central_place"}),
    ],
)
def test_every_file_runs_through_the_default(animals, file, options, statuses):
    ranges = hr.estimate(animals / file, **options)
    table = ranges.isopleths([95])
    assert set(table["status"]) == statuses
    assert (table.is_valid == table["area_m2"].notna()).all()
    assert table["n"].sum() + len(ranges.excluded()) == ranges.run.rows_read
