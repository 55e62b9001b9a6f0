"""The methods paragraph says what was done, and nothing else."""

import re

import numpy as np
import pandas as pd
import pytest
import shapely

import homerange as hr
from homerange.estimators.sources import SOURCES
from homerange.report.methods import methods
from homerange.report.paragraph import references
from tests.samples import ORIGIN, cloud, points

CLAIMS = {
    "models": "compared by AICc",
    "independent": "treated as independent",
    "time weights": "weighted optimally",
    "column": "weighted by the variable “w”",
    "smoothing": "corrected for kernel smoothing",
    "own correction": "homerange's own",
    "limits": "95% confidence limits",
    "dates": "tracked from",
    "period": "kept only fixes taken from 2024-01-02 to 2024-01-04",
    "boundary": "inside a boundary",
    "moved": "moved to the edge (n = 1)",
    "shift": "shift of range",
    "trips": "fixes on trips",
    "path": "evenly spaced",
    "gaps": "not bridged",
    "failed": "No estimate could be made",
    "areas": "Areas were measured",
}
AKDE = {"models", "time weights", "smoothing", "limits", "dates", "areas"}
FLEMING = ["Fleming and Calabrese 2017", *(f"Fleming et al. {y}" for y in (2015, 2018, 2019))]
CLASSIC = {"independent", "dates", "areas"}


def paragraph(ranges):
    return " ".join(methods(ranges.run, list(ranges.values())))


def check(ranges, claims, works):
    text = paragraph(ranges)
    assert {name for name, words in CLAIMS.items() if words in text} == claims
    assert re.findall(r" (?:nan|inf|None|0 m)\b", text) == []
    assert references(SOURCES, text) == [SOURCES[work] for work in sorted(works)]
    assert len(re.findall(r"[a-z.] (?:19|20)\d\d\)", text)) == len(works)
    return text


def walk(n=150):
    xy = cloud(n, sigma=300)
    for at in range(1, n):
        xy[at] += 0.7 * xy[at - 1]
    return xy


def track(xy=None, **columns):
    xy = walk() if xy is None else xy
    return points(xy, seconds=3600 * np.arange(len(xy)), **columns)


@pytest.mark.parametrize(
    ("options", "claims", "works"),
    [
        ({}, AKDE | {"own correction"}, FLEMING),
        ({"bandwidth": "akde"}, AKDE, FLEMING),
        (
            {"bandwidth": "akde", "weights": "w"},
            AKDE - {"time weights"} | {"column"},
            [work for work in FLEMING if "2018" not in work],
        ),
        ({"bandwidth": "href"}, CLASSIC, ["Worton 1989"]),
        ({"bandwidth": "plugin"}, CLASSIC, ["Worton 1989", "Duong and Hazelton 2003"]),
        ({"method": "mcp"}, {"dates", "areas"}, ["Mohr 1947"]),
        ({"method": "locoh"}, {"dates", "areas"}, ["Getz et al. 2007"]),
        ({"method": "bridge"}, {"dates", "areas"}, ["Horne et al. 2007"]),
        (
            {"method": "bridge", "dynamic": True},
            {"dates", "areas"},
            ["Horne et al. 2007", "Kranstauber et al. 2012"],
        ),
    ],
)
def test_each_method(options, claims, works):
    check(hr.estimate(track(w=np.linspace(1, 2, 150)), **options), claims, works)


def test_no_times_means_no_model_selection():
    claims = {"independent", "smoothing", "own correction", "limits", "areas"}
    check(hr.estimate(points(cloud(40))), claims, ["Worton 1989", FLEMING[0]])
    check(hr.estimate(points(walk()), bandwidth="akde"), AKDE - {"dates"} | {"path"}, FLEMING)


def test_failed_groups_are_named_and_describe_no_method():
    few = track(cloud(3), id="b")
    text = check(
        hr.estimate(pd.concat([track(), few]), bandwidth=80), CLASSIC | {"failed"}, ["Worton 1989"]
    )
    assert "(h = 80.0 m)" in text
    assert "made for b, because there were too few usable fixes" in text
    assert "We estimated" not in check(hr.estimate(few, bandwidth="href"), {"failed"}, [])


def test_dates_are_those_of_the_fixes_used():
    ranges = hr.estimate(track(), method="mcp", start="2024-01-02", end="2024-01-04")
    text = check(ranges, {"period", "dates", "areas"}, ["Mohr 1947"])
    assert "1 animal, tracked from 2 January 2024 to 4 January 2024" in text


def test_a_boundary():
    xy = walk()
    fence = shapely.box(*ORIGIN - 9000, ORIGIN[0] + xy[:, 0].max() - 5, ORIGIN[1] + 9000)
    ranges = hr.estimate(track(xy), bandwidth=200, boundary=fence)
    check(ranges, CLASSIC | {"boundary", "moved"}, ["Worton 1989"])


def test_a_shifted_animal_has_the_models_of_its_ranges_when_opened_too(tmp_path):
    xy = walk(600)
    xy[300:] += 30_000
    ranges = hr.estimate(track(xy))
    text = check(ranges, AKDE | {"own correction", "shift"}, FLEMING)
    assert "Ornstein–Uhlenbeck in 2 fits" in text
    ranges.save(tmp_path, pictures=False)
    assert paragraph(hr.open(tmp_path)) == text
