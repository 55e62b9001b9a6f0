"""Every way to read times from a table, whatever its columns are called, and the best of them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.reading.columns.names import has_word
from homerange.reading.columns.times import FoundTimes, read_times
from homerange.reading.columns.vocabulary import NOT_FIX_WORDS, TIME_ROLES, TIME_WORDS
from homerange.reading.parse import clocks, dates, zones
from homerange.reading.parse.dates import Notation
from homerange.reading.parse.numbers import numbers
from homerange.reading.parse.text import filled, matches, text
from homerange.reading.table import Table
from homerange.reading.walks import Walk, middle, share

Roles = Mapping[str, list[str]]
_SPANS = {
    "year": (1950, 2100), "month": (1, 12), "day": (1, 31), "day_of_year": (1, 366),
    "hour": (0, 24), "minute": (0, 59), "second": (0, 59),
}  # fmt: skip
_DATE_PARTS = ("year month day", "day month year", "month day year", "year day_of_year")


@dataclass(frozen=True)
class Rival:
    """One reading of the times."""

    found: FoundTimes
    named: bool = False
    """Whether the columns' names led to it."""
    trouble: InputError | None = None
    """What the user must settle if this is the reading. Its times are then only a guess."""
    in_parts: bool = False
    """Whether the date comes from several columns."""

    @property
    def unlikely(self) -> bool:
        return any(has_word(name, NOT_FIX_WORDS) for name in self.found.columns)

    @property
    def typed(self) -> str:
        return ",".join(self.found.columns)


