"""The minimum convex polygon of the fixes nearest their mean."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import shapely

from homerange.core.track import Place, Track
from homerange.options.estimating import Estimating
from homerange.results import Estimate, Shapes


def estimate(track: Track, options: Estimating, place: Place) -> Estimate:
    return Estimate(hulls=partial(_hulls, track, place))


def _hulls(track: Track, place: Place, levels: Sequence[float]) -> Shapes:
    points = np.column_stack([track.x, track.y])
    distance = np.hypot(track.x - track.x.mean(), track.y - track.y.mean())
    shapes = {}
    for level, furthest in zip(levels, np.percentile(distance, levels), strict=True):
        kept = points[distance <= furthest]
        # One line through the points, since that makes a single geometry of them all.
        line = shapely.linestrings(np.concatenate([kept, kept[:1]]))
        shapes[level] = place.clip(line.convex_hull)
    return shapes
