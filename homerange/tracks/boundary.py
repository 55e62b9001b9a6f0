"""Fixes that lie outside the region where their animal or player can be."""

from dataclasses import replace

import numpy as np
import shapely

from homerange.core.arrays import Ints
from homerange.tracks.thresholds import POOR_GPS_ERROR
from homerange.tracks.track import Track


def brought_inside(
    track: Track, region: shapely.MultiPolygon | None, tolerance: float | None
) -> tuple[Track, int, Ints]:
    """Move near misses into the region and drop the rest: the track, a count, and those dropped."""
    if region is None:
        return track, 0, np.zeros(0, dtype=int)
    shapely.prepare(region)
    inside = shapely.intersects_xy(region, track.x, track.y)
    strays = np.flatnonzero(~inside)
    if not len(strays) or region.is_empty:
        return track.take(inside), 0, strays
    errors = 0 if track.error is None else track.error[strays]
    allowed = np.fmax(POOR_GPS_ERROR, 3 * errors) if tolerance is None else tolerance
    lines = shapely.shortest_line(region, shapely.points(track.x[strays], track.y[strays]))
    edge, stray = shapely.get_coordinates(lines).reshape(-1, 2, 2).transpose(1, 0, 2)
    gap = np.hypot(*(edge - stray).T)
    near = gap <= allowed
    # A millimetre further, so that each is on one definite side of the edge.
    landed = edge + (edge - stray) * (1e-3 / np.maximum(gap, 1e-9))[:, None]
    x, y = track.x.copy(), track.y.copy()
    x[strays], y[strays] = landed.T
    inside[strays[near]] = True
    return replace(track, x=x, y=y).take(inside), int(near.sum()), strays[~near]