def sample_of(column: pd.Series, size: int = 200) -> pd.Series:
    """Cells that hold a value, from all through a column."""
    sample = column.iloc[:: len(column) // size + 1]
    return sample[filled(sample)]


def holds_times(column: pd.Series) -> bool:
    """Whether the cells are written as dates or as times of day, and not as plain numbers."""
    if column.dtype.kind in "fiubMm":
        return column.dtype.kind in "Mm"
    sample = sample_of(column)
    written = r"(?i)\d:\d\d|^\W*\d+[-/. ]+(\d\d?|\pL{3,}\.?)[-/. ]+\d\d|^\pL{3,}\.? \d+,? \d{4}"
    return share(matches(text(sample), written)) > 0.8


def rivals(table: Table, taken: Collection[str], notation: Notation) -> Iterator[Rival]:
    """A reading for each column of dates, alone and with each column of clock times."""
    free = {name: sample_of(column) for name, column in table.cells.items() if name not in taken}
    free = {name: sample for name, sample in free.items() if len(sample)}
    dated = {n: kind for n, sample in free.items() if (kind := _kind_of_dates(sample, notation))}
    hours = [
        n for n in free if n not in dated and _is_clock(free[n], n in table.candidates("clock"))
    ]
    counts = {name: _whole_numbers(sample) for name, sample in free.items()}
    zone = {"zone": table.candidates("zone") or [n for n in free if zones.are_zones(free[n])]}
    days: list[Roles] = [{"time": [name]} for name, kind in dated.items() if kind == "days"]
    days += _date_parts(table.header, counts)
    readings: list[Roles] = [{"time": [name]} for name, kind in dated.items() if kind == "times"]
    for roles in days:
        last = max(table.header.index(names[0]) for names in roles.values())
        units = _run_of(table.header[last + 1 :], ("hour", "minute", "second"), counts)
        # A temperature could pass for seconds, except that it doesn't come near 60.
        if "second" in units and counts[units["second"][0]][1] < 50:
            del units["second"]
        readings += [roles, *({**roles, "clock": [name]} for name in hours)]
        readings += [{**roles, **dict(list(units.items())[: n + 1])} for n in range(len(units))]
    others = {role: names for role, names in table.roles.items() if role not in TIME_ROLES}
    for roles in readings:
        if rival := read_rival(replace(table, roles={**others, **roles, **zone}), notation):
            yield replace(rival, in_parts="year" in roles)


def read_rival(table: Table, notation: Notation) -> Rival | None:
    """The times in the columns that have the roles."""
    try:
        found = read_times(table, notation)
    except InputError as error:
        with suppress(InputError):
            guess = read_times(table, replace(notation, guess=True))
            return Rival(guess, trouble=error) if guess else None
        return None
    return Rival(found) if found else None


def _kind_of_dates(sample: pd.Series, notation: Notation) -> str | None:
    try:
        values = dates.parse_dates(sample, replace(notation, guess=True)).values
        if notation.format and np.isnat(values).all():
            values = dates.parse_dates(sample, Notation(guess=True)).values
    except InputError:
        return None
    if share(np.isnat(values)) > 0.2 or not (holds_times(sample) or _counts_time(sample, values)):
        return None
    return "days" if dates.is_dates_only(values) else "times"


def _counts_time(sample: pd.Series, values: np.ndarray) -> bool:
    """Whether plain numbers are times. Serial numbers and measurements are often as large."""
    if has_word(str(sample.name), TIME_WORDS):
        return True
    if matches(text(sample), r"^(19|20)\d{6}(T?\d{4}(\d\d)?Z?)?$").all():
        return True
    years = values[~np.isnat(values)].astype("datetime64[Y]").astype(int) + 1970
    return bool(1990 <= years.min() <= years.max() < 2050) and not dates.is_dates_only(values)


def _is_clock(sample: pd.Series, named: bool) -> bool:
    seconds = clocks.time_of_day(sample)[0]
    if not (named or holds_times(sample) or has_word(str(sample.name), TIME_WORDS)):
        return _whole_numbers(sample)[1] >= 1000 and bool(np.isfinite(seconds).all())
    # The time taken to get a fix never reaches an hour.
    return share(np.isfinite(seconds)) > 0.8 and bool(np.nanmax(seconds) >= 3600)


def _whole_numbers(sample: pd.Series) -> tuple[float, float]:
    """The least and the greatest; NaN unless all are whole numbers."""
    values = numbers(sample, small=True)
    whole = np.isfinite(values).all() and not (values % 1).any()
    return (values.min(), values.max()) if whole else (np.nan, np.nan)


def _run_of(
    names: Sequence[str], roles: Sequence[str], counts: Mapping[str, tuple[float, float]]
) -> dict[str, list[str]]:
    """The first of these columns in these roles, for as long as their values fit."""
    found = {}
    for name, role in zip(names, roles, strict=False):
        low, high = counts.get(name, (np.nan, np.nan))
        if not _SPANS[role][0] <= low <= high <= _SPANS[role][1]:
            break
        found[role] = [name]
    return found


def _date_parts(
    header: Sequence[str], counts: Mapping[str, tuple[float, float]]
) -> Iterator[Roles]:
    """Neighbouring columns that could be the parts of a date."""
    for start in range(len(header)):
        for roles in map(str.split, _DATE_PARTS):
            if len(found := _run_of(header[start:], roles, counts)) == len(roles):
                yield found


def is_credible(rival: Rival, table: Table, walk: Walk) -> bool:
    """Whether times that no name vouches for behave as those of fixes."""
    distinct = np.count_nonzero(walk.steps) + len(walk.edges) - 1
    # A date of birth or capture is one for each animal.
    if distinct < max(min(3 * (len(walk.edges) - 1), len(walk)), len(walk) / 50, 2):
        return False
    first = rival.found.columns[0]
    if has_word(first, TIME_WORDS) or (holds_times(table.cells[first]) and not rival.unlikely):
        return not rival.unlikely or walk.follows_paths
    if re.fullmatch(r"(19|20)\d{6}.*", text(sample_of(table.cells[first]))[0].as_py()):
        return True
    if rival.in_parts:
        in_order = share(np.diff(walk.rows)[walk.starts][walk.steps > 0] > 0) > 0.9
        return in_order or walk.follows_paths
    # Serial numbers rise by one or a few, which would be a fix every second or so.
    step = middle(np.diff(np.unique(walk.time)))
    return (walk.steadiness > 0.5 and step > 1) or (walk.follows_paths and step > 60)


def best_rivals(scored: Sequence[tuple[Rival, Walk]]) -> list[Rival]:
    """The readings that nothing tells apart. A walk has its fixes of one time shuffled."""
    scored = [a for a in scored if not any(_is_stamp(a[0], b[0]) for b in scored)] or scored
    costs = [np.log(walk.legs + 1).mean() if len(walk.legs) else 0.0 for _, walk in scored]
    margin = 0.05 + 2 / np.sqrt(max(len(walk.legs) for _, walk in scored) + 1)
    left = [pair for pair, cost in zip(scored, costs, strict=True) if cost <= min(costs) + margin]
    # A capture date with the clock gives tracks too, if they are cut up by a count of days.
    left = [
        pair for pair in left if len(pair[1]) and middle(pair[1].durations) > clocks.DAY
    ] or left
    fewest = min(len(walk.edges) - 1 for _, walk in left)
    left = [pair for pair in left if len(pair[1].edges) - 1 <= 1.5 * fewest]
    left = [pair for pair in left if not any(_refines(other, pair) for other in left)]
    left = [pair for pair in left if pair[0].named or not pair[0].unlikely] or left
    steadiest = max(walk.steadiness for _, walk in left)
    best = [rival for rival, walk in left if walk.steadiness > steadiest - 0.25]
    best = [rival for rival in best if rival.named] or best
    best = [rival for rival in best if rival.found.stated] or best
    best.sort(key=lambda rival: np.nanmean(rival.found.seconds))
    return [best[0], *(r for r in best[1:] if not _follows(r.found.seconds, best[0].found.seconds))]


def _refines(finer: tuple[Rival, Walk], coarser: tuple[Rival, Walk]) -> bool:
    """Whether one reading adds the time of day, or the minutes, to another."""
    (rival, walk), (other, other_walk) = finer, coarser
    if rival.unlikely or rival is other:
        return False
    if other.found.dates_only and not rival.found.dates_only:
        later = rival.found.seconds - other.found.seconds
        kept = (
            rival.named or not rival.found.counted or walk.steadiness > 0.5 >= other_walk.steadiness
        )
        return kept and share((later >= 0) & (later < clocks.DAY)) > 0.9
    return set(rival.found.columns) > set(other.found.columns) and (
        walk.steadiness > other_walk.steadiness - 0.1
    )


def _is_stamp(rival: Rival, other: Rival) -> bool:
    """Whether times with no known name come after others by a varying while, as uploads do."""
    lag = rival.found.seconds - other.found.seconds
    lag = lag[np.isfinite(lag)]
    if rival.named or other.found.dates_only or share(lag >= 0) < 0.95:
        return False
    if len(pd.unique(other.found.seconds)) < 0.9 * len(pd.unique(rival.found.seconds)):
        return False
    return 0 < middle(lag) < 30 * clocks.DAY and bool(np.ptp(lag) > 3600)


def _follows(later: Floats, first: Floats) -> bool:
    """Whether times are the same as others, or stamps made after them, and not another zone's."""
    lag = (later - first)[np.isfinite(later - first)]
    other_zone = (lag > 0) & (lag % 1800 == 0) & (lag <= 14 * 3600)
    return share(lag >= 0) > 0.95 and not (share(other_zone) > 0.95 and np.ptp(lag) <= 3600)
