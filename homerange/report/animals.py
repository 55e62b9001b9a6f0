"""What a report of animals says: how far to trust each range, and how it was made."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from homerange.core.errors import InputError
from homerange.core.units import area_text, figure, length_text, span_text
from homerange.estimators import estimator_for
from homerange.estimators.record import Estimator
from homerange.movement.timing import Timing
from homerange.options.estimating import Estimating, Grouping, Placing
from homerange.options.saving import MOST_PICTURED, Saving
from homerange.options.splitting import Splitting
from homerange.plot.itinerary import DisplacementChart
from homerange.plot.variogram import VariogramChart
from homerange.report.page import Content, Entry, levels_text
from homerange.report.range_figures import displacement, overview, schedule, variogram
from homerange.results.home_range import SPLIT, HomeRange
from homerange.results.record import Run
from homerange.results.summary import summary_rows

# The limits' ratios that 30 and 10 crossings of a steady range give.
BY_WIDTH = (
    (2.2, "The range is well sampled."),
    (4.5, "The area can be used. Report it with its confidence limits."),
    (math.inf, "The area is rough. Report it with its confidence limits."),
)


def content(run: Run, ranges: Sequence[HomeRange], pictured: Iterator[HomeRange]) -> Content:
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
        methods=list(_methods(run, ranges)),
        sources=estimator.sources,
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
    sentences = _verdict(each, estimator.caution, level), *estimator.explain(each), each.message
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


def _split_methods(run: Run, ranges: Sequence[HomeRange]) -> Iterator[str]:
    counts = Counter(each.status for each in ranges)
    if run.plan[Splitting].during == "travel":
        yield "Only the journeys between ranges, or the trips from a central place, were used."
    if counts["shifted"]:
        yield (
            f"For {counts['shifted']} of the {len(ranges)} tracks, the animal settled in separate "
            "ranges. Each was fitted alone, their densities were averaged by the time spent in "
            "each, and the fixes between them were not used."
        )
    if counts["central_place"]:
        yield (
            f"For {counts['central_place']} of the {len(ranges)} tracks, the animal made trips "
            "from "
            "a central place, and only the fixes of its trips were used."
        )


def _methods(run: Run, ranges: Sequence[HomeRange]) -> Iterator[str]:
    options, grouping, placing = run.plan[Estimating], run.plan[Grouping], run.plan[Placing]
    if grouping.by:
        yield f"Each animal's fixes were split by {', '.join(grouping.by)}."
    if grouping.window:
        length, step = (
            span_text(s.total_seconds())
            for s in (grouping.window, grouping.step or grouping.window)
        )
        yield f"Estimates were made in windows of {length}, {step} apart."
    yield f"We estimated {levels_text(run.levels)} isopleths"
    yield from estimator_for(options).describe(options, ranges)
    yield from _split_methods(run, ranges)
    if options.weight_column:
        yield f"Fixes were weighted by {options.weight_column}."
    if placing.boundary is not None or placing.barrier is not None:
        moved = sum(each.moved for each in ranges)
        yield f"Ranges were confined by polygons, and fixes just outside moved in ({moved:,})."
    planes = sorted({each.crs.name for each in ranges if each.has_area})
    plane = f"the plane “{planes[0]}”" if len(planes) == 1 else "local planes true to area"
    yield f"Areas were measured in {plane}."
