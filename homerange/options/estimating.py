"""Options for estimating, for grouping and for where the work runs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date, timedelta
from typing import Any, get_args

from homerange.core.errors import InputError
from homerange.options.choices import KernelName, LimitsName, MethodName, ModelRule, Rule
from homerange.options.fields import (
    Options,
    column,
    count,
    duration,
    items,
    number,
    one_of,
    option,
    positive,
)

METHODS, KERNELS = get_args(MethodName), get_args(KernelName)
RULES = (*get_args(ModelRule), *get_args(Rule))


def parse_levels(value: Any) -> tuple[float, ...]:
    try:
        levels = sorted({number(str(item).removesuffix("%")) for item in items(value)})
    except ValueError:
        levels = []
    if not levels or not 0 < levels[0] <= levels[-1] <= 100:
        raise ValueError("levels are percentages from 1 to 100, such as 50,95")
    if levels[0] < 1:
        raise ValueError(f"levels are percentages, so write {levels[0] * 100:g} for {levels[0]:g}")
    return tuple(int(level) if level % 1 == 0 else level for level in levels)


def parse_lengths(value: Any) -> Any:
    """Metres, metres in x and in y, or a 2×2 matrix in m², whose rows may be typed in one list."""
    parts = [part for row in items(value) for part in items(row)]
    if len(parts) == 4:
        xx, xy, yx, yy = map(number, parts)
        if abs(xy - yx) > 1e-6 * abs(xx + yy) or xx <= 0 or xx * yy <= xy * yx:
            raise ValueError("a matrix must be symmetric and positive definite")
        return (xx, xy), (xy, yy)
    if len(parts) not in (1, 2):
        raise ValueError("give one length, two, or the four entries of a matrix")
    lengths = tuple(map(positive, parts))
    if not 1e-6 <= min(lengths) <= max(lengths) <= 1e8:
        raise ValueError("it must be between a micrometre and 100,000 km")
    return lengths[0] if len(lengths) == 1 else lengths


def _bandwidth(value: Any) -> Any:
    if isinstance(value, str) and value.strip()[:1].isalpha():
        if value.strip().lower() not in RULES:
            raise ValueError(f"give metres, or one of {', '.join(RULES)}")
        return value.strip().lower()
    return parse_lengths(value)


def _distance(value: Any) -> float:
    if number(value) < 0:
        raise ValueError("it can't be below zero")
    return number(value)


def _max_gap(value: Any) -> timedelta | str:
    word = str(value).strip().lower()
    return word if word in ("auto", "none") else duration(value)


def _seasons(value: Any) -> tuple[tuple[str, str], ...]:
    """Names with `MM-DD`, a first day, or `MM-DD..MM-DD`, a first and a last."""
    pairs = value.items() if isinstance(value, Mapping) else items(value)
    seasons = []
    for pair in pairs:
        name, _, span = pair.partition("=") if isinstance(pair, str) else (pair[0], "", pair[1])
        days = re.findall(r"(\d\d?)-(\d\d?)", str(span))
        if len(days) not in (1, 2) or not str(name).strip():
            raise ValueError("write month before day, as wet=11-01,dry=05-01 or rut=09-15..10-31")
        checked = (f"{date(2000, int(month), int(day)):%m-%d}" for month, day in days)
        seasons.append((str(name).strip(), "..".join(checked)))
    return tuple(seasons)


def names(value: Any) -> tuple[str, ...]:
    """Columns or ids. A number is one too: players often go by their shirts."""
    parts = [value] if hasattr(value, "iloc") else items(value)
    return tuple(str(part) if isinstance(part, int) else column(part) for part in parts)


@dataclass(frozen=True, kw_only=True)
class Estimating(Options):
    """How one group's range is estimated. Each estimator says which of these it takes."""

    method: str = option(
        "kde",
        "Kernel density, minimum convex polygon, local convex hulls or Brownian bridge.",
        "|".join(METHODS),
        one_of(*METHODS),
    )
    levels: tuple[float, ...] = option(
        (50, 95), "The isopleths to draw, in percent, with commas between.", "LIST", parse_levels
    )
    kernel: str = option(
        "gaussian", f"The kernel's shape: {', '.join(KERNELS)}.", "NAME", one_of(*KERNELS)
    )
    bandwidth: Any = option(
        "auto",
        "How widely each fix is smoothed. akde is autocorrelated kernel density estimation as "
        "published, and auto checks that against the animal's own fixes. Both give confidence "
        f"limits. The classic rules are {', '.join(get_args(Rule))}. Or give metres, metres east "
        "and north as X,Y, or a matrix XX,XY,XY,YY in m².",
        "RULE",
        _bandwidth,
    )
    multiplier: float = option(1, "Multiply a classic bandwidth by this.", "FACTOR", positive)
    rescale: bool = option(
        False, "Scale x and y to unit variance before a classic rule chooses the bandwidth."
    )
    adaptive: bool = option(False, "Widen a classic bandwidth where fixes are sparse.")
    weights: str = option(
        "auto",
        "What each fix counts for: equal, or a column of weights. auto evens out an uneven "
        "schedule under the bandwidths auto and akde, and is equal under the others.",
        "NAME",
        column,
    )
    limits: str = option(
        "auto",
        "The confidence limits. auto widens the movement model's own for drift and for shape, "
        "under the default bandwidth. profile gives the model's own, and chi2 gives ctmm's.",
        "|".join(get_args(LimitsName)),
        one_of(*get_args(LimitsName)),
    )
    cell_size: float | None = option(
        None,
        "The width of the rasters' cells. Default: chosen to suit the bandwidth.",
        "METRES",
        positive,
    )
    neighbours: int | None = option(
        None,
        "Fixed-number LoCoH: each hull holds this many fixes. Default: the square root of the "
        "number of fixes, kept between 5 and 100.",
        "K",
        count,
    )
    radius: float | None = option(
        None,
        "Fixed-radius LoCoH: each hull takes the fixes within this distance.",
        "METRES",
        positive,
    )
    summed_distance: float | None = option(
        None,
        "Adaptive LoCoH: each hull takes the nearest fixes whose distances add up to at most "
        "this many metres.",
        "METRES",
        positive,
    )
    max_gap: timedelta | str = option(
        "auto",
        "The longest time between fixes that a bridge spans, such as 6h, or none for no limit. "
        "auto is 3 times the 95th percentile of the time between fixes.",
        "DURATION",
        _max_gap,
    )
    dynamic: bool = option(False, "Let the bridge's motion variance change along the track.")
    variance_window: int = option(
        31, "How many fixes a dynamic bridge fits each motion variance to.", "FIXES", count
    )

    @property
    def changed(self) -> set[str]:
        """The names of the options that differ from their defaults."""
        return {item.name for item in fields(self) if getattr(self, item.name) != item.default}

    @property
    def weight_column(self) -> str | None:
        return None if self.weights.lower() in ("auto", "equal") else self.weights


