"""Parquet and GeoParquet."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import shapely
from pyproj import CRS

from homerange.core.arrays import Floats
from homerange.core.threads import threaded
from homerange.geometry.projection import DEGREES, parse_crs
from homerange.reading.formats.files import partitions
from homerange.reading.formats.frames import point_coordinates
from homerange.reading.parse.labels import uniform
from homerange.reading.table import Request, Table

_TEXT = (pa.string(), pa.large_string())


def read_parquet(path: Path, request: Request) -> Iterator[Table]:
    """The file's table, with a column for each `name=value` folder above it."""
    from pyarrow.parquet import ParquetFile

    with pa.OSFile(bytes(path)) as stream:
        file = ParquetFile(stream)
        geometry, crs = _geometry(file.schema_arrow)
        stored = [name for name in file.schema_arrow.names if name != geometry]
        folders = {name: value for name, value in partitions(path).items() if name not in stored}
        header = [*stored, *folders]
        wanted = request.columns(header)
        loaded = [name for name in [*wanted, geometry] if name and name not in folders]
        # Labels are stored as codes, and spelling each row's out takes longer than all the rest.
        roles = request.vocabulary.match(stored)
        measures = (*request.vocabulary.numeric, *request.vocabulary.temporal)
        labels = [name for role in roles.keys() - measures for name in roles[role]]
        text = [name for name in labels if file.schema_arrow.field(name).type in _TEXT]
        file = ParquetFile(stream, metadata=file.metadata, read_dictionary=text)
        table, length = file.read(loaded), file.metadata.num_rows

    def column(name: str) -> pd.Series:
        if name in folders:
            return pd.Series(uniform(length, folders[name]))
        series: pd.Series = table[name].to_pandas(date_as_object=False)
        return series

    columns = dict(zip(wanted, threaded(column, wanted, length), strict=True))
    yield Table(
        header=header,
        cells=columns,
        rows=np.arange(1, length + 1, dtype=np.int32),
        points=_points(table[geometry]) if geometry else None,
        crs=crs,
    )


def _geometry(schema: pa.Schema) -> tuple[str | None, CRS | None]:
    """The geometry column and its CRS, by GeoParquet's metadata, GeoArrow's, or its look."""
    if geo := json.loads((schema.metadata or {}).get(b"geo", "{}")):
        name = geo["primary_column"]
        return name, _crs(geo["columns"][name].get("crs", DEGREES))
    for field in schema:
        kind = getattr(field.type, "storage_type", field.type)
        pair = pa.types.is_struct(kind) and {"x", "y"} <= {child.name for child in kind}
        binary = pa.types.is_binary(kind) or pa.types.is_large_binary(kind)
        if pair or (binary and field.name.lower().startswith("geom")):
            about = (field.metadata or {}).get(b"ARROW:extension:metadata") or "{}"
            return field.name, _crs(json.loads(about).get("crs"))
    return None, None


def _crs(stated: Any) -> CRS | None:
    return None if stated is None else parse_crs(stated)


def _points(column: pa.ChunkedArray) -> tuple[Floats, Floats] | None:
    array = column.combine_chunks()
    array = getattr(array, "storage", array)
    if pa.types.is_struct(array.type):
        axes = dict(zip((child.name for child in array.type), array.flatten(), strict=True))
        return np.asarray(axes["x"], dtype=float), np.asarray(axes["y"], dtype=float)
    return point_coordinates(shapely.from_wkb(np.asarray(array), on_invalid="ignore"))
