"""Options for the results folder."""

import os
from dataclasses import dataclass
from typing import Any, get_args

from homerange.core.paths import exists
from homerange.options.choices import FormatName
from homerange.options.fields import Options, items, one_of, option

FORMATS = get_args(FormatName)
MOST_PICTURED = 240
"""Groups after these are in the tables, polygons and rasters, but not the sheets or report."""
MOST_POINTS = 300
"""A heat map marks its points if it has no more. More would hide the map that they make."""


def parse_formats(value: Any) -> tuple[str, ...]:
    return tuple(map(one_of("png", "svg", "pdf"), items(value)))


def parse_layers(value: Any) -> tuple[Any, ...]:
    """Files with commas between them, or a list of files and frames. A name may hold a comma."""
    whole = hasattr(value, "crs") or (isinstance(value, str) and exists(value))
    layers = (value,) if whole else items(value)
    if not all(
        isinstance(each, str | os.PathLike) or hasattr(each, "geom_type") for each in layers
    ):
        raise ValueError("give files or GeoDataFrames")
    return layers


@dataclass(frozen=True, kw_only=True)
class Saving(Options):
    """What is written."""

    format: str = option(
        "shp", f"The polygons' file format: {', '.join(FORMATS)}.", "NAME", one_of(*FORMATS)
    )
    to_crs: Any = option(
        None, "The polygons' coordinate system, such as EPSG:32633. Default: the input's.", "CRS"
    )
    limit_polygons: bool = option(
        False, "Also write the 95% confidence limits as polygons, for ranges that have them."
    )
    overwrite: bool = option(
        False, "Replace an earlier run's files in the folder. Your own files there are kept."
    )
    pictures: bool = option(True, "Draw the PNG files and the report.")
    picture_formats: tuple[str, ...] = option(
        (), "Also save each picture as svg or pdf.", "LIST", parse_formats
    )
    underlay: tuple[Any, ...] = option(
        (),
        "Your own layers or GeoTIFFs to draw beneath animals' maps, with commas between them.",
        "FILE",
        parse_layers,
    )
    show_fixes: bool = option(
        True,
        "Draw the fixes in pictures and the report, and keep the positions from which hulls "
        "are drawn at new levels. Turn this off where the positions are sensitive.",
    )
