"""A stint is one player's rows in one period of one match: they share a direction and a rate."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats, Ints, Mask
from homerange.reading.columns.ids import NO_ID
from homerange.run.grouping import check_count
from homerange.sport.match import Match

KEYS = ("match", "team", "player", "number", "period")
LONGEST_STEP = 10.0
"""Seconds. Points that come more slowly are not tracking."""
STEPS = 256
"""How many steps tell a stint's rate."""
FEWEST_FRAMES = 10


@dataclass(frozen=True, kw_only=True)
class Stint:
    labels: dict[str, str]
    """A value for each of `KEYS`, empty where the file has none."""
    rows: Ints
    turned: bool = False
    """Whether the rows attack to the left, and so are turned as they are used."""
    interval: float = math.nan
    """The usual step between frames, on the file's clock."""
    even: bool = False
    """Whether most steps are the usual one."""
    seen: float = math.nan
    """The share of the time from the first frame to the last that has a position."""
    rested: float = 0
    """The time on the bench, which is no part of that."""
    speed: Floats | None = None
    metres: Floats | None = None
    """For each of the rows: its metres a second, and the ground covered up to the next."""

    def among(self, wanted: Mask | None) -> Ints:
        """Its rows that are wanted. None stands for all."""
        own = None if wanted is None else wanted.take(self.rows)
        return self.rows if own is None or own.all() else self.rows[own]

    def distance(self, rows: Ints) -> float:
        """The ground covered in some of the rows."""
        if self.metres is None:
            return math.nan
        if len(rows) == len(self.rows):
            return float(self.metres.sum(dtype=float))
        return float(self.metres[np.searchsorted(self.rows, rows)].sum(dtype=float))

    @property
    def side(self) -> tuple[str, str, str]:
        return self.labels["match"], self.labels["team"], self.labels["period"]


def find_stints(match: Match) -> list[Stint]:
    """Every player's stints, with the rows that can't be used among them."""
    found = match.labels | {"player": match.fixes.id}
    columns = {name: found[name] for name in KEYS if name in found}
    texts = {name: [*column.categories, ""] for name, column in columns.items()}
    stints = []
    for rows in _runs(list(columns.values()), len(match.fixes)):
        labels = dict.fromkeys(KEYS, "") | {"match": match.name}
        labels |= {name: texts[name][column.codes[rows[0]]] for name, column in columns.items()}
        if labels["player"] != NO_ID and match.fixes.excluded[rows[0]] != "not_a_player":
            stints.append(Stint(labels=labels, rows=rows))
    return _namesakes_apart(stints)


def _runs(columns: list[pd.Categorical], length: int) -> list[Ints]:
    """The rows of each combination of values, in the file's order."""
    columns = [column for column in columns if column.codes.min() < column.codes.max()]
    if not columns:
        return [np.arange(length, dtype=np.int32)]
    joint: Ints = np.zeros(length, np.uint8)
    size = 1
    for column in columns:
        count = len(column.categories) + 1
        if size * count > length:  # most combinations are then unused
            joint, kinds = pd.factorize(joint)
            size = len(kinds)
        size *= count
        # NumPy sorts small integers in linear time.
        kind = np.min_scalar_type(size)
        joint = joint.astype(kind) * kind.type(count) + (column.codes + 1).astype(kind)
    counts = np.bincount(joint)
    edges = np.cumsum(counts[counts > 0])[:-1]
    check_count(len(edges) // 10)
    return np.split(np.argsort(joint, kind="stable"), edges)


def _namesakes_apart(stints: list[Stint]) -> list[Stint]:
    """Add the file's own id to a name that two players of one team share."""
    people = {tuple(s.labels[name] for name in KEYS[:4]) for s in stints if s.labels["number"]}
    shared = {who[1:] for who, count in Counter(p[:3] for p in people).items() if count > 1}
    return [
        replace(s, labels=s.labels | {"player": f"{s.labels['player']} ({s.labels['number']})"})
        if (s.labels["team"], s.labels["player"]) in shared
        else s
        for s in stints
    ]


def timed(match: Match, stints: list[Stint]) -> tuple[bool, list[Stint]]:
    """Whether the rows are frames of tracking; and if so the stints, with their rates."""
    events = match.labels.get("event")
    named = events is not None and len(events.categories) and (events.codes >= 0).mean() > 0.5
    if match.clock is None or match.tracking is False or (named and not match.tracking):
        return False, stints
    rated = [_rated(stint, match.clock.ticks) for stint in stints]
    slowest = math.inf if match.clock.frames else LONGEST_STEP
    steady = [s for s in rated if s.even and s.interval <= slowest and len(s.rows) >= FEWEST_FRAMES]
    known = [stint.interval for stint in rated if stint.interval > 0]
    plain = 2 * sum(len(s.rows) for s in steady) > sum(len(s.rows) for s in stints)
    if not (known and (plain or match.tracking)):
        return bool(match.tracking), stints
    # A player who was glimpsed now and then has the rate of the rest.
    usual = float(np.median([stint.interval for stint in steady] or known))
    own = {id(stint) for stint in steady or rated if stint.interval > 0}
    return True, [s if id(s) in own else replace(s, interval=usual, even=True) for s in rated]


def _rated(stint: Stint, ticks: Floats) -> Stint:
    middle = max(0, (len(stint.rows) - STEPS) // 2)
    steps = np.diff(ticks[stint.rows[middle : middle + STEPS]])
    if (steps < 0).any():
        steps = np.diff(np.sort(ticks[stint.rows]))
    steps = np.sort(steps[steps > 0])
    if not len(steps):
        return stint
    usual = steps[np.abs(steps / steps[(len(steps) - 1) // 2] - 1) < 0.3]
    return replace(stint, interval=float(usual.mean()), even=len(usual) > 0.7 * len(steps))


def with_time_seen(stints: list[Stint], ticks: Floats, usable: Mask | None) -> list[Stint]:
    in_order = bool((ticks[1:] >= ticks[:-1]).all())
    return [_with_time_seen(stint, ticks, usable, in_order=in_order) for stint in stints]


def _with_time_seen(stint: Stint, ticks: Floats, usable: Mask | None, *, in_order: bool) -> Stint:
    own = ticks[stint.rows[[0, -1]] if in_order else stint.rows]
    span = np.fmax.reduce(own) - np.fmin.reduce(own) + stint.interval
    span = max(span - stint.rested, stint.interval)
    rows = stint.among(usable)
    spent = len(rows) * stint.interval if stint.even else durations(stint, ticks, rows).sum()
    return replace(stint, seen=min(1.0, float(spent / span)))


def durations(stint: Stint, ticks: Floats, rows: Ints) -> Floats:
    """How long each of these rows stands for, where a watch logs at an uneven rate."""
    times = np.append(np.unique(ticks[stint.rows]), np.inf)
    following = np.minimum(np.searchsorted(times, ticks[rows], side="right"), len(times) - 1)
    steps = times[following] - ticks[rows]
    return np.where(steps <= max(LONGEST_STEP, 2 * stint.interval), steps, stint.interval)
