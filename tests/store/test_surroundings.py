"""Awkward paths, an ASCII locale, and a machine on which PROJ may use the network."""

import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import geopandas
import numpy as np
import pandas as pd
import pytest
import rasterio
import shapely

import homerange as hr
from tests.samples import ORIGIN, UTM, cloud, points

FIXES = points(cloud(20, sigma=200))
FENCE = geopandas.GeoDataFrame(geometry=[shapely.Point(ORIGIN).buffer(300)], crs=UTM)


def write_zones(path):
    transform = rasterio.Affine(400, 0, ORIGIN[0] - 2000, 0, -400, ORIGIN[1] + 2000)
    with rasterio.open(path, "w", "GTiff", 10, 10, 1, UTM, transform, "uint8") as raster:
        raster.write(np.ones((1, 10, 10), "uint8"))


@pytest.mark.parametrize(
    ("format", "name"),
    [
        ("shp", "now!"),
        ("gpkg", "a.zip!b;c"),
        ("geojson", "[1] 50%20#!.zip"),
        ("kml", "what?!"),
        ("parquet", "caf\udce9"),
    ],
)
def test_any_name_of_a_folder_or_file_is_read_written_and_opened(tmp_path, format, name):
    if sys.platform != "linux" and not name.replace("?", "é").isascii():
        pytest.skip("this system has no such names")
    for stem, frame in {"fixes": FIXES.drop(columns="excluded"), "fence": FENCE}.items():
        path = tmp_path / f"{stem}.{format}"
        driver = {"driver": "KML"} if format == "kml" else {}
        frame.to_parquet(path) if format == "parquet" else frame.to_file(path, **driver)
    files, folder = list(tmp_path.iterdir()), tmp_path / name
    folder.mkdir()
    for path in files:
        path.rename(folder / (name + path.name))
    fixes, fence = (folder / f"{name}{stem}.{format}" for stem in ("fixes", "fence"))
    ranges = hr.estimate(fixes, boundary=fence, bandwidth=100, cell_size=25)
    ranges.save(folder / name, format=format, pictures=False)
    (result,) = hr.open(folder / name).values()
    assert result.room == pytest.approx(FENCE.area[0], rel=0.005)
    assert result.area() == next(iter(ranges.values())).area()
    assert len(result.track) == result.n


class Elsewhere(ThreadPoolExecutor):
    """Runs each task in another working folder, as a cluster's workers do."""

    def submit(self, function, *arguments):
        with chdir(Path.cwd().parent):
            (future := super().submit(function, *arguments)).exception()
        return future


def test_workers_find_a_relative_table_of_deployments(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame(cloud(20) + ORIGIN, columns=["x", "y"])
    for tag in ("t1", "t2"):
        table.assign(tag=tag).to_csv(f"{tag}.csv", index=False)
    Path("worn.csv").write_text("tag,animal\nt1,Ada\nt2,Bo\n")
    options = {"crs": UTM, "method": "mcp", "deployments": "worn.csv"}
    with Elsewhere(1) as executor:
        assert list(hr.estimate(["t1.csv", "t2.csv"], executor=executor, **options)) == [
            "Ada",
            "Bo",
        ]


@pytest.fixture
def server():
    """A server on this machine that has nothing: its address, and what it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}", asked
        http.shutdown()


@pytest.mark.parametrize("name", ["z.tif.msk", "z.tif.OVR", "z.tif.aux.xml", "legend.dbf"])
def test_a_link_beside_a_raster_is_not_followed(tmp_path, server, name):
    address, asked = server
    source = f"/vsicurl/{address}/a"
    texts = {
        ".xml": f'<PAMDataset><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">{source}</MDI>'
        "</Metadata></PAMDataset>",
        ".dbf": f'<OGRVRTDataSource><OGRVRTLayer name="a"><SrcDataSource>{source}</SrcDataSource>'
        "</OGRVRTLayer></OGRVRTDataSource>",
    }
    raster = (
        '<VRTDataset rasterXSize="10" rasterYSize="10"><VRTRasterBand band="1"><SimpleSource>'
        f"<SourceFilename>{source}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"
    )
    write_zones(tmp_path / "z.tif")
    (path := tmp_path / name).write_text(texts.get(path.suffix, raster))
    legend = path if path.suffix == ".dbf" else None
    with pytest.raises(hr.InputError, match="to data elsewhere"):
        hr.use(hr.estimate(FIXES, method="mcp"), tmp_path / "z.tif", legend=legend)
    assert not asked


SCRIPT = r"""
import json
from concurrent.futures import ThreadPoolExecutor
from pyproj.network import is_network_enabled
import homerange as hr

with ThreadPoolExecutor(2) as pool:
    ranges = hr.estimate("\xe9t\xe9.csv", crs=27700, boundary="f.gpkg", bandwidth=99, executor=pool)
    ranges.save("\xe9t\xe9", format="geojson", pictures=False)
    switches = [is_network_enabled(), *pool.map(lambda _: is_network_enabled(), range(9))]
with ThreadPoolExecutor(1) as pool:
    switches.append(pool.submit(is_network_enabled).result())
opened = hr.open("\xe9t\xe9")["Pe\xf1a"]
print(json.dumps([all(switches), opened.surface.mass, len(opened.track)]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only there is the C locale ASCII")
def test_an_ascii_machine_with_proj_online_gives_the_same_files_and_fetches_nothing(
    tmp_path, server
):
    """One process for both, since starting it takes longer than all the rest."""
    address, asked = server
    table = pd.DataFrame(cloud(20, sigma=200) + 400_000, columns=["x", "y"]).assign(id="Peña")
    table.to_csv(fixes := tmp_path / "été.csv", index=False)
    fence = geopandas.GeoSeries([shapely.Point(400_000, 400_000).buffer(2000)], crs=27700)
    fence.to_file(tmp_path / "f.gpkg", layer="grid")
    degrees = geopandas.GeoSeries([shapely.box(-2.01, 53.49, -1.99, 53.5)], crs=4326)
    degrees.to_file(tmp_path / "f.gpkg", layer="degrees")
    settings = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    settings |= {"PROJ_NETWORK": "ON", "PROJ_NETWORK_ENDPOINT": address, "no_proxy": "127.0.0.1"}
    settings |= {"PROJ_USER_WRITABLE_DIRECTORY": str(tmp_path)}
    printed = subprocess.check_output(
        [sys.executable, "-c", SCRIPT], cwd=tmp_path, env=os.environ | settings, timeout=100
    )
    assert (json.loads(printed), asked) == ([True, pytest.approx(1, abs=1e-3), 20], [])
    here = hr.estimate(fixes, crs=27700, boundary=tmp_path / "f.gpkg", bandwidth=99)
    here.save(tmp_path / "here", format="geojson", pictures=False)
    for name in ("isopleths.geojson", "summary.csv", "rasters/Peña.tif"):
        assert (tmp_path / "été" / name).read_bytes() == (tmp_path / "here" / name).read_bytes()
