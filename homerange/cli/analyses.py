"""Commands that estimate, and then add one analysis to the results folder."""

from typing import Any

import click

from homerange.cli.common import command

HELP = {
    "overlap": """Estimate, then measure the overlap of every pair of ranges.

    Adds overlap.csv (the indices HR, PHR, VI, BA, UDOI and HD), overlap.png, and polygons of the
    ground that each pair shares.""",
    "population": """Estimate, then pool the animals into a population.

    Adds the mean area with its confidence limits, the ratios between groups, and rasters of the
    mean density and of the number of animals that use each cell. --shares adds polygons of the
    ground that many of them use.""",
    "use": """Estimate, then measure the use of reserves, land cover or other zones.

    Adds each animal's selection ratios with their confidence limits (use.csv), those across the
    animals (selection.csv), and a chart of each.""",
    "enough": """Estimate, then see whether there are enough fixes.

    Adds each range's area against the number of fixes, Schoener's ratio of autocorrelation, and
    the ground covered against the number of animals.""",
    "compare": """Estimate, then see which method best predicts each track's second half.

    Adds comparison.csv and comparison.png.""",
}


def analysis_command(name: str) -> click.Command:
    def analyse(files: tuple[str, ...], output: str, **given: Any) -> None:
        from homerange.cli.running import run_study

        run_study(name, files, output, given)

    analyse.__doc__ = HELP[name]
    return command(name)(analyse)
