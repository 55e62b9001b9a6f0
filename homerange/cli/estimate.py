"""homerange estimate"""

from typing import Any

from homerange.cli.common import command


@command("estimate")
def estimate(files: tuple[str, ...], output: str, **given: Any) -> None:
    """Estimate each animal's home range.

    Prints the areas with their 95% confidence limits, and writes polygons, rasters, a map and a
    report. Most files need no options.
    """
    from homerange.cli.running import run_study

    run_study("estimate", files, output, given)