@dataclass(frozen=True, kw_only=True)
class Placing(Options):
    """Where animals can be, and the cells to use."""

    boundary: Any = option(
        None, "Polygons that the animals stay inside, such as an island or a fence.", "FILE"
    )
    barrier: Any = option(
        None,
        "Polygons that the animals stay out of, such as lakes. The word land gives the coasts.",
        "FILE",
    )
    tolerance: float | None = option(
        None,
        "A fix on the wrong side of a boundary or barrier is moved to its edge if it is this "
        "close, and is otherwise left out. Default: 3 location errors, and at least 30 m.",
        "METRES",
        _distance,
    )
    template: Any = option(
        None, "A raster whose coordinate system and cells the results should share.", "FILE"
    )


@dataclass(frozen=True, kw_only=True)
class Grouping(Options):
    """How each animal's fixes are split."""

    by: tuple[str, ...] = option(
        (),
        "Give each animal a range for each value of these columns, or for each year, month, "
        "calendar_month, week, season, daynight, stay or trip.",
        "LIST",
        names,
    )
    seasons: tuple[tuple[str, str], ...] = option(
        (),
        "Split by seasons, given by their first days (wet=11-01,dry=05-01) or as spans "
        "(rut=09-15..10-31). The month comes before the day.",
        "LIST",
        _seasons,
    )
    window: timedelta | None = option(
        None,
        "Give each animal a range for each window of this length, such as 30d.",
        "DURATION",
        duration,
    )
    step: timedelta | None = option(
        None, "The time from one window to the next. Default: their length.", "DURATION", duration
    )

    carry: tuple[str, ...] = option((), "", parse=names)
    """Columns whose first value in each group joins its labels."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.step and not self.window:
            raise InputError("--step is the time between windows. Add one, such as `--window 30d`.")
        if self.seasons and "season" not in map(str.lower, self.by):
            object.__setattr__(self, "by", (*self.by, "season"))

    @property
    def carried(self) -> list[str]:
        """Those of `carry` that a group does not have as labels already."""
        return [name for name in self.carry if name not in (*self.by, "window", "animal")]


@dataclass(frozen=True, kw_only=True)
class Running(Options):
    """Where the work runs."""

    jobs: int | None = option(
        None,
        "How many processes to use, or how many of a cluster's workers to keep busy. "
        "Default: every core, once the job is big enough to gain from them.",
        "N",
        count,
    )
    scheduler: str | None = option(
        None, "Run on a Dask cluster, whose scheduler is at this address.", "ADDRESS", str
    )
    executor: Any = option(None, "")
