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


def taking_turns(walk: Walk, codes: Ints, *, herds: bool) -> Evidence:
    """For animals that were tracked over the same time.

    Where the value changes, the next fix with the old value is nearer than the very next fix.
    On one animal's track it is farther, whatever the column. With `herds`, it is also enough that
    the column gives each of several fixes at one time a schedule.
    """
    own, order = walk.split(codes)
    own_next = np.full(len(walk), -1)
    own_next[order[own.starts]] = order[own.starts + 1]
    changes = own_next[walk.starts] > walk.starts + 1
    at = walk.starts[changes]
    if len(at) < FEWEST or len(own.starts) < 0.8 * len(own):
        return Evidence.NONE
    steady = own.steadiness > 0.6
    if herds and steady and share(walk.clashes) > 0.25 and share(own.clashes) < 0.02:
        # Times that have lost their seconds also clash, but along one smooth path.
        return Evidence.SCHEDULES if walk.zigzags else Evidence.NONE
    gain = (walk.legs[changes] + 1e-3) / (walk.distance(at, own_next[at]) + 1e-3)
    # A nest or a run of good fixes gains one way only: on leaving it, and not on coming back.
    gain = np.minimum(gain[1:], gain[:-1])
    if share(gain > 1) < max(0.6, 1 / 3 + 1.9 / np.sqrt(len(gain))):
        return Evidence.NONE
    usual = _usual_step(own)
    together = middle(walk.time[own_next[at]] - walk.time[at]) <= 3 * usual
    in_sessions = middle(walk.steps[changes]) > 3 * usual or share(walk.clashes[changes]) > 0.25
    if not (together or (in_sessions and middle(gain) > 1.5)):
        return Evidence.NONE
    if _goes_by_the_hour(own):
        return Evidence.POSSIBLE
    if steady and together:
        return Evidence.SCHEDULES
    if own.follows_paths:
        return Evidence.PATHS
    # Sightings come several to a day and place, and an animal's fixes don't.
    return Evidence.POSSIBLE if share(own.steps == 0) < 0.3 else Evidence.NONE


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
    sizes, durations = np.diff(own.edges), own.time[own.edges[1:] - 1] - own.time[own.edges[:-1]]
    codes = labels.codes[walk.rows]
    changes = np.count_nonzero(codes[walk.starts] != codes[walk.starts + 1])
    # The split numbers its tracks in the order in which they begin.
    base = walk.track[order[own.edges[:-1]]]
    before = np.flatnonzero(base[1:] == base[:-1])
    if not len(before) or changes > len(before) + FEWEST:
        return Evidence.NONE
    if middle(sizes) < FEWEST or middle(durations) < DAY:
        return Evidence.NONE
    last, first = own.edges[before + 1] - 1, own.edges[before + 1]
    gaps = long_gaps(np.abs(own.time[first] - own.time[last]), _usual_step(own))
    apart = _lie_apart(own, before)
    if not (gaps | apart).all():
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
