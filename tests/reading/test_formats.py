import gzip
import json
import socket
import zipfile

import geopandas
import numpy as np
import pandas as pd
import pytest
import shapely

from homerange.core.errors import InputError, LimitError
from homerange.geometry.projection import DEGREES, LOCAL
from homerange.options.reading import Reading
from homerange.reading.combining import combine
from homerange.reading.formats import files
from homerange.reading.formats.files import sources
from homerange.reading.polygons import read_polygons
from homerange.reading.relocations import read_source


def points(sample):
    geometry = geopandas.points_from_xy(sample.lon, sample.lat, crs=4326)
    text = sample.timestamp.dt.strftime("%Y-%m-%d %H:%M:%S")
    return geopandas.GeoDataFrame({"animal": sample.animal, "timestamp": text}, geometry=geometry)


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


WRITERS = {
    "a.csv.gz": lambda sample, path: sample.to_csv(path),
    "a.csv.zip": lambda sample, path: sample.to_csv(path),
    "a.xlsx": lambda sample, path: sample.to_excel(path, startrow=2, startcol=1),
    "merged.xlsx": lambda sample, path: sample.set_index(["animal", "lon"]).to_excel(path),
    "text.xls": lambda sample, path: sample.to_csv(path, sep="\t"),
    "a.ods": lambda sample, path: sample.to_excel(path),
    "a.parquet": lambda sample, path: sample.to_parquet(path),
    "geo.parquet": lambda sample, path: points(sample).to_parquet(path),
    "arrow.parquet": lambda s, path: points(s).to_parquet(path, geometry_encoding="geoarrow"),
    **dict.fromkeys(
        ["a.shp", "a.gpkg", "a.geojson"], lambda sample, path: points(sample).to_file(path)
    ),
}


@pytest.mark.parametrize("name", WRITERS)
def test_formats(tmp_path, read, sample, assert_same, name):
    WRITERS[name](sample, tmp_path / name)
    fixes = read(tmp_path / name)
    assert_same(fixes, sample)
    assert fixes.crs.is_geographic
    assert set(fixes.file) == {name}


def test_zipped_shapefile_with_no_prj_beside_lines(tmp_path, read, sample, assert_same):
    points(sample).to_file(tmp_path / "points.shp")
    line = shapely.LineString([(0, 0), (1, 1)])
    geopandas.GeoSeries([line], crs=4326).to_file(tmp_path / "lines.shp")
    members = {f"study/{p.name}": p.read_bytes() for p in tmp_path.iterdir() if p.suffix != ".prj"}
    members |= {"__MACOSX/study/._points.shp": "junk", "terms.txt": "Cite us."}
    assert_same(read(zipped(tmp_path / "a.zip", members)), sample)


def test_gpx(tmp_path, read):
    point = '<trkpt lat="52.{0}" lon="-3.5"><time>2020-01-31T1{0}:00:00+01:00</time></trkpt>'
    track = f"<trk><trkseg>{point.format(1)}{point.format(2)}</trkseg></trk>"
    (tmp_path / "Rex.gpx").write_text(f'<gpx version="1.1"><wpt lat="1" lon="1"/>{track}</gpx>')
    fixes = read(tmp_path / "Rex.gpx")
    assert (list(fixes.id), fixes.y.tolist()) == (["Rex", "Rex"], [52.1, 52.2])
    assert fixes.time[0] == np.datetime64("2020-01-31T10:00")


@pytest.mark.parametrize(
    "placemark",
    [
        "<name>{0}</name><gx:Track><when>{1}</when><gx:coord>{2} {3} 0</gx:coord></gx:Track>",
        '<ExtendedData><Data name="animal"><value>{0}</value></Data></ExtendedData>'
        "<TimeStamp><when>{1}</when></TimeStamp><Point><coordinates>{2},{3}</coordinates></Point>",
    ],
)
def test_kmz_whose_first_file_only_links(tmp_path, read, sample, assert_same, placemark):
    kml = '<kml xmlns="http://www.opengis.net/kml/2.2" xmlns:gx="gx"><Document>{}</Document></kml>'
    body = "".join(f"<Placemark>{placemark.format(*row)}</Placemark>" for row in sample.to_numpy())
    link = "<NetworkLink><Link><href>files/a.kml</href></Link></NetworkLink>"
    members = {"doc.kml": kml.format(link), "files/a.kml": kml.format(body)}
    assert_same(read(zipped(tmp_path / "a.kmz", members)), sample)


def test_a_sheet_for_each_animal(tmp_path, read, sample, assert_same):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        sample[["lon", "lat"]].to_excel(book, sheet_name="capture sites")
        for name, rows in sample.groupby("animal"):
            rows.drop(columns="animal").to_excel(book, sheet_name=name, index=False)
    assert_same(read(tmp_path / "a.xlsx"), sample)
    assert read(tmp_path / "a.xlsx", layer="na").row.tolist() == list(range(2, 10))


