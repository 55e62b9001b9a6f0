"""What a report of animals says: how far to trust each range, and how it was made."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from homerange.core.errors import InputError, as_written
from homerange.core.units import area_text, figure, length_text, span_text
from homerange.estimators import estimator_for
from homerange.estimators.record import Estimator
from homerange.estimators.sources import SOURCES
from homerange.options.estimating import Estimating
from homerange.options.saving import MOST_PICTURED, Saving
from homerange.plot.itinerary import DisplacementChart
from homerange.plot.variogram import VariogramChart
from homerange.report.doubts import doubts
from homerange.report.methods import methods
from homerange.report.overview import overview
from homerange.report.page import Content, Entry, Listing, ids_text, in_doubt
from homerange.report.range_figures import displacement, schedule, variogram
from homerange.results.home_range import SPLIT, HomeRange
from homerange.results.itinerary import AREA_LEVEL
from homerange.results.record import Run
from homerange.results.summary import journey_table, stay_table, summary_rows, trip_table
from homerange.tracks.timing import Timing

# The limits' ratios that 30 and 10 crossings of a steady range give.
CLOSE, ROUGH = 2.2, 4.5
BY_WIDTH = (
    (CLOSE, "The range is well sampled."),
    (ROUGH, "The area can be used. Report it with its confidence limits."),
    (math.inf, "The area is rough. Report it with its confidence limits."),
)


def content(run: Run, ranges: Sequence[HomeRange]) -> Content:
    estimator, shown = estimator_for(run.plan[Estimating]), ranges[:MOST_PICTURED]
    return Content(
        title=estimator.title,
        noun="result",
        points="Fixes",
        ranges=ranges,
        entries=[_entry(each, estimator, run.levels[-1]) for each in shown],
        overview=overview(run, shown),
        shows_all=True,
        shows_fixes=run.plan[Saving].show_fixes,
        methods=list(methods(run, ranges)),
        sources=SOURCES,
        caution=estimator.caution or _rough(ranges, run.levels[-1]),
        doubts=list(doubts(run, ranges)),
        listings=list(_listings(run, ranges)),
    )


def _entry(each: HomeRange, estimator: Estimator, level: float) -> Entry:
    timing, figures = None, []
    with suppress(InputError):  # an opened result's input may be gone
        timing = Timing.of(each.track.time)
        figures += [displacement(moves)] if (moves := DisplacementChart.of(each)) else []
        # A model that was fitted to a part of the track says nothing of the whole's variogram.
        if each.status not in SPLIT and (chart := VariogramChart.of(each)):
            figures.append(variogram(chart))
    figures += [schedule(timing)] if timing else []
    message = as_written(each.message)
    sentences = _verdict(each, estimator.caution, level), *estimator.explain(each), message
    return Entry(each, " ".join(filter(None, sentences)), list(_facts(each, timing)), figures)


def _verdict(each: HomeRange, caution: str, level: float) -> str:
    if each.limits is None:
        return caution
    size = f"The {each.n:,} fixes have an effective sample size of about {each.n_eff:,.0f}."
    if each.status == "unbounded":
        return f"Do not report this as a home range. {size}"
    if math.isinf(each.limits[1]):
        return f"{size} The area is rough. Report it with its lower confidence limit."
    (row,) = summary_rows(each, [level])
    low, high = (row[limit] / row["area_m2"] for limit in ("low_m2", "high_m2"))
    advice = next(text for widest, text in BY_WIDTH if high / low <= widest)
    likely = f"{low:.2f} to {figure(high)} times that given"
    return f"{size} {advice} The true {level:g}% area is likely {likely}."


def _rough(ranges: Sequence[HomeRange], level: float) -> str:
    limited = (each for each in ranges if each.limits and not in_doubt(each))
    rows = (row for each in limited for row in summary_rows(each, [level]))
    ids = [row["id"] for row in rows if row["high_m2"] / row["low_m2"] > ROUGH]
    return f"Report these rough areas only with their limits: {ids_text(ids)}." if ids else ""


def _facts(each: HomeRange, timing: Timing | None) -> Iterator[tuple[str, str]]:
    if timing:
        usual, longest = span_text(timing.usual_step), span_text(timing.longest_step)
        yield (
            "Tracked",
            f"{timing.start:%Y-%m-%d} to {timing.end:%Y-%m-%d} ({span_text(timing.span)})",
        )
        yield "Between fixes", f"usually {usual}, at most {longest}"
    yield from _itinerary_facts(each)
    if model := each.model:
        yield "Model", model.name
        scales = {"Range crossing time": model.tau_position, "Heading kept for": model.tau_velocity}
        for name, tau in scales.items():
            if tau:
                limits = f"{span_text(tau.low)} to {span_text(tau.high)}"
                yield name, f"{span_text(tau.estimate)} ({limits})"
    if each.bandwidth is not None:
        yield "Bandwidth", length_text(each.h)
    if each.moved:
        yield "Moved inside the boundary", f"{each.moved:,} fixes"


def _itinerary_facts(each: HomeRange) -> Iterator[tuple[str, str]]:
    itinerary = each.itinerary
    for level, area in sorted(each.whole.items())[-1:]:
        whole = "no area" if math.isnan(area) else f"{area_text(area)} ({level:g}% area)"
        yield "If it were not split", whole
    if "travelling" in each.extras:
        yield "Travelling or stopping over", f"{each.extras['travelling']:.0%} of the time"
        visits = defaultdict(list)
        for stay in itinerary.ranges:
            visits[stay.stay].append(stay)
        for number, own in visits.items():
            dates = [
                " to ".join(str(np.datetime64(int(t), "s"))[:10] for t in (v.start, v.end))
                for v in own
            ]
            more = f" and {len(dates) - 3} more" * (len(dates) > 3)
            yield f"Stay {number}", f"{area_text(own[0].area_m2)}: {', '.join(dates[:3])}{more}"
    if itinerary.radius is not None:
        within = f"within {length_text(itinerary.radius)}"
        yield "At the central place", f"{itinerary.at_centre:.0%} of the time, {within}"
        if trips := itinerary.trips:
            furthest = length_text(max(trip.max_distance_m for trip in trips))
            yield "Trips", f"{len(trips):,}, reaching {furthest}"


def _listings(run: Run, ranges: Sequence[HomeRange]) -> Iterator[Listing]:
    if ranges and "group" in ranges[0].extras:
        about = f"Each animal's {run.levels[-1]:g}% area from one group of its fixes to the next."
        yield Listing("trend", "Trend", about, pictures=("areas.png",))
    stays, trips = stay_table(ranges), trip_table(ranges)
    # A resident's one stay says no more than its area does.
    if (stays["stay"] > 1).any() or any(each.status == "shifted" for each in ranges):
        about = (
            "Each visit to a range or a stopover, in UTC. A return has the same number, and the "
            f"area is that of the range's {AREA_LEVEL}% isopleth."
        )
        if run.plan[Saving].show_fixes:
            place = "{:.5f}" if run.crs.is_geographic else "{:.0f}"
            stays[["x", "y"]] = stays[["x", "y"]].map(place.format)
        else:
            stays = stays.drop(columns=["x", "y"])
        yield Listing("stays", "Stays", about, (_to_the_minute(stays),))
    if len(journeys := journey_table(ranges)):
        about = (
            "Each journey from the last fix in one range to the first in the next, in UTC. Its "
            "distance is a straight line, and its length is that of the path."
        )
        ends = {
            name: journeys[name].astype("string").fillna("") for name in ("from_stay", "to_stay")
        }
        yield Listing("journeys", "Journeys", about, (_to_the_minute(journeys.assign(**ends)),))
    if len(trips):
        about = (
            "Each trip from the central place, in UTC. It is complete if the animal was seen to "
            "leave and to return."
        )
        yield Listing("trips", "Trips", about, (_to_the_minute(trips),))


def _to_the_minute(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(**{n: table[n].dt.strftime("%Y-%m-%d %H:%M") for n in ("start", "end")})
