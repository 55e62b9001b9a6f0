"""Commands that estimate, and then add one analysis to the results folder."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from homerange.cli.common import command, run_study
from homerange.cli.estimate import ANIMALS, animal_study
from homerange.core.errors import InputError
from homerange.options.analysing import Comparing, Pooling, Zoning
from homerange.options.fields import Options

if TYPE_CHECKING:
    from homerange.run.study import Study


@command(Comparing, *ANIMALS)
def overlap(files: tuple[str, ...], output: str, **given: Any) -> None:
    """Estimate, then compare every pair of ranges.

    Adds overlap.csv (HR, PHR, VI, BA, UDOI and HD), the shared polygons and overlap.png.
    """
    _analyse("overlap", files, output, given, Comparing.pick(given))


@command(Comparing, Pooling, *ANIMALS)
def population(files: tuple[str, ...], output: str, **given: Any) -> None:
    """Estimate, then pool the animals.

    Adds the mean area with its limits, the ratios between groups, and rasters of the mean density
    and of the number of animals that use each cell.
    """
    pooling = Pooling.pick(given)
    carry = tuple(name for name in (pooling.between, pooling.animal_weights) if name)
    _analyse("population", files, output, {**given, "carry": carry}, Comparing.pick(given), pooling)


@command(Zoning, *ANIMALS)
def use(files: tuple[str, ...], output: str, **given: Any) -> None:
    """Estimate, then measure the use of reserves, land cover or other zones.

    Adds use.csv and use.png.
    """
    if given["zones"] is None:
        raise InputError("Give the polygons or the raster of classes with --zones FILE.")
    _analyse("use", files, output, given, Zoning.pick(given))


@command(*ANIMALS)
def enough(files: tuple[str, ...], output: str, **given: Any) -> None:
    """Estimate, then see whether there are enough fixes.

    Adds the area against the number of fixes, and Schoener's ratio.
    """
    _analyse("enough", files, output, given)


@command(*ANIMALS)
def compare(files: tuple[str, ...], output: str, **given: Any) -> None:
    """Estimate, then see which method best predicts each track's second half.

    Adds comparison.csv and comparison.png.
    """
    _analyse("compare", files, output, given)


def _analyse(
    name: str, files: tuple[str, ...], output: str, given: dict[str, Any], *sets: Options
) -> None:
    from homerange.cli.additions import Addition

    def plan() -> "Study":
        study = animal_study(files, given)
        study.run = replace(study.run, command=name, options=(*sets, *study.run.options))
        return study

    addition = Addition()
    run_study(plan, output, given, addition)
    addition.show()
