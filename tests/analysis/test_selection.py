"""Selection ratios: used from the fixes, available from the ground."""

import geopandas
import numpy as np
import pandas as pd
import pytest
import rasterio
import shapely

import homerange as hr
from benchmarks.habitat import held
from tests.samples import ORIGIN, UTM, cloud, points

X, Y = np.meshgrid(np.arange(-5950, 6000, 100), np.arange(5950, -6000, -100))
STRIPES = (X // 200 % 2 + 1).astype("uint8")


def raster(path, values):
    transform = rasterio.Affine(100, 0, ORIGIN[0] - 6000, 0, -100, ORIGIN[1] + 6000)
    shape = {"width": 120, "height": 120, "count": 1, "dtype": values.dtype}
    with rasterio.open(path, "w", driver="GTiff", crs=UTM, transform=transform, **shape) as out:
        out.write(values, 1)
    return path


def choosy(seed=0, id="a"):
    """Every fix is in stripes of class 1, which are far narrower than the kernel."""
    xy = cloud(1000, seed)
    return points(xy[xy[:, 0] // 200 % 2 == 0], id=id)


@pytest.fixture(scope="module")
def ranges():
    return hr.estimate(choosy(), bandwidth="href", levels=[95])


def test_ground_that_is_never_entered_is_avoided_though_the_range_covers_it(ranges, tmp_path):
    table = hr.use(ranges, raster(tmp_path / "a.tif", STRIPES)).set_index("zone")
    assert table["mass"].tolist() == pytest.approx([0.5, 0.5], abs=0.03)
    assert table["used"].tolist() == pytest.approx([1, 0])
    assert table["ratio"]["1"] == pytest.approx(2, rel=0.05)
    assert table["ratio_low"]["1"] > 1.5
    assert 0 < table["ratio_high"]["2"] < 0.5


def test_a_burst_of_fixes_counts_for_its_time_alone():
    xy = np.vstack([cloud(200) - (5000, 0), cloud(200, seed=1) + np.array([5000, 0])])
    seconds = np.append(np.arange(200) * 3600, 200 * 3600 + np.arange(200) * 400)
    east = shapely.box(*ORIGIN - (0, 9e4), *ORIGIN + 9e4)
    table = hr.use(hr.estimate(points(xy, seconds=seconds), bandwidth="href"), east)
    assert table["used"].tolist() == pytest.approx([0.1, 0.1], abs=0.005)


def test_a_study_area_is_what_is_available(ranges):
    near, far = (shapely.Point(ORIGIN - (x, 0)).buffer(8e3) for x in (0, 2e4))
    zones = geopandas.GeoDataFrame({"name": ["near", "far"]}, geometry=[near, far], crs=UTM)
    table = hr.use(ranges, zones, study_area=near.union(far))
    assert table["ratio"].tolist() == pytest.approx([2, 0], abs=0.02)


def test_limits_hold_one_with_no_preference(tmp_path):
    assert held(6, 16, 0.3, tmp_path)["limits hold 1, %"] >= 85


LEGENDS = {
    "legend.csv": "rgb;clc;Wert;group;name\n#a00;312;1;green;Wald\n#0b0;231;2;green;Wiese\n",
    "a.tif.aux.xml": "<PAMDataset><PAMRasterBand band='1'><CategoryNames><Category/>"
    "<Category>Wald</Category><Category>Wiese</Category></CategoryNames></PAMRasterBand></PAMDataset>",
}


@pytest.mark.parametrize("name", LEGENDS)
def test_classes_take_their_names(ranges, name, tmp_path):
    cover = raster(tmp_path / "a.tif", STRIPES)
    (tmp_path / name).write_text(LEGENDS[name])
    legend = tmp_path / name if name.endswith(".csv") else None
    assert hr.use(ranges, cover, legend=legend)["zone"].tolist() == ["Wald", "Wiese"]
    if legend:
        assert hr.use(ranges, cover, legend=legend, column="group")["used"].tolist() == [1]


def test_a_legend_of_another_raster_is_refused(ranges, tmp_path):
    legend = pd.DataFrame({"code": [311, 312], "name": ["oak", "fir"]})
    with pytest.raises(hr.InputError, match="raster's values"):
        hr.use(ranges, raster(tmp_path / "a.tif", STRIPES), legend=legend)


def test_a_slope_is_cut_into_classes_and_many_patches_are_not(ranges, tmp_path):
    slope = raster(tmp_path / "a.tif", (1000 + X // 10).astype("int16"))
    assert hr.use(ranges, slope)["zone"][2] == "900 to 1000"
    halves = hr.use(ranges, slope, breaks=[1000])
    assert halves["zone"].tolist() == ["under 1000", "1000 and over"]
    assert halves["available"].tolist() == pytest.approx([0.5, 0.5], abs=0.05)
    patches = raster(tmp_path / "b.tif", (X // 600 * 100 + Y // 600).astype("int16"))
    assert "101" in hr.use(ranges, patches)["zone"].tolist()


def test_animals_are_the_sample_across_them(tmp_path):
    herd = hr.estimate(pd.concat([choosy(seed, str(seed)) for seed in range(4)]), bandwidth="href")
    use = hr.analyse(herd, "use", zones=raster(tmp_path / "a.tif", STRIPES))
    liked, shunned = use.tables["selection"].to_dict("records")
    assert (liked["animals"], shunned["ratio"]) == (4, 0)
    assert 1.7 < liked["ratio_low"] < liked["ratio"] <= liked["ratio_high"] < 2.1
    assert 0 < shunned["ratio_high"] < 0.2
    assert "Selection ratio" in use.plot().get_xlabel()


def test_a_folder_without_its_fixes_gives_the_make_up_and_says_so(ranges, tmp_path):
    ranges.save(tmp_path / "saved", pictures=False)
    use = hr.analyse(hr.open(tmp_path / "saved"), "use", zones=raster(tmp_path / "a.tif", STRIPES))
    assert use.tables["use"]["ratio"].isna().all()
    assert use.tables["use"]["area_share"].sum() == pytest.approx(1)
    assert "no ratios" in use.notes[0]
    assert "Share" in use.plot().get_xlabel()


def test_the_roe_deer_that_shuns_conifers(animals):
    deployments = animals / "roe_deer_deployments.csv"
    deer = hr.estimate(animals / "roe_deer" / "GSM01508.csv", deployments=deployments, stays=False)
    legend = animals / "roe_deer_land_cover_legend.csv"
    table = hr.use(deer, animals / "roe_deer_land_cover.tif", legend=legend, levels=[95])
    table = table.set_index("zone")
    assert table["used"]["Pastures"] == pytest.approx(0.458, abs=0.03)
    assert table["ratio_high"]["Coniferous forest"] < 0.5