def test_tables_of_different_kinds_need_a_choice(tmp_path, read, sample):
    other = sample.rename(columns={"lon": "Longitude"})
    path = zipped(tmp_path / "a.zip", {"gps.csv": sample.to_csv(), "argos.csv": other.to_csv()})
    with pytest.raises(InputError, match=r"'argos', 'gps'.*layer=.argos"):
        read(path)
    assert len(read(path, layer="gps.csv")) == len(sample)


def test_partitioned_parquet(tmp_path, read, sample, assert_same):
    sample.to_parquet(tmp_path / "study", partition_cols=["animal"])
    assert_same(read(tmp_path / "study"), sample)
    parts = [read_source(path, Reading()) for path in sources(tmp_path / "study")]
    assert_same(combine([part.take(np.arange(8)) for part in parts]), sample)


def test_several_files_take_the_first_crs(tmp_path, read, sample, assert_same):
    sample[:8].to_csv(tmp_path / "a.csv")
    points(sample)[8:].to_crs(32630).to_file(tmp_path / "b.gpkg")
    fixes = read([tmp_path / "a.csv", tmp_path / "b.gpkg"])
    assert_same(fixes, sample)
    assert (fixes.file[8], fixes.row[8]) == ("b.gpkg", 1)


def test_files_that_cannot_go_together(tmp_path, read, sample):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        sample[["lon", "lat"]].to_csv(tmp_path / folder / "track.csv")
    with pytest.raises(InputError, match=r"2 files are called track\.csv"):
        read(tmp_path)
    with pytest.raises(InputError, match=r"track\.csv has none"):
        read([sample, tmp_path / "a"])


def test_archives_past_the_limit(tmp_path, read, monkeypatch):
    monkeypatch.setattr(files, "ALWAYS_UNPACKED", 1 << 20)
    content = b"0" * (8 << 20)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(content))
    for name in ("a.zip", "a.xlsx", "a.kmz"):
        zipped(tmp_path / name, {"a.csv": content})
    for path in tmp_path.iterdir():
        with pytest.raises(LimitError, match="unpacks to more than"):
            read(path)


def test_a_link_in_an_archive_is_not_followed(tmp_path, read, sample):
    sample.to_csv(tmp_path / "outside.csv")
    link = zipfile.ZipInfo("link.csv")
    link.external_attr = 0o120777 << 16
    with pytest.raises(InputError, match="No column for x and y"):
        read(zipped(tmp_path / "a.zip", {link: str(tmp_path / "outside.csv")}))


def test_nothing_is_fetched(tmp_path, read):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.geojson"
        virtual = (
            f'<OGRVRTDataSource><OGRVRTLayer name="a"><SrcDataSource>{url}</SrcDataSource>'
            "</OGRVRTLayer></OGRVRTDataSource>"
        )
        link = {"type": "link", "properties": {"href": url}}
        contents = dict.fromkeys(["a.vrt", "a.shp", "a.gpkg", "a.gpx", "a.geojson"], virtual) | {
            "b.geojson": json.dumps({"type": "FeatureCollection", "crs": link, "features": []}),
            "a.kml": f"<kml><NetworkLink><Link><href>{url}</href></Link></NetworkLink></kml>",
            "b.kml": f'<!DOCTYPE kml [<!ENTITY a SYSTEM "{url}">]><kml>&a;</kml>',
        }
        for name, content in contents.items():
            (tmp_path / name).write_text(content)
        for source in [url, f"/vsicurl/{url}", *tmp_path.iterdir()]:
            with pytest.raises(InputError):
                read(source)
            with pytest.raises(InputError):
                read_polygons(source, DEGREES)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("name", ["a.shp", "a.gpkg", "a.geojson", "a.kml", "a.gml", "a.parquet"])
def test_polygon_files_are_made_valid(tmp_path, name):
    bow_tie = shapely.Polygon([(0, 0), (2, 2), (2, 0), (0, 2)])
    frame = geopandas.GeoDataFrame({"zone": ["park"]}, geometry=[bow_tie], crs=4326)
    if name == "a.parquet":
        frame.to_parquet(tmp_path / name)
    else:
        frame.to_file(tmp_path / name, driver="KML" if name == "a.kml" else None)
    polygons = read_polygons(tmp_path / name, LOCAL)
    assert polygons.is_valid.all()
    assert shapely.area(polygons.geometry.array).tolist() == [2]
    assert polygons.crs.is_geographic


def test_polygons_from_vertices_and_shapes(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("zone,x,y\na,0,0\na,4,0\na,0,4\nb,5,5\nb,7,5\nb,5,7\n")
    polygons = read_polygons(path, LOCAL)
    assert (polygons.zone.tolist(), polygons.area.tolist()) == (["a", "b"], [8, 2])
    assert polygons.crs == read_polygons(shapely.box(0, 0, 1, 1), LOCAL).crs == LOCAL
    path.write_text("name,lon,lat\nSW,1,1\nSE,4,1\nNW,1,4\n")
    assert read_polygons(path, LOCAL).crs == DEGREES
    with pytest.raises(InputError, match="no polygon"):
        read_polygons(shapely.Point(0, 0), LOCAL)
