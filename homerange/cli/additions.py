"""What each analysis writes into the results folder and prints."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click
import pandas as pd

from homerange.api import analyses
from homerange.api.population import population
from homerange.api.ranges import HomeRanges
from homerange.cli.messages import log, printable
from homerange.cli.printing import print_frame, some
from homerange.options.analysing import Comparing, Pooling, Zoning
from homerange.options.saving import Saving
from homerange.results import HomeRange, Run
from homerange.store.rasters import Band, geotiff, surface_bands
from homerange.store.tables import write_table
from homerange.store.vectors import polygon_crs, write_polygons


@dataclass
class Folder:
    """The results folder as an analysis sees it."""

    path: Path
    ranges: HomeRanges
    printed: list[pd.DataFrame]

    def options(self, kind: Any) -> Any:
        return self.ranges.run.option_set(kind)

    @property
    def level(self) -> float:
        return float(self.options(Comparing).level or self.ranges.run.levels[-1])

    def table(self, name: str, table: pd.DataFrame, chart: str | None = None) -> None:
        write_table(table, self.path / f"{name}.csv")
        if chart is not None and len(table):
            self.picture(name, lambda charts, ax: getattr(charts, chart)(table, ax))

    def picture(self, name: str, draw: Callable[[Any, Any], object]) -> None:
        if self.options(Saving).pictures:
            from homerange.plot import charts
            from homerange.plot.text import save_chart

            save_chart(lambda ax: draw(charts, ax), self.path / f"{name}.png")


def _overlap(folder: Folder) -> None:
    saving, ranges = folder.options(Saving), folder.ranges
    table = analyses.overlap(ranges, level=folder.level)
    folder.table("overlap", table, "overlap")
    shared = analyses.shared(ranges, level=folder.level, crs=polygon_crs(saving, ranges.run.crs))
    write_polygons(shared, folder.path, "shared", saving.format)
    folder.printed.append(table[table["hr"] > 0])


def _population(folder: Folder) -> None:
    pooling = folder.options(Pooling)
    pooled = population(
        folder.ranges, between=pooling.between, weights=pooling.animal_weights, level=folder.level
    )
    folder.table("population", pooled.areas)
    if pooling.between:
        folder.table("ratios", pooled.ratios)
    rasters = {"population_count": [Band("animals", "count", pooled.count.values)]}
    folder.picture("population_count", lambda _, ax: pooled.plot(ax, count=True))
    folder.picture("population_areas", lambda charts, ax: charts.areas(folder.ranges.summary(), ax))
    if pooled.surface is not None:
        rasters["population"] = surface_bands(pooled.surface)
        folder.picture("population", lambda _, ax: pooled.plot(ax))
    for name, bands in rasters.items():
        raster = geotiff(pooled.count, bands, {"level": pooled.level})
        (folder.path / f"{name}.tif").write_bytes(raster)
    if pooled.left_out:
        names = [f"{id} ({status})" for id, status in pooled.left_out.items()]
        log.warning(printable(f"Left out of the mean areas: {some(names)}."))
    folder.printed += [pooled.areas, pooled.ratios]


def _use(folder: Folder) -> None:
    zoning = folder.options(Zoning)
    table = analyses.use(folder.ranges, zoning.zones, column=zoning.zone_column)
    folder.table("use", table, "use")
    folder.printed.append(table[(table["level"] == folder.level) & (table["area_m2"] > 0)])


def _enough(folder: Folder) -> None:
    folder.table("area_curve", analyses.area_curve(folder.ranges), "area_curve")
    folder.printed.append(analyses.schoener(folder.ranges))
    folder.table("schoener", folder.printed[-1])


def _compare(folder: Folder) -> None:
    table = analyses.compare(folder.ranges)
    folder.table("comparison", table, "comparison")
    folder.printed.append(table[table["level"] == table["level"].max()])


WRITERS = {
    "overlap": _overlap,
    "population": _population,
    "use": _use,
    "enough": _enough,
    "compare": _compare,
}


@dataclass
class Addition:
    printed: list[pd.DataFrame] = field(default_factory=list)

    def __call__(self, path: Path, run: Run, ranges: list[HomeRange]) -> None:
        if any(each.has_area for each in ranges):
            WRITERS[run.command](Folder(path, HomeRanges(run, ranges, pd.DataFrame), self.printed))

    def show(self) -> None:
        for table in self.printed:
            if len(table):
                click.echo()
                print_frame(table)
