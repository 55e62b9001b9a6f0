"""homerange heatmap"""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from homerange.cli.common import command, run_study
from homerange.core.errors import InputError
from homerange.options.estimating import Running, names
from homerange.options.fields import Options, option
from homerange.options.sport import Drawing, Playing, Selecting, Smoothing

if TYPE_CHECKING:
    from homerange.results import HomeRange, Run
    from homerange.run.study import Study


@dataclass(frozen=True, kw_only=True)
class Comparing(Options):
    """In Python this is a method of the result."""

    difference: tuple[str, ...] = option(
        (), "Also map one id minus another, as 'Home 7,Home 9'.", "A,B", names
    )


@command(Playing, Selecting, Smoothing, Drawing, Comparing, Running)
def heatmap(files: tuple[str, ...], output: str, **given: Any) -> None:
    """Make a heat map for each player.

    Prints the areas, and writes a picture for each player, a squad sheet, polygons, rasters and
    a report. Several files add up, as the matches of a season do.
    """
    asked, pair = Comparing.pick(given).difference, list[str]()

    def plan() -> "Study":
        from homerange.sport import heatmap_study

        study = heatmap_study(list(files), given)
        pair.extend(_two_ids(asked, [group.id for group in study.groups]) if asked else ())
        return study

    extra = partial(_write_difference, pair, given["pictures"]) if asked else None
    run_study(plan, output, given, extra)


def _two_ids(typed: tuple[str, ...], ids: list[str]) -> list[str]:
    """An id may hold commas itself, so each comma is tried as the one between the two."""
    from homerange.reading.columns.names import listed

    known = {names(id): id for id in ids}
    for at in range(1, len(typed)):
        if typed[:at] in known and typed[at:] in known:
            return [known[typed[:at]], known[typed[at:]]]
    raise InputError(f"--difference takes two ids with a comma between, from {listed(ids)}.")


def _write_difference(
    pair: list[str], pictures: bool, folder: Path, run: "Run", ranges: "list[HomeRange]"
) -> None:
    from homerange.analysis.difference import subtracted
    from homerange.store.rasters import Band, geotiff

    first, second = (next(each for each in ranges if each.id == id) for id in pair)
    surface = subtracted(first, second)
    band = Band("difference in probability density", "1/m2", surface.values)
    tags = {"first": first.id, "second": second.id}
    (folder / "difference.tif").write_bytes(geotiff(surface, [band], tags))
    if pictures:
        from homerange.plot.heat.figures import contrast, save_picture

        figure = contrast(surface, first.id, second.id, run.pitch)
        save_picture(figure, folder, "difference", run.pitch)
