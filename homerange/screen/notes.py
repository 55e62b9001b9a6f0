"""A line for the user about each stretch that was judged not to be the animal."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from homerange.core.arrays import Ints
from homerange.core.fixes import Fixes

_CAUSES = {
    "far_from_track": "the tag was far from all the rest of the track",
    "carried": "the animal makes no such journey, so the tag was probably in an office or a car",
    "still_at_end": "the tag lies still to the end, so it has probably dropped or the animal died",
}


def notes_on_ends(
    fixes: Fixes, found: Mapping[str, Sequence[Ints]], kept: Sequence[Ints]
) -> Iterator[str]:
    """`found` has the stretches left out for each reason, and `kept` the still ends that stay."""
    for reason, cause in _CAUSES.items():
        for rows in found.get(reason, ()):
            yield (
                f"{fixes.id[rows[0]]}: left out {_stretch(fixes, rows)}, because {cause} "
                f"({reason}). Give --no-screen to keep such fixes."
            )
    for rows in kept:
        yield (
            f"{fixes.id[rows[0]]}: the last {_stretch(fixes, rows)} lie still at a place that the "
            "animal had used before, such as a nest or a den, and were kept. If the tag had "
            "dropped off there, leave them out with --end or --deployments."
        )


def _stretch(fixes: Fixes, rows: Ints) -> str:
    assert fixes.time is not None
    times = np.sort(fixes.time[rows])[[0, -1]]
    first, last = (text.replace("T", " ") for text in np.datetime_as_string(times, unit="m"))
    if len(rows) == 1:
        return f"1 fix at {first} UTC"
    return f"{len(rows):,} fixes from {first} to {last} UTC"
