"""Whether a column tells animals apart, judged by what it does to their tracks."""

from enum import IntEnum
from itertools import pairwise

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats, Ints, Mask
from homerange.reading.parse.clocks import DAY
from homerange.reading.walks import FEWEST, Walk, middle, share


class Evidence(IntEnum):
    NONE = 0
    POSSIBLE = 1
    """The values could as well be places, seasons or trips."""
    PATHS = 2
    """Each value has a path of its own."""
    SCHEDULES = 3
    """Each value has a schedule of its own, as a tag has."""


def taking_turns(walk: Walk, labels: pd.Categorical, *, herds: bool, like_ids: bool) -> Evidence:
    """For animals that were tracked over the same time.

    Animals that share their ground, which `herds` allows, show only in their schedules.
    """
    own, order = walk.split(labels.codes)
    own_next = np.full(len(walk), -1)
    own_next[order[own.starts]] = order[own.starts + 1]
    changes = own_next[walk.starts] > walk.starts + 1
    at = walk.starts[changes]
    if len(at) < FEWEST or len(own.starts) < 0.8 * len(own):
        return Evidence.NONE
    turns, hourly = len(at) / max(_overlap(own, order), 1), _goes_by_the_hour(own)
    if herds and walk.zigzags and _keep_schedules(walk, own, labels, turns > 0.5 and not hourly):
        return Evidence.SCHEDULES
    one_schedule = walk.steadiness > max(0.8, own.steadiness + 0.2)
    if one_schedule or not (gain := _gain(walk, own, changes, own_next[at])):
        return Evidence.NONE
    usual = _usual_step(own)
    # Errors carry one animal to and fro over the edge of a habitat, but only while it is there.
    together = turns > 0.1 and middle(walk.time[own_next[at]] - walk.time[at]) <= 3 * usual
    in_sessions = middle(walk.steps[changes]) > 3 * usual or share(walk.clashes[changes]) > 0.25
    if not (together or (in_sessions and gain > 1.5)):
        return Evidence.NONE
    if hourly:
        irregular = together and walk.steadiness < 0.6
        return Evidence.POSSIBLE if like_ids or irregular else Evidence.NONE
    if together and own.steadiness > 0.6:
        return Evidence.SCHEDULES
    if own.follows_paths:
        return Evidence.PATHS
    # Sightings come several to a day and place, and an animal's fixes don't.
    return Evidence.POSSIBLE if share(own.steps == 0) < 0.3 else Evidence.NONE


def _keep_schedules(walk: Walk, own: Walk, labels: pd.Categorical, alternate: bool) -> bool:
    """Whether each value has a schedule of its own, and is not just a place in one schedule."""
    if own.steadiness > 0.6 and share(walk.clashes) > 0.25 and share(own.clashes) < 0.02:
        return True
    # Numbers that take turns could be minutes, or count the fixes of a burst.
    counts = labels.categories.str.fullmatch(r"\d?\d").all()
    return alternate and own.steadiness > 0.85 and not counts


def _gain(walk: Walk, own: Walk, changes: Mask, own_next: Ints) -> float:
    """Where the value changes, how much nearer the next fix with the old value is than the next.

    On one animal's track it is farther, whatever the column. Zero if the gain could be chance.
    """
    gain = (walk.legs[changes] + 1e-3) / (walk.distance(walk.starts[changes], own_next) + 1e-3)
    # A nest or a run of good fixes gains one way only: on leaving it, and not on coming back.
    gain = np.minimum(gain[1:], gain[:-1])
    if share(gain > 1) < max(0.6, 1 / 3 + 1.9 / np.sqrt(len(gain))):
        return 0.0
    # Skipping fixes at random also helps an animal that commutes, but leaves its long legs.
    return middle(gain) if middle(own.legs) < 0.85 * middle(walk.legs[changes]) else 0.0


def _overlap(own: Walk, order: Ints) -> int:
    """How many fixes fall in a time when two or more of the tracks were running."""
    running = np.zeros(len(own), dtype=int)
    running[order[own.edges[:-1]]] += 1
    running[order[own.edges[1:] - 1]] -= 1
    return int(np.count_nonzero(running.cumsum() > 1))


def _usual_step(walk: Walk) -> float:
    steps = walk.steps[walk.steps > 0]
    return float(np.percentile(steps, 75)) if len(steps) else np.inf


def _goes_by_the_hour(own: Walk) -> bool:
    """Whether the hour of the day tells the value, as it does for a roost and a feeding ground."""
    counts = pd.DataFrame({"hour": own.time % DAY // 3600, "track": own.track}).value_counts()
    right = counts.groupby(level="hour").max().sum() / len(own)
    blind = np.diff(own.edges).max() / len(own)
    return bool(np.ptp(own.time) > 2 * DAY and right - blind > 0.8 * (1 - blind))


def long_gaps(steps: Floats, usual: float) -> Mask:
    """The steps in which a tag could have gone from one animal to another."""
    return steps > max(DAY / 2, 5 * usual)


def in_succession(walk: Walk, labels: pd.Categorical, *, like_ids: bool) -> Evidence:
    """For animals that were tracked one after another: at each change, the track breaks off."""
    own, order = walk.split(labels.codes)
    codes = labels.codes[walk.rows]
    changes = np.count_nonzero(codes[walk.starts] != codes[walk.starts + 1])
    # The split numbers its tracks in the order in which they begin.
    base = walk.track[order[own.edges[:-1]]]
    before = np.flatnonzero(base[1:] == base[:-1])
    if not len(before) or changes > len(before) + FEWEST:
        return Evidence.NONE
    if middle(np.diff(own.edges)) < FEWEST or middle(own.durations) < DAY:
        return Evidence.NONE
    last, first = own.edges[before + 1] - 1, own.edges[before + 1]
    pauses, usual = own.time[first] - own.time[last], _usual_step(own)
    apart = _lie_apart(own, before)
    if not (long_gaps(pauses, usual) | (apart & (pauses > -FEWEST * usual))).all():
        return Evidence.NONE
    names = labels.categories[labels.codes[own.rows[own.edges[:-1]]]]
    if _counts_up(list(names), before):
        return Evidence.POSSIBLE if apart.all() else Evidence.NONE
    sure = share(apart) >= 0.5 and (like_ids or len(before) > 1)
    return Evidence.PATHS if sure else Evidence.POSSIBLE


def _lie_apart(own: Walk, before: Ints) -> Mask:
    """Whether each of these tracks has other ground than the next, with no travel between."""
    parts = [own.points[:, start:stop] for start, stop in pairwise(own.edges)]
    centres = np.array([np.median(part, axis=1) for part in parts])
    radii = np.array(
        [middle(np.linalg.norm(p.T - c, axis=1)) for p, c in zip(parts, centres, strict=True)]
    )
    between = np.linalg.norm(centres[before + 1] - centres[before], axis=1)
    jump = own.distance(own.edges[before + 1] - 1, own.edges[before + 1])
    leaps = (jump > between / 2) & (jump > 3 * np.percentile(own.legs, 90))
    return np.asarray(leaps & (between > 1.5 * (radii[before] + radii[before + 1])))


def _counts_up(names: list[str], before: Ints) -> bool:
    """Whether the values run 1, 2, 3 as trips and bursts do, alone or after a separator."""
    ends = pd.Series(names).str.extract(r"(?:^|[\W_])(\d\d?|(?:19|20)\d\d)$")[0]
    numbers = ends.to_numpy(dtype=float, na_value=np.nan)
    return bool((numbers[before + 1] - numbers[before] == 1).all())
