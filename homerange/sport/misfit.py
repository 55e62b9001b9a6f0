"""Refuse positions that don't lie on the pitch as they are said, or assumed, to."""

import math

import numpy as np

from homerange.core.arrays import Floats, Ints, Mask
from homerange.core.errors import InputError
from homerange.geometry.projection import on_map
from homerange.sport.coordinates import SYSTEMS, TOLERANCE, to_metres
from homerange.sport.match import Match
from homerange.sport.pitch import Pitch

SAMPLE = 4000
_FAR = 1e6
UNKNOWN = (
    "Their coordinate system is unknown. If you know the source, name it with --coordinates, "
    "whose help lists the sources. Otherwise give x at the left and right goal lines, then y at "
    "the lower and upper touchlines, as in `--coordinates 0..100,0..100`; or "
    "`--coordinates centred` for metres from the centre spot. For another sport, give --pitch."
)


def refuse_misfit(match: Match, wanted: Mask | None, *, tracking: bool) -> None:
    """`wanted` marks the rows in the times that the user chose; None is all of them."""
    fixes, pitch = match.fixes, match.pitch
    usable = fixes.usable if wanted is None else fixes.usable & wanted
    # A step with no factor in common with the number of players gives each a turn.
    step = int(np.count_nonzero(usable)) // SAMPLE | 1
    while math.gcd(step, len(fixes.id.categories)) > 1:
        step += 1
    rows = np.flatnonzero(usable[::step]) * step
    rows = rows[(np.abs(fixes.x[rows]) < _FAR) & (np.abs(fixes.y[rows]) < _FAR) | on_map(match.crs)]
    if not len(rows):
        return
    x, y = fixes.x[rows], fixes.y[rows]
    lost = len(rows) - int(np.count_nonzero(_near(x, y, pitch)))
    size = f"{pitch.length:.4g} × {pitch.width:.4g} m"
    if match.assumed_metres:
        percent = _is_percent(match, rows, tracking=tracking)
        if 3 * lost >= len(rows) or percent or _is_other_system(x, y, pitch, lost):
            raise InputError(
                f"x runs from {x.min():.5g} to {x.max():.5g} and y from {y.min():.5g} to "
                f"{y.max():.5g}, which can't be taken for metres from a corner on a pitch of "
                f"{size}. {UNKNOWN} If they are metres after all, give `--coordinates metres`."
            )
    elif 3 * lost >= len(rows):
        some = f"{lost / len(rows):.0%} of the positions are off"
        amount = "No position is on" if lost == len(rows) else some
        raise InputError(f"{amount} the pitch of {size}. {match.misfit}")


def _near(x: Floats, y: Floats, pitch: Pitch) -> Mask:
    return pitch.beyond(x, y) <= TOLERANCE


def _is_percent(match: Match, rows: Ints, *, tracking: bool) -> bool:
    """Whether numbers within 0 to 100 treat 100 as the pitch's width."""
    x, y, pitch = match.fixes.x[rows], match.fixes.y[rows], match.pitch
    if min(x.min(), y.min()) < -2 or max(x.max(), y.max()) > 102 or pitch.polygon is not None:
        return False
    beyond = y - pitch.bounds[3]
    if tracking:  # players do leave the pitch
        return bool(np.mean(beyond > TOLERANCE) >= 0.01)
    # Shots gather in front of the goal, which is then at 50.
    shots = match.only_shots or match.doing("shot", "goal", rows=rows).all()
    central = shots and len(y) >= 10 and abs(np.median(y) - 50) < 5 < abs(pitch.width / 2 - 50)
    over = np.count_nonzero(beyond > 1) >= max(2, len(y) / 50)
    return bool(match.percent_like or central or over or np.mean(beyond > TOLERANCE) >= 0.01)


def are_shares(x: Floats, y: Floats) -> bool:
    """Whether the numbers run from 0 to 1."""
    x, y = (values[np.isfinite(values)] for values in (x, y))
    return bool(len(x) >= 5 and np.ptp(x) > 0.1 and np.abs(np.append(x, y)).max() < 1.2)


def _is_other_system(x: Floats, y: Floats, pitch: Pitch, lost: int) -> bool:
    """Whether the points are a huddle, or the strays are no accident. It can't say which system."""
    if are_shares(x, y):
        return True
    if lost < max(3, len(x) / 100):
        return False
    others = (to_metres(x, y, system, pitch) for system in SYSTEMS.values() if not system.sport)
    return any(
        _near(along, across, pitch).mean() >= 0.99 and np.ptp(along) > pitch.length / 10
        for along, across in others
    )
