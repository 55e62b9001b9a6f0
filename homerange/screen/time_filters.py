"""The user's span of time: --start and --end."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

import numpy as np

from homerange.core.arrays import Times
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.options.reading import Reading


def within_windows(fixes: Fixes, times: Times, options: Reading) -> Fixes:
    """Exclude the fixes outside the user's span. Both its ends are inside it."""
    zone = options.timezone or UTC
    start = options.start and _instant(options.start, zone, time.min)
    end = options.end and _instant(options.end, zone, time.max)
    if start is not None and end is not None and end < start:
        raise InputError(f"--end ({options.end}) is before --start ({options.start}). Swap them.")
    if start is not None:
        fixes = fixes.exclude(times < start, "before_start")
    if end is not None:
        fixes = fixes.exclude(times > end, "after_end")
    return fixes


def _instant(moment: date, zone: tzinfo, clock: time) -> np.datetime64:
    moment = moment if isinstance(moment, datetime) else datetime.combine(moment, clock)
    offset = moment.replace(tzinfo=moment.tzinfo or zone).utcoffset() or timedelta()
    return np.datetime64(moment.replace(tzinfo=None), "us") - np.timedelta64(offset)
