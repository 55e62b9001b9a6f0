"""homerange estimate"""

from typing import TYPE_CHECKING, Any

from homerange.cli.common import command, run_study
from homerange.options.estimating import Estimating, Grouping, Placing, Running
from homerange.options.reading import Reading

if TYPE_CHECKING:
    from homerange.run.study import Study

ANIMALS = (Estimating, Reading, Grouping, Placing, Running)


@command(*ANIMALS)
def estimate(files: tuple[str, ...], output: str, **given: Any) -> None:
    """Estimate each animal's home range.

    Prints the areas with their 95% confidence limits, and writes polygons, rasters, a map and a
    report. Most files need no options.
    """
    run_study(lambda: animal_study(files, given), output, given)


def animal_study(files: tuple[str, ...], given: dict[str, Any]) -> "Study":
    from homerange.animals.planning import study_of
    from homerange.animals.study import Plan

    return study_of(list(files), Plan.pick(given))
