"""Split the table of fixes into the groups that each get a range."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta, tzinfo

import numpy as np
import pandas as pd

from homerange.core.arrays import Ints, Times
from homerange.core.errors import InputError, LimitError
from homerange.core.fixes import Fixes
from homerange.geometry.projection import DEGREES, on_map, transform
from homerange.options.estimating import Grouping
from homerange.run.calendar import SUNRISE, UNITS, day_labels, local_days, sun_elevation

MAX_GROUPS = 100_000
PIECES = ("stay", "trip")
"""Keys that come from the track, unless the file has a column of that name."""
DAYNIGHT = ("daynight", "day_night", "daylight")


@dataclass(frozen=True)
class Group:
    id: str
    labels: Mapping[str, str]
    rows: Ints
    """In time order."""


def columns_needed(options: Grouping) -> list[str]:
    """Those of `by` that are columns of the file."""
    derived = {"id", *UNITS, *DAYNIGHT, *(["season"] if options.seasons else [])}
    return [name for name in options.by if name.lower() not in derived]


def split(
    fixes: Fixes, options: Grouping, zone: tzinfo | None, found: Mapping[str, pd.Categorical]
) -> tuple[Fixes, list[Group]]:
    """Each animal's groups, and the table with the rows that fall in none excluded.

    `found` has those keys of `by` that the caller has worked out.
    """
    names = [name for name in options.by if name.lower() != "id"]
    keys = {n: found[n] if n in found else _key(fixes, n, options, zone) for n in names}
    for key in keys.values():
        fixes = fixes.exclude(key.codes < 0, "no_group")
    groups = [Group(name, {"animal": name}, rows) for name, rows in fixes.tracks().items() if name]
    groups = subdivided(groups, keys)
    if options.window is not None:
        time, step = _times(fixes, "--window"), options.step or options.window
        check_count(sum(len(_starts(time[g.rows], options.window, step)) for g in groups))
        groups = [part for group in groups for part in _windows(group, time, options.window, step)]
        unused = fixes.usable.copy()
        for group in groups:
            unused[group.rows] = False
        fixes = fixes.exclude(unused, "no_group")
    return fixes, distinct(groups)


def subdivided(groups: list[Group], keys: Mapping[str, pd.Categorical]) -> list[Group]:
    """Split each group by each key in turn. A group with no rows stays, so that it is reported."""
    check_count(len(groups))
    for name, key in keys.items():
        parts: list[Group] = []
        for group in groups:
            codes = key.codes[group.rows]
            order = np.argsort(codes, kind="stable")
            found, starts = np.unique(codes[order], return_index=True)
            check_count(len(parts) + len(found))
            pieces = zip(found, np.split(group.rows[order], starts[1:]), strict=False)
            parts += [_part(group, name, key.categories[code], rows) for code, rows in pieces]
            parts += [] if len(found) else [group]
        groups = parts
    return groups


def distinct(groups: list[Group]) -> list[Group]:
    """Number the ids that joining their labels has made alike."""
    seen: Counter[str] = Counter()
    result = []
    for group in groups:
        seen[group.id] += 1
        twice = seen[group.id] > 1
        result.append(replace(group, id=f"{group.id} ({seen[group.id]})") if twice else group)
    return result


def check_count(groups: int) -> None:
    if groups > MAX_GROUPS:
        raise LimitError(
            f"That makes {groups:,} groups or more, and the limit is {MAX_GROUPS:,}. "
            "Check --id, --by and --step, or split the job."
        )


def text_labels(column: pd.Series) -> pd.Categorical:
    """A column's values as text, in their own order. Whole numbers have no decimal point."""
    codes, values = pd.factorize(column, sort=column.dtype != object)
    text = [f"{v:.15g}" if isinstance(v, float) else str(v).strip() for v in values]
    return _labelled(codes, [label or None for label in text])


def _labelled(codes: Ints, labels: list[str | None]) -> pd.Categorical:
    merged, names = pd.factorize(np.array(labels, dtype=object))
    return pd.Categorical.from_codes(np.append(merged, -1)[codes], pd.Index(list(names)))


def _part(group: Group, name: str, label: str, rows: Ints) -> Group:
    joined = f"{group.id}_{label}" if group.id else label
    return Group(joined, {**group.labels, name: label}, rows)


def _key(fixes: Fixes, name: str, options: Grouping, zone: tzinfo | None) -> pd.Categorical:
    word = name.lower()
    if name in columns_needed(options):
        return text_labels(fixes.columns[name])
    time = _times(fixes, f"`--by {name}`")
    if word not in DAYNIGHT:
        codes, days = local_days(time, zone)
        return _labelled(codes, day_labels(days, word, options.seasons))
    if not on_map(fixes.crs):
        raise InputError(
            "Sunrise and sunset depend on the place, and local coordinates don't give one. "
            "Give the real coordinate system with --crs."
        )
    with np.errstate(invalid="ignore"):
        elevation = sun_elevation(time, *transform(fixes.x, fixes.y, fixes.crs, DEGREES))
    return _labelled(np.where(np.isnan(elevation), -1, elevation < SUNRISE), ["day", "night"])


def _times(fixes: Fixes, purpose: str) -> Times:
    if fixes.time is None:
        raise InputError(
            f"{purpose} needs times, and none were found. Name their column with --time."
        )
    return fixes.time


def _starts(time: Times, window: timedelta, step: timedelta) -> range:
    """In microseconds: multiples of the step, until a window reaches the last fix."""
    if not len(time):
        return range(0)
    length, stride = (max(1, span // timedelta(microseconds=1)) for span in (window, step))
    first, last = time[[0, -1]].view(np.int64).tolist()
    first -= first % min(stride, 86_400_000_000)
    return range(first, max(last - length + stride, first) + 1, stride)


def _windows(group: Group, time: Times, window: timedelta, step: timedelta) -> Iterator[Group]:
    own = time[group.rows]
    if not len(own):
        yield group
    for micros in _starts(own, window, step):
        start = np.datetime64(micros, "us")
        first, last = np.searchsorted(own, [start, start + np.timedelta64(window)])
        label = str(start.astype("datetime64[s]" if step % timedelta(days=1) else "datetime64[D]"))
        if last > first:
            yield _part(group, "window", label.replace(":", "."), group.rows[first:last])
