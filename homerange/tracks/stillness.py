"""Whether a tag lies still: its fixes scatter as location error does, and go nowhere with time."""

import numpy as np

from homerange.core.arrays import Floats, quantile
from homerange.tracks import thresholds as limit
from homerange.tracks.track import Track


def error_radii(track: Track) -> Floats:
    """The metres by which each fix may be off, through location error alone."""
    if track.error is None:
        return np.full(len(track), limit.ERRORS * limit.POOR_GPS_ERROR)
    return limit.ERRORS * np.where(track.error > 0, track.error, limit.POOR_GPS_ERROR)


def most_precise(track: Track) -> Track:
    """The better half of the fixes. Argos's worst would hide what the tag did."""
    return track if track.error is None else track.take(track.error <= quantile(track.error))


def within_error(track: Track, share: float = limit.BULK) -> bool:
    """Whether location error can explain how far that share of the fixes lie from their centre."""
    return quantile(track.away(track.centre()) / error_radii(track), share) <= 1


def is_noise(track: Track) -> bool:
    """Whether fixes that are far apart in time are no further apart than those an hour apart.

    The moves of a living animal add up, however small they are. A receiver's errors do not.
    """
    track = most_precise(track)
    soon = track.moves(limit.HOUR)
    if len(soon) < limit.FEWEST_FIXES - 1:
        return True
    late = track.distance(slice(None), np.arange(len(track)) - len(track) // 2)
    growth = limit.NOISE_GROWTH + limit.GROWTH_MARGIN / np.sqrt(len(track))
    return bool(quantile(late) <= growth * quantile(soon))


def lies_still(track: Track) -> bool:
    return within_error(track, 1 / 2) and is_noise(track)


def never_moves(track: Track) -> bool:
    """Whether errors are stated, and all but a few fixes are within them of one spot."""
    is_stated = track.error is not None and bool(track.error.all())
    return is_stated and within_error(track, 1 - limit.MINOR)
