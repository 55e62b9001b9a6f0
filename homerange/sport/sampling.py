"""Take the sample that a map keeps of its points."""

import math
import zlib
from collections.abc import Sequence

import numpy as np

from homerange.core.arrays import Floats, Ints
from homerange.results.sample import Sample
from homerange.sport.match import Match
from homerange.sport.stints import Stint
from homerange.tracks.track import Track

SECONDS_APART = 2.0
"""Frames that are closer than this say nearly the same about where a player was."""
FRAMES_APART = 25
"""The same, for a clock that counts frames of unknown length."""
MOST_UNTIMED = 50_000
"""Of one stint. So many are frames with no clock, and not events."""


def sampled(match: Match, parts: Sequence[tuple[Stint, Ints]], track: Track, unit: float) -> Sample:
    """`track` has the parts' rows end to end, and each weighs `unit` times its own weight."""
    step = FRAMES_APART if match.clock and match.clock.frames else SECONDS_APART
    picked, weights, kept, start = [], [], [], 0
    for stint, rows in parts:
        own = None if track.weights is None else track.weights[start : start + len(rows)]
        at, weight = _thinned(match, rows, own, _stride(match, stint, len(rows), step))
        picked.append(start + at)
        weights.append(weight)
        kept.append(rows[at])
        start += len(rows)
    at, rows, tracking = np.concatenate(picked), np.concatenate(kept), parts[0][0].interval > 0
    moment = np.nan_to_num(match.clock.ticks[rows]) if match.clock else rows.astype(float)
    return Sample(
        x=track.x[at],
        y=track.y[at],
        weight=np.concatenate(weights) * unit,
        period=np.repeat([_period(stint) for stint, _ in parts], [len(each) for each in kept]),
        moment=np.floor(moment / step) if tracking else moment,
        success=np.full(len(rows), np.nan) if match.successes is None else match.successes[rows],
        success_is=match.success_is,
        tracking=tracking,
        position=_position(match, rows),
    )


def _stride(match: Match, stint: Stint, count: int, step: float) -> int:
    if match.successes is not None:
        return 1
    return max(
        1, round(step / stint.interval) if stint.interval > 0 else math.ceil(count / MOST_UNTIMED)
    )


def _thinned(match: Match, rows: Ints, weights: Floats | None, stride: int) -> tuple[Ints, Floats]:
    """Every so many of the rows in time order, by their place, and the weight of each run."""
    at = starts = np.arange(0, len(rows), stride)
    if stride == 1 or not len(rows):
        return at, np.ones(len(rows)) if weights is None else weights
    if match.clock and (np.diff(match.clock.ticks[rows[starts]]) < 0).any():
        order = np.argsort(match.clock.ticks[rows], kind="stable")
        at, weights = order[starts], None if weights is None else weights[order]
    if weights is None:
        return at, np.minimum(len(rows) - starts, stride).astype(float)
    return at, np.add.reduceat(weights, starts)


def _period(stint: Stint) -> float:
    return float(zlib.crc32(repr((stint.labels["match"], stint.labels["period"])).encode()))


def _position(match: Match, rows: Ints) -> str:
    roles = match.labels.get("position", match.labels.get("role"))
    if roles is None or not len(codes := (found := roles.codes[rows])[found >= 0]):
        return ""
    return str(roles.categories[int(np.bincount(codes).argmax())])
