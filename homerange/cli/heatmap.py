"""homerange heatmap"""

from typing import Any

from homerange.cli.common import command
from homerange.options.analysing import MAP_ANALYSES
from homerange.options.plan import PLAYERS, Plan


@command(
    *PLAYERS,
    *(kind for kinds in MAP_ANALYSES.values() for kind in kinds),
    without=["limit_polygons"],
)
def heatmap(files: tuple[str, ...], output: str, **given: Any) -> None:
    """Make a heat map for each player.

    Prints the areas, and writes a picture for each player, a squad sheet, polygons, rasters and
    a report. Several files add up, as the matches of a season do.
    """
    from homerange.analysis.catalogue import map_analysers
    from homerange.cli.running import run_study
    from homerange.sport.study import heatmap_study

    plan = Plan.pick(PLAYERS, given)
    run_study(lambda: heatmap_study(list(files), plan), output, given, *map_analysers(given))
