"""Analyses in a results folder: writing them, and reading them back as they were written."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import geopandas
from pyproj import CRS

from homerange.analysis.base import Analysis, rasters_of
from homerange.analysis.catalogue import KINDS, MAP_KINDS
from homerange.options.analysing import ANALYSES, MAP_ANALYSES
from homerange.options.plan import Plan
from homerange.options.saving import Saving
from homerange.store.rasters import geotiff
from homerange.store.styles import plain_style, raster_style
from homerange.store.tables import read_table, write_table
from homerange.store.vectors import layer_in, read_frame, write_polygons

TEXT_COLUMNS = (
    "id",
    "id_a",
    "id_b",
    "group",
    "group_a",
    "group_b",
    "zone",
    "note",
    "team",
    "position",
)
PICTURES = (".png", ".svg", ".pdf")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SavedAnalysis(Analysis):
    """One that an opened folder held. Its findings are not worked out again."""

    kind: type[Analysis]
    files: Mapping[str, bytes]
    """Its rasters, styles and pictures."""

    def __getattr__(self, name: str) -> Any:
        if name in ("name", "title", "about", "stems"):
            return getattr(self.kind, name)
        raise AttributeError(name)

    def __repr__(self) -> str:
        return f"SavedAnalysis({self.name!r}, tables={list(self.tables)})"


def write_analysis(stage: Path, analysis: Analysis, saving: Saving, crs: CRS) -> None:
    for name, table in analysis.tables.items():
        write_table(table, stage / f"{name}.csv")
    for name, layer in analysis.layers.items():
        write_polygons(layer_in(layer, crs), stage, name, saving.format)
        (stage / f"{name}.qml").write_bytes(plain_style())
    for name, raster in rasters_of(analysis).items():
        (stage / f"{name}.tif").write_bytes(geotiff(raster))
        (stage / f"{name}.qml").write_bytes(raster_style(raster))
    for name, content in analysis.files.items() if isinstance(analysis, SavedAnalysis) else ():
        if saving.pictures or not name.endswith(PICTURES):
            (stage / name).write_bytes(content)


def read_analyses(
    folder: Path, files: Collection[str], settings: Mapping[str, Any], crs: CRS
) -> Iterator[SavedAnalysis]:
    """`files` are those that the run wrote, and `crs` is that of its polygons."""
    for kind in (*KINDS, *MAP_KINDS):
        own = [folder / name for name in files if name.rpartition(".")[0] in kind.stems]
        if not (own := [path for path in own if path.is_file()]):
            continue
        tables = {p.stem: read_table(p, TEXT_COLUMNS) for p in own if p.suffix == ".csv"}
        layers: dict[str, geopandas.GeoDataFrame] = {
            p.stem: read_frame(p, crs) for p in own if p.suffix == f".{settings['format']}"
        }
        yield SavedAnalysis(
            kind=kind,
            tables=tables,
            layers=layers,
            highlights=tuple(tables.values()),
            options=Plan.pick((ANALYSES | MAP_ANALYSES)[kind.name], settings).sets,
            files={p.name: p.read_bytes() for p in own if p.suffix in (".tif", ".qml", *PICTURES)},
        )
