"""The quick ways to a PNG give what the slow ways do."""

import io
import pickle
from functools import partial

import cloudpickle
import numpy as np
import pandas as pd
import pytest
from matplotlib import colormaps
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from PIL import Image

import homerange as hr
from homerange.plot.album import Page, album_in
from homerange.plot.heat.figures import portraits
from homerange.plot.heat.scales import Showing
from homerange.plot.png import png
from homerange.plot.shading import shade


@pytest.fixture(scope="module")
def squad():
    """B stands still, and so has a colour scale of his own."""
    spreads = np.repeat([9, 0.1, 8], 40)[:, None]
    x, y = np.random.default_rng(0).normal((50, 34), spreads, (120, 2)).T
    table = pd.DataFrame({"player": np.repeat(list("ABC"), 40), "x": x, "y": y})
    return hr.heatmap(table, scale="share", bandwidth=3, title="Cup")


@pytest.mark.parametrize(("alpha", "mode"), [(255, "RGB"), (254, "RGBA")])
def test_a_png_reads_back_whole(alpha, mode):
    pixels = np.random.default_rng(0).integers(0, 256, (5, 7, 4), np.uint8)
    pixels[..., 3], pixels[4, 6, 3] = 255, alpha
    Image.open(io.BytesIO(png(pixels, 144))).verify()
    image = Image.open(io.BytesIO(png(pixels, 144)))
    assert (image.mode, image.info["dpi"]) == (mode, pytest.approx((144, 144), abs=0.02))
    assert (np.asarray(image.convert("RGBA")) == pixels).all()


@pytest.mark.parametrize(
    "view",
    [
        {"xlim": (-10, 70), "ylim": (-10, 50)},
        {"xlim": (45, 10), "ylim": (5, 50)},
        {"xlim": (20, 70), "ylim": (30, -10)},
        {"xlim": (100, 150), "ylim": (0, 50)},
        {"xlim": (1, 50), "xscale": "log", "aspect": "auto"},
    ],
)
def test_shading_is_what_imshow_draws(view):
    y, x = np.mgrid[:20, :30]
    values, grey = np.exp(-((x - 20) ** 2 + (y - 6) ** 2) / 90), colormaps["gray_r"]
    ours, theirs = (Figure((3, 3)).add_axes((0, 0, 1, 1)) for _ in range(2))
    shade(ours, values, (0, 0, 60, 40), grey, Normalize(0.1, 0.9))
    smooth = {"interpolation": "bilinear", "interpolation_stage": "data", "origin": "lower"}
    theirs.imshow(values, grey, Normalize(0.1, 0.9), extent=(0, 60, 0, 40), **smooth)
    for ax in (ours, theirs):
        ax.set(**view)
        ax.set_axis_off()
    difference = Page(ours.figure).pixels(80).astype(int) - Page(theirs.figure).pixels(80)
    assert np.quantile(np.abs(difference), 0.99) <= 2


def test_a_used_page_keeps_nothing_of_the_last_player(squad):
    showing = Showing.of(squad.run, maps := list(squad.values()))
    assert showing.scale(squad["B"]).get_clim() != showing.scale().get_clim()
    used = {m.id: page.pixels(40) for m, page in portraits(maps, showing, show_fixes=True)}
    for id in "BC":
        _, page = next(portraits([squad[id]], showing, show_fixes=True))
        assert (used[id] == Page(page.figure).pixels(40)).all()


def test_maps_that_the_report_leaves_out_get_their_picture_with_its_points(
    squad, tmp_path, monkeypatch
):
    for module in ("folder", "pictures"):
        monkeypatch.setattr(f"homerange.store.{module}.MOST_PICTURED", 1)
    marked = {}

    def add(_, page, name, dpi):
        marked[name] = max(len(each.get_offsets()) for each in page.figure.axes[0].collections)

    monkeypatch.setattr("homerange.plot.album.Album.add", add)
    squad.save(tmp_path)
    assert [marked[f"heatmaps/{id}"] for id in "ABC"] == [40] * 3
    assert "The first 1 are shown" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_picture_that_cannot_be_written_fails_the_run(tmp_path):
    (tmp_path / "map.png").mkdir()
    with pytest.raises(OSError, match=r"map\.png"), album_in(tmp_path, ()) as album:
        album.add(Figure((1, 1)), "map")


def test_a_comparison_has_the_title_and_no_background(tmp_path):
    table = pd.DataFrame({"player": ["A", "B"], "x": [30, 70], "y": [20, 40]})
    difference = hr.heatmap(table, title="Cup", transparent=True).difference("A", "B")
    assert difference.plot(Figure().add_subplot()).get_title().startswith("Cup: A against B")
    difference.save(tmp_path / "a.png")
    assert np.median(np.asarray(Image.open(tmp_path / "a.png"))[..., 3]) <= 2


@pytest.mark.parametrize("kind", ["animals", "players"])
def test_a_picture_that_is_sent_to_a_worker_is_the_same(deer_file, tmp_path, monkeypatch, kind):
    def sent(function, items, *_):
        return (pickle.loads(cloudpickle.dumps(partial(function, each)))() for each in items)

    if kind == "animals":
        results = hr.estimate(deer_file, bandwidth="href", end="2024-04-10")
        options = {"underlay": deer_file.with_name("simulated_lake.geojson")}
    else:
        match = deer_file.with_name("simulated_match.csv")
        results, options = hr.heatmap(match, players="Home 7,Home 9", scale="total"), {}
    results.save(tmp_path / "here", **options)
    monkeypatch.setattr("homerange.store.pictures.run_all", sent)
    results.save(tmp_path / "sent", **options)
    here, there = (
        [p.read_bytes() for p in sorted((tmp_path / n).rglob("*.png"))] for n in ("here", "sent")
    )
    assert len(here) > 1
    assert here == there
