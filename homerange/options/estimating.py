"""Options for estimating, for grouping and for where the work runs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date, timedelta
from typing import Any

from homerange.core.errors import InputError
from homerange.options.fields import (
    Options,
    column,
    count,
    duration,
    flag,
    items,
    number,
    one_of,
    option,
    positive,
)

METHODS = ("kde", "mcp", "locoh", "bridge")
KERNELS = ("gaussian", "epanechnikov", "biweight", "cauchy", "picard")
RULES = ("auto", "href", "adhoc", "lscv", "bcv", "plugin")
HULLS = ("mcp", "locoh")

USED_BY = {
    **dict.fromkeys(
        ("kernel", "bandwidth", "multiplier", "rescale", "adaptive", "weights", "limits"), ("kde",)
    ),
    "cell_size": ("kde", "bridge"),
    **dict.fromkeys(("neighbours", "radius", "summed_distance"), ("locoh",)),
    **dict.fromkeys(("max_gap", "dynamic", "variance_window"), ("bridge",)),
}


def parse_levels(value: Any) -> tuple[float, ...]:
    levels = sorted({number(str(item).removesuffix("%")) for item in items(value)})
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
    return tuple(map(column, [value] if hasattr(value, "iloc") else items(value)))


@dataclass(frozen=True, kw_only=True)
class Estimating(Options):
    """How one group's range is estimated."""

    method: str = option("kde", "The estimator.", "|".join(METHODS), one_of(*METHODS))
    levels: tuple[float, ...] = option((50, 95), "Isopleths, in percent.", "LIST", parse_levels)
    kernel: str = option("gaussian", f"One of {', '.join(KERNELS)}.", "NAME", one_of(*KERNELS))
    bandwidth: Any = option(
        "auto",
        f"One of {', '.join(RULES)}; metres; X,Y; or a matrix XX,XY,XY,YY in m².",
        "RULE",
        _bandwidth,
    )
    multiplier: float = option(1, "Multiply a classic bandwidth by this.", "FACTOR", positive)
    rescale: bool = option(False, "Choose a classic bandwidth with x and y at unit variance.")
    adaptive: bool = option(False, "Widen a classic bandwidth where fixes are sparse.")
    weights: str = option(
        "auto",
        "auto (optimal in time with the auto bandwidth), equal, or a column.",
        "NAME",
        column,
    )
    limits: str = option(
        "profile",
        "Confidence limits: calibrated, or χ² as in ctmm.",
        "profile|chi2",
        one_of("profile", "chi2"),
    )
    cell_size: float | None = option(None, "The rasters' cell size.", "METRES", positive)
    neighbours: int | None = option(
        None, "LoCoH's k. Default: the root of the number of fixes, from 5 to 100.", "K", count
    )
    radius: float | None = option(None, "LoCoH's r.", "METRES", positive)
    summed_distance: float | None = option(None, "LoCoH's a.", "METRES", positive)
    max_gap: timedelta | str = option(
        "auto",
        "The longest step to bridge, such as 6h, or `none`. auto: 3 times the 95th percentile.",
        "DURATION",
        _max_gap,
    )
    dynamic: bool = option(False, "Let the bridge's motion variance change along the track.")
    variance_window: int = option(31, "The fixes in a dynamic bridge's window.", "FIXES", count)

    def __post_init__(self) -> None:
        super().__post_init__()
        changed = {item.name for item in fields(self) if getattr(self, item.name) != item.default}
        for name in sorted(changed):
            if self.method not in USED_BY.get(name, METHODS):
                raise InputError(f"{flag(name)} goes with --method {' or '.join(USED_BY[name])}.")
        automatic = self.automatic
        conflicts = {
            "The auto bandwidth needs a kernel with a variance, and Cauchy's has none. "
            "Add --bandwidth href.": automatic and self.kernel == "cauchy",
            "--multiplier, --rescale and --adaptive go with a classic bandwidth. "
            "Add --bandwidth href.": automatic and changed & {"multiplier", "rescale", "adaptive"},
            "--rescale goes with a bandwidth rule, not with metres.": (
                self.rescale and not isinstance(self.bandwidth, str)
            ),
            "Only the auto bandwidth gives limits.": "limits" in changed and not automatic,
            "A density has no 100% isopleth. Use 99.9, or --method mcp.": (
                self.method not in HULLS and self.levels[-1] > 99.99
            ),
            "Give one of --neighbours, --radius and --summed-distance.": (
                len(changed & {"neighbours", "radius", "summed_distance"}) > 1
            ),
            "A hull needs --neighbours 3 or more.": (self.neighbours or 3) < 3,
            "--variance-window goes with --dynamic, and must be 5 or more.": (
                "variance_window" in changed and (not self.dynamic or self.variance_window < 5)
            ),
        }
        for message, found in conflicts.items():
            if found:
                raise InputError(message)

    @property
    def automatic(self) -> bool:
        """Whether a movement model is fitted."""
        return bool(self.method == "kde" and self.bandwidth == "auto")

    @property
    def weight_column(self) -> str | None:
        return None if self.weights.lower() in ("auto", "equal") else self.weights


@dataclass(frozen=True, kw_only=True)
class Placing(Options):
    """The ground: where animals can be, and the cells to use."""

    boundary: Any = option(None, "Polygons to stay inside.", "FILE")
    barrier: Any = option(None, "Polygons to stay outside.", "FILE")
    tolerance: float | None = option(
        None,
        "Fixes this near the boundary are moved in, and the rest left out. "
        "Default: 30 m, 3 location errors or a tenth of the track's radius, whichever is most.",
        "METRES",
        positive,
    )
    template: Any = option(None, "A raster whose coordinate system and cells to use.", "FILE")


@dataclass(frozen=True, kw_only=True)
class Grouping(Options):
    """How each animal's fixes are split."""

    by: tuple[str, ...] = option(
        (),
        "Split each animal by columns, or by year, month, calendar_month, week, season, daynight.",
        "LIST",
        names,
    )
    seasons: tuple[tuple[str, str], ...] = option(
        (), "Seasons, as wet=11-01,dry=05-01 or rut=09-15..10-31.", "LIST", _seasons
    )
    window: timedelta | None = option(
        None, "Estimate in a moving window, such as 30d.", "DURATION", duration
    )
    step: timedelta | None = option(
        None, "How far the window moves. Default: its length.", "DURATION", duration
    )

    carry: tuple[str, ...] = option((), "", parse=names)
    """Columns whose first value in each group joins its labels."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.step and not self.window:
            raise InputError("--step goes with --window.")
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
        "Local processes, or a cluster's size. Default: every core, if the job is big.",
        "N",
        count,
    )
    scheduler: str | None = option(None, "The address of a running Dask scheduler.", "ADDRESS", str)
    executor: Any = option(None, "")
    progress: bool = option(True, "")
