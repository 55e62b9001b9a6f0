"""The methods paragraph for animals. Each sentence rests on what the results record."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta

from homerange.core.errors import as_written
from homerange.core.units import in_words, length_text, span_text
from homerange.estimators import estimator_for
from homerange.estimators.akde import NO_TIMES
from homerange.estimators.record import spanned
from homerange.options.estimating import Estimating, Grouping, Placing
from homerange.options.reading import Reading
from homerange.options.saving import Saving
from homerange.options.splitting import Splitting
from homerange.report.doubts import cause_of
from homerange.report.page import ids_text, levels_text
from homerange.results.home_range import HomeRange, periods_at_hand
from homerange.results.record import Run

GROUPS = {"calendar_month": "calendar month", "daynight": "day and night"}


def methods(run: Run, ranges: Sequence[HomeRange]) -> Iterator[str]:
    options, done = run.plan[Estimating], [each for each in ranges if each.has_area]
    yield from _filters(run.plan[Reading])
    yield from _sample(ranges)
    yield from _groups(run.plan[Grouping])
    yield from _itineraries(run, done, len(ranges))
    if done:
        yield f"We estimated {levels_text(run.levels)} isopleth{'s' * (len(run.levels) > 1)}"
        yield from estimator_for(options).describe(options, done)
        if paths := [each for each in done if NO_TIMES in as_written(each.message)]:
            yield (
                f"The fixes{_of(paths, len(ranges), 'of')} had no times but followed a path, and "
                "were treated as evenly spaced in the order given."
            )
        if options.weight_column:
            yield f"Fixes were weighted by the variable “{options.weight_column}”."
        yield from _confinement(run, done)
        yield _plane(done, named=run.plan[Saving].show_fixes)
    yield from _failures(ranges)


def _of(chosen: Sequence[HomeRange], total: int, word: str = "for") -> str:
    """Words that limit a statement to the groups that it is true of. None if that is all."""
    ids = [each.id for each in chosen]
    return f" {word} {ids_text(ids)}" * (len(ids) < total)


def _filters(reading: Reading) -> Iterator[str]:
    rules = [f"taken from {reading.start}"] if reading.start else []
    rules += [f"taken up to {reading.end}"] if reading.end else []
    if reading.start and reading.end:
        rules = [f"taken from {reading.start} to {reading.end}"]
    if reading.max_dop:
        rules.append(f"with a dilution of precision of at most {reading.max_dop:g}")
    if reading.max_speed:
        rules.append(f"reachable at {reading.max_speed:.3g} m/s")
    if rules:
        yield f"We kept only fixes {in_words(rules)}."


def _sample(ranges: Sequence[HomeRange]) -> Iterator[str]:
    animals = {each.labels.get("animal", each.id) for each in ranges if each.n}
    times = [float(time) for each in ranges for time in periods_at_hand(each).ravel()]
    if not animals:
        return
    who = f"The fixes that were kept came from {len(animals):,} animal{'s' * (len(animals) > 1)}"
    if not times:
        yield f"{who}."
        return
    first, last = (datetime(1970, 1, 1) + timedelta(seconds=t) for t in (min(times), max(times)))
    days = dict.fromkeys(f"{day.day} {day:%B %Y}" for day in (first, last))
    yield f"{who}, tracked {'from' if len(days) > 1 else 'on'} {' to '.join(days)} (UTC)."


def _groups(grouping: Grouping) -> Iterator[str]:
    if names := [GROUPS.get(name.lower(), name) for name in grouping.by if name.lower() != "id"]:
        yield f"Each animal's fixes were split by {in_words(names)}."
    if grouping.seasons:
        seasons = [f"{name} from {_days(span.split('..'))}" for name, span in grouping.seasons]
        yield f"The seasons were {in_words(seasons)}."
    if grouping.window:
        length, step = (
            span_text(s.total_seconds())
            for s in (grouping.window, grouping.step or grouping.window)
        )
        yield f"Tracks were cut into windows of {length}, starting {step} apart."


def _days(days: Iterable[str]) -> str:
    dates = (datetime.fromisoformat(f"2000-{day}") for day in days)
    return " to ".join(f"{date.day} {date:%B}" for date in dates)


def _itineraries(run: Run, done: Sequence[HomeRange], total: int) -> Iterator[str]:
    splitting, options = run.plan[Splitting], run.plan[Estimating]
    if foragers := [each for each in done if each.itinerary.radius is not None]:
        radii = spanned((each.itinerary.radius or 0 for each in foragers), length_text)
        centre = "found from the track" if isinstance(splitting.colony, str) else "that we gave"
        least = splitting.min_trip
        lasting = f" for at least {span_text(least.total_seconds())}" if least else ""
        yield (
            f"Only fixes on trips were used{_of(foragers, total)}, a trip being an absence{lasting}"
            f" beyond {radii} from a central place {centre}."
        )
    if splitting.during == "travel" and (movers := [e for e in done if e.itinerary.ranges]):
        halts = ", and the time of stopovers and halts was taken out" * (options.method == "bridge")
        yield f"Only journeys between separate ranges were used{_of(movers, total)}{halts}."
    if shifted := [each for each in done if each.status == "shifted"]:
        share = "the weights of their fixes" if options.weight_column else "the time spent in each"
        where = _of(shifted, total) or " in every track" * (total > 1)
        found = (
            "We gave the dates of each range"
            if splitting.names_stays
            else "A shift of range was found"
        )
        yield (
            f"{found}{where}. "
            "Each range in which the animal settled was fitted alone, leaving out journeys and "
            f"stopovers. The ranges' densities were averaged by {share}, and the margins of their "
            "confidence limits were added in quadrature."
        )


def _confinement(run: Run, done: Sequence[HomeRange]) -> Iterator[str]:
    placing = run.plan[Placing]
    sides = ["inside a boundary"] * (placing.boundary is not None)
    sides += ["outside barriers"] * (placing.barrier is not None)
    if not sides:
        return
    if estimator_for(run.plan[Estimating]).has_surface:
        yield f"All of the probability was kept {in_words(sides)}."
    else:
        yield f"The polygons were clipped to lie {in_words(sides)}."
    if moved := sum(each.moved for each in done):
        near = "just" if placing.tolerance is None else f"up to {length_text(placing.tolerance)}"
        yield f"Fixes {near} on the wrong side were moved to the edge (n = {moved:,})."


def _plane(done: Sequence[HomeRange], *, named: bool) -> str:
    first, *others = {each.crs.name: each.crs for each in done}.values()
    if not first.is_projected:
        return "Areas were measured in local coordinates."
    if all(plane.name.startswith("Equal area") for plane in (first, *others)):
        planes = "local {}s" if others else "a local {}"
        return f"Areas were measured in {planes.format('Lambert azimuthal equal-area projection')}."
    if others or not named:
        return "Areas were measured in projected coordinates."
    return f"Areas were measured in the projection {first.name}."


def _failures(ranges: Sequence[HomeRange]) -> Iterator[str]:
    if unbounded := [each for each in ranges if each.status == "unbounded"]:
        yield f"The data did not show a bounded range{_of(unbounded, len(ranges))}."
    failed = defaultdict(list)
    for each in ranges:
        if not each.has_area:
            failed[cause_of(each.status)].append(each)
    for cause, own in failed.items():
        yield f"No estimate could be made{_of(own, len(ranges))}, because {cause}."
