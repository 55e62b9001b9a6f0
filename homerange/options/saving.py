"""Options for the results folder."""

from dataclasses import dataclass
from typing import Any

from homerange.options.fields import Options, one_of, option

FORMATS = ("shp", "gpkg", "geojson", "kml", "parquet")


@dataclass(frozen=True, kw_only=True)
class Saving(Options):
    """What is written."""

    format: str = option("shp", f"For polygons: {', '.join(FORMATS)}.", "NAME", one_of(*FORMATS))
    to_crs: Any = option(None, "The polygons' coordinate system. Default: the input's.", "CRS")
    limit_polygons: bool = option(False, "Also write the 95% confidence limits as polygons.")
    overwrite: bool = option(False, "Replace an earlier run's files, and nothing else.")
    pictures: bool = option(True, "Draw the PNG files and the report.")
    show_fixes: bool = option(True, "Draw the fixes themselves in pictures and the report.")
    basemap: bool = option(
        False,
        "Put OpenStreetMap under the report's map. Opening the report then tells its servers "
        "where the animals are.",
    )
