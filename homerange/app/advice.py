"""What to do about results that should not be reported, in the page's words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from homerange.app.wording import answering, reworded
from homerange.core.errors import as_written
from homerange.core.units import some
from homerange.report.page import in_doubt
from homerange.results.home_range import HomeRange


def advice(ranges: Sequence[HomeRange]) -> Iterator[dict[str, Any]]:
    """One piece for each status, with the controls that could mend it."""
    by_status = defaultdict(list)
    for each in filter(in_doubt, ranges):
        by_status[each.status].append(each)
    for own in by_status.values():
        message, ids = as_written(own[0].message), some([each.id for each in own])
        yield {
            "title": f"Don't report {ids}."
            if own[0].has_area
            else f"There is no result for {ids}.",
            "text": f"{own[0].id}: " * (len(own) > 1) + reworded(message),
            "also": answering(message, {}),
        }


def undrawn(message: str) -> dict[str, Any]:
    return {"title": "A picture is missing.", "text": reworded(message), "also": []}
