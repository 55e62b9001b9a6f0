"""homerange estimate"""

from typing import Any

from homerange.cli.common import command
from homerange.options.plan import ANIMALS, Plan


@command(*ANIMALS)
def estimate(files: tuple[str, ...], output: str, **given: Any) -> None:
    """Estimate each animal's home range.

    Prints the areas with their 95% confidence limits, and writes polygons, rasters, a map and a
    report. Most files need no options.
    """
    from homerange.animals.planning import study_of
    from homerange.cli.running import run_study

    run_study(lambda: study_of(list(files), Plan.pick(ANIMALS, given)), output, given)
