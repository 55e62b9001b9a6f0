"""Colour must not reward doing less."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import rasterio
from click.testing import CliRunner
from matplotlib.figure import Figure
from matplotlib.text import Text

import homerange as hr
from homerange.cli.heatmap import heatmap


def image(maps, id, **style):
    return maps.plot(Figure().add_subplot(), ids=id, **style).images[0]


def amount(picture):
    """What the colours add up to, on cells of 1 m² and a key per 100 m²."""
    return float(picture.get_array().sum()) / 100


def texts(figure):
    return [text.get_text() for text in figure.findobj(Text)]


@pytest.fixture(scope="module")
def xg():
    """Twenty spread-out chances of 0.15 against two of 0.05 side by side."""
    x, y = np.random.default_rng(1).normal((90, 34), (4, 7), (20, 2)).T
    rovers = pd.DataFrame({"team": "Rovers", "x": x, "y": y, "xG": 0.15})
    wanderers = pd.DataFrame({"team": "Wanderers", "x": [94, 95], "y": [33, 35], "xG": 0.05})
    shots = pd.concat([rovers, wanderers]).assign(type="Shot")
    return hr.heatmap(shots, by="team", weights="xG", attacking="right")


def test_more_xg_is_hotter_and_both_totals_are_shown(xg):
    assert xg.summary().groupby("id")["total"].first().tolist() == pytest.approx([3, 0.1])
    many, few = image(xg, "Rovers"), image(xg, "Wanderers")
    assert many.get_clim() == few.get_clim()
    assert many.get_array().max() > 10 * few.get_array().max()
    assert (amount(many), amount(few)) == pytest.approx((3, 0.1), rel=1e-5)
    shown = texts(xg.sheet())
    assert {"3.00 xG from 20 shots", "0.10 xG from 2 shots", "xG per 100 m²"} <= set(shown)
    assert shown.count("Small sample") == 2
    assert amount(image(xg, "Wanderers", scale="share")) == pytest.approx(100)
    assert image(xg, "Wanderers", colour_max=2.5).get_clim() == (0, 2.5)


def test_the_report_and_an_opened_folder_agree_with_the_pictures(xg, tmp_path):
    xg.save(tmp_path)
    with rasterio.open(tmp_path / "rasters" / "Wanderers.tif") as raster:
        assert raster.read(1).sum() == pytest.approx(1)
    opened, own = hr.open(tmp_path), image(xg, "Rovers")
    assert image(opened, "Rovers").get_clim() == pytest.approx(own.get_clim())
    assert texts(opened.sheet()) == texts(xg.sheet())
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    heat = json.loads(re.search(r"const figures = (.*);", page)[1])[0][0]["data"][0]
    assert heat["zmax"] == pytest.approx(own.get_clim()[1])
    assert np.sum(heat["z"]) * 4 / 100 == pytest.approx(3, rel=0.01)
    assert "3.00 xG from 20 shots" in page


def sprint(rate):
    """Standing at x = 20, but for one run of 70 m in ten seconds."""
    time = np.arange(600 * rate) / rate
    running = (time >= 100) & (time < 110)
    x = np.where(running, 20 + 7 * (time - 100), 20)
    return pd.DataFrame(
        {"player": "Kit", "time": time, "x": x, "y": 30, "hsr_m": running * 7 / rate}
    )


def test_metres_run_have_their_total_and_their_mean():
    maps = hr.heatmap(sprint(10), weights="hsr_m")
    assert [maps["Kit"].extras[name] for name in ("mean_x", "total")] == pytest.approx([54.65, 70])
    assert "10 min played · 70 metres of hsr" in texts(maps.sheet())
    assert amount(image(maps, "Kit", scale="per90")) == pytest.approx(70 * 9)
    assert hr.heatmap(sprint(10))["Kit"].extras["total"] == pytest.approx(600)


def test_time_at_speed_is_an_amount_and_no_small_sample():
    maps = hr.heatmap(pd.concat([sprint(10), sprint(10).eval("time = time + 600")]), speed="5.5")
    assert {"Seconds per 100 m²", "Small sample"} & set(texts(maps.sheet())) == {
        "Seconds per 100 m²"
    }


def test_a_metre_counts_the_same_at_any_rate():
    vests = pd.concat([sprint(10), sprint(2).assign(player="Sam", y=50)]).assign(team="Rovers")
    found = hr.heatmap(vests, weights="hsr_m", by="team")["Rovers"].extras
    assert (found["total"], found["mean_y"]) == pytest.approx((140, 40))


def test_tracking_is_shown_as_shares_of_the_time(maps):
    assert amount(image(maps, "Home 7")) == pytest.approx(100)
    assert amount(image(maps, "Home 7", scale="total")) == pytest.approx(5400)
    assert "Small sample" not in texts(maps.sheet(["Home 7", "Home 9"]))


def test_per_90_takes_minutes_from_a_column_and_is_refused_with_none():
    shots = pd.DataFrame({"player": list("AAB"), "x": 90, "y": 30, "minutes_played": [30, 30, 90]})
    maps = hr.heatmap(shots, scale="per90")
    assert [amount(image(maps, id)) for id in "AB"] == pytest.approx([6, 1])
    with pytest.raises(hr.InputError, match="minutes_played"):
        hr.heatmap(shots.drop(columns="minutes_played"), scale="per90")


def test_heat_maps_have_no_limit_polygons():
    assert "--limit-polygons" not in CliRunner().invoke(heatmap, ["--help"]).output
