"""homerange heatmap"""

from typing import Any

from homerange.cli.common import command


@command("heatmap")
def heatmap(files: tuple[str, ...], output: str, **given: Any) -> None:
    """Make a heat map for each player.

    Prints the areas, and writes a picture for each player, a squad sheet, polygons, rasters and
    a report. Several files add up, as the matches of a season do.
    """
    from homerange.cli.running import run_study

    run_study("heatmap", files, output, given)
