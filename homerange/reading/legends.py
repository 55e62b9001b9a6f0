"""Names for a raster's classes: from a table, or from the files that a GIS keeps beside it."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pandas as pd

from homerange.core.errors import InputError
from homerange.reading.columns.names import Vocabulary, listed, require_column
from homerange.reading.formats.files import local_path, opening
from homerange.reading.formats.vectors import list_layers, read_layer
from homerange.reading.loading import load_table

LEGEND = Vocabulary({"code": ("value", "code", "grid_code", "class", "id")}, needs=(), numeric=())
WORDED = re.compile(r"(?!#).*[^\W\d_]")


def legend_table(source: Any, raster: Path) -> pd.DataFrame | None:
    """The table that was given, or else the raster's own if it has one."""
    if isinstance(source, pd.DataFrame):
        return source
    beside = (raster.with_name(raster.name + suffix) for suffix in (".vat.dbf", ".aux.xml"))
    path = source or next((each for each in beside if each.is_file()), None)
    if path is None:
        return None
    if str(path).endswith(".aux.xml"):
        return _from_gdal(local_path(path))
    if str(path).lower().endswith(".dbf"):
        path = local_path(path)
        with opening(path.name):
            return pd.DataFrame(read_layer(path, next(iter(list_layers(path))))[0])
    return load_table(path, LEGEND, keep=None).others(None)


def class_names(
    table: pd.DataFrame, classes: Collection[float], column: str | None
) -> dict[float, str]:
    """Codes are in the column that has most of the classes, and names in the most varied."""
    table = table.rename(columns=str).dropna(how="all")
    numbers = {str(name): pd.to_numeric(table[name], errors="coerce") for name in table}
    codes = {name: each for name, each in numbers.items() if each.notna().mean() > 0.5}
    text = [name for name in numbers if name not in codes]
    if column is not None:
        text = [require_column(column, list(numbers))]
    found = {name: len(set(each) & set(classes)) for name, each in codes.items()}
    if not text or not any(found.values()):
        raise InputError(
            "The legend needs a column with the raster's values and one with their names. It has "
            f"{listed(numbers)}, and the raster has {listed(f'{c:g}' for c in sorted(classes))}."
        )
    # Colours are as varied as names, but have no words in them.
    variety = {name: len({str(v) for v in table[name] if WORDED.match(str(v))}) for name in text}
    names = table[max(variety, key=variety.__getitem__)]
    pairs = zip(codes[max(found, key=found.__getitem__)], names, strict=True)
    return {float(code): str(name).strip() for code, name in pairs if pd.notna(name) and name != ""}


def _from_gdal(path: Path) -> pd.DataFrame | None:
    """Its attribute table or its category names. Most such files hold only statistics."""
    try:
        root = ElementTree.parse(path).getroot()
    except ElementTree.ParseError:
        return None
    if rows := root.findall(".//GDALRasterAttributeTable/Row"):
        header = [name.text for name in root.findall(".//GDALRasterAttributeTable/FieldDefn/Name")]
        return pd.DataFrame(
            [dict(zip(header, (f.text for f in row), strict=False)) for row in rows]
        )
    names = [each.text for each in root.findall(".//CategoryNames/Category")]
    return pd.DataFrame({"value": range(len(names)), "name": names}) if names else None
