import geopandas
import numpy as np
import pandas as pd
import pytest
import rasterio
import shapely
from click.testing import CliRunner
from matplotlib.figure import Figure

import homerange as hr
from homerange.cli.heatmap import heatmap


def drawn(maps, **style):
    """The picture as rows of pixels."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    canvas = FigureCanvasAgg(Figure((4, 4), dpi=60))
    ax = canvas.figure.add_subplot()
    assert maps.plot(ax, show_fixes=False, **style) is ax
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())[..., :3].astype(int)


@pytest.mark.parametrize("pitch", ["football", "rugby"])
@pytest.mark.parametrize("banded", [False, True])
@pytest.mark.parametrize(("vertical", "right"), [(False, True), (True, False)])
def test_a_left_winger_is_drawn_on_the_left_wing(pitch, banded, vertical, right):
    maps = hr.heatmap(pd.DataFrame({"x": [85], "y": [58]}), pitch=pitch)
    pixels = drawn(maps, banded=banded, vertical=vertical)
    rows, columns = np.nonzero(pixels[..., 0] - pixels[..., 2] > 100)
    assert rows.max() < 125
    assert columns.min() > 125 if right else columns.max() < 125


@pytest.mark.parametrize("vertical", [False, True])
@pytest.mark.parametrize(("length", "width"), [(105, 68), (100, 64)])
def test_football_is_marked_as_the_laws_say(length, width, vertical):
    maps = hr.heatmap(pd.DataFrame({"x": [85], "y": [58]}), pitch=(length, width))
    ax = maps.plot(Figure().add_subplot(), vertical=vertical, outlines=False, show_fixes=False)
    lines, spots = (
        [path.vertices[:, :: -1 if vertical else 1] for path in layer.get_paths()]
        for layer in ax.collections
    )
    half, diagonal = width / 2, np.sqrt(0.5)
    corner_arc, goal, halfway = (diagonal, diagonal), (-2, half + 3.66), (length / 2, 1)
    boxes = [(5.5, half + 9.16), (16.5, half + 20.16)]
    circles = [(11 + 9.15, half), (length / 2 - 9.15, half)]
    marks = np.array([corner_arc, goal, halfway, *boxes, *circles, (0, 5), (5, 0)])
    for points in (marks, (length, width) - marks):
        assert shapely.distance(shapely.points(points), shapely.MultiLineString(lines)).max() < 0.01
    centres = {shapely.Polygon(spot).centroid.coords[0] for spot in spots}
    assert np.unique(np.round(list(centres), 6), axis=0).tolist() == [
        [x, half] for x in (11, length / 2, length - 11)
    ]


def test_the_sheet_has_one_scale_and_a_row_for_each_team(maps):
    figure = maps.sheet([f"{team} {n}" for team in ("Home", "Away") for n in range(1, 6)])
    panels = [ax for ax in figure.axes if ax.images]
    assert len(panels) == 10
    assert len({ax.images[0].get_clim() for ax in panels}) == 1
    assert panels[5].get_position().x0 == panels[0].get_position().x0
    assert all(any("Attack" in text.get_text() for text in ax.texts) for ax in panels)


def test_several_maps_share_the_users_axes(maps):
    ax = maps.plot(Figure().add_subplot(), ids=["Home 7", "Home 9"], theme="dark")
    assert [inset.get_title() for inset in ax.child_axes] == ["Home 7", "Home 9"]
    difference = maps.difference("Home 7", "Home 9")
    low, high = difference.plot(Figure().add_subplot()).images[0].get_clim()
    assert -low == high > 0
    with pytest.raises(hr.InputError, match="viridis"):
        maps.plot(ax, ids="Home 7", colours="heat")


def test_any_text_is_an_id(tmp_path):
    ids = ["$a^$", "../x", "y" * 300]
    maps = hr.heatmap(pd.DataFrame({"player": ids, "team": "$_", "x": 9, "y": 9}), pitch="futsal")
    maps.save(tmp_path / "out")
    assert len(list((tmp_path / "out" / "heatmaps").iterdir())) == 3
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_the_command_writes_the_folder(match_file, tmp_path):
    options = ["--players", "Home 7", "--by", "player,period", "--picture-formats", "svg,pdf"]
    options += ["--difference", "Home 7_2,Home 7_1", "-o", str(tmp_path)]
    result = CliRunner().invoke(heatmap, [str(match_file), *options])
    assert result.exit_code == 0, result.output
    summary = pd.read_csv(tmp_path / "summary.csv")
    assert summary["n"].tolist() == [270] * 4
    assert list(geopandas.read_file(tmp_path / "isopleths.shp"))[:-1] == list(summary)
    for stem in ("map", "difference", "heatmaps/Home 7_1"):
        for suffix, start in (("png", b"\x89PNG"), ("svg", b"<?xm"), ("pdf", b"%PDF")):
            assert (tmp_path / f"{stem}.{suffix}").read_bytes()[:4] == start
    bands = []
    for name in ("difference", "rasters/Home 7_2", "rasters/Home 7_1"):
        with rasterio.open(tmp_path / f"{name}.tif") as raster:
            assert tuple(raster.bounds) == (0, 0, 105, 68)
            bands.append(raster.read(1))
    assert bands[0] == pytest.approx(bands[1] - bands[2], abs=1e-8)


def test_the_command_refuses_an_unknown_pair(match_file, tmp_path):
    options = ["--difference", "Home 7,Nobody", "-o", str(tmp_path / "out")]
    result = CliRunner().invoke(heatmap, [str(match_file), *options])
    assert (result.exit_code, "'Away 1'" in result.output) == (2, True)
    assert not (tmp_path / "out").exists()
