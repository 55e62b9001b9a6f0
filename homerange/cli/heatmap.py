"""homerange heatmap"""

from typing import Any

from homerange.cli.common import command
from homerange.options.analysing import Subtracting
from homerange.options.plan import PLAYERS, Plan


@command(*PLAYERS, Subtracting, without=["limit_polygons"])
def heatmap(files: tuple[str, ...], output: str, **given: Any) -> None:
    """Make a heat map for each player.

    Prints the areas, and writes a picture for each player, a squad sheet, polygons, rasters and
    a report. Several files add up, as the matches of a season do.
    """
    from homerange.analysis.difference import Difference, two_maps
    from homerange.cli.running import run_study
    from homerange.run.study import FinishedStudy
    from homerange.sport.record import pitch_of
    from homerange.sport.study import heatmap_study

    plan, pair = Plan.pick(PLAYERS, given), Subtracting.pick(given).difference

    def difference(study: FinishedStudy) -> Difference:
        return Difference.of(*two_maps(pair, study.ranges), pitch_of(study.run))

    run_study(lambda: heatmap_study(list(files), plan), output, given, difference if pair else None)
