"""Meridians and parallels, labelled where they meet the frame."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from pyproj import CRS

from homerange.core.arrays import Floats
from homerange.geometry.grid import Bounds, common, grown
from homerange.geometry.projection import DEGREES, transform
from homerange.plot.layers import FAINT, view_of

STEPS = (*(step * 10.0**power for power in range(-6, 1) for step in (1, 2, 5)), 10, 20, 30, 60, 90)


def degrees_shown(ax: Axes, crs: CRS) -> Bounds | None:
    """The box of degrees that holds the view, unbroken at 180°. None if the view is off the map."""
    west, south, east, north = view = view_of(ax)
    if crs.is_geographic:
        return common(view, (-360, -90, 360, 90))
    x, y = np.meshgrid(np.linspace(west, east, 15), np.linspace(south, north, 15))
    longitude, latitude = transform(x.ravel(), y.ravel(), crs, DEGREES)
    if not np.isfinite(longitude + latitude).all():
        return None
    middle = longitude[len(longitude) // 2]
    longitude = (longitude - middle + 180) % 360 + middle - 180
    box = longitude.min(), latitude.min(), longitude.max(), latitude.max()
    box = grown(box, (box[2] - box[0]) / 50, (box[3] - box[1]) / 50)
    for pole in (-90, 90):
        (x,), (y,) = transform(np.zeros(1), np.array([float(pole)]), DEGREES, crs)
        if west < x < east and south < y < north:
            return -180, min(box[1], pole), 180, max(box[3], pole)
    return common(box, (middle - 180, -90, middle + 180, 90))


def draw_graticule(ax: Axes, crs: CRS, window: Bounds) -> None:
    meridians, across = _lines(ax, crs, window, 0)
    parallels, upward = _lines(ax, crs, window, 1)
    look = {"colors": "#7f919c", "alpha": 0.45, "linewidths": 0.3, "zorder": 0.8}
    ax.add_collection(LineCollection([*meridians, *parallels]), autolim=False).set(**look)
    ax.set_xticks(list(across), list(across.values()))
    ax.set_yticks(list(upward), list(upward.values()), rotation=90, va="center")
    ax.tick_params(labelsize=7, length=2, width=0.5, pad=1.5, colors=FAINT)


def _lines(ax: Axes, crs: CRS, window: Bounds, axis: int) -> tuple[list[Floats], dict[float, str]]:
    """Meridians for axis 0 and parallels for 1: the fewest that label their edge twice."""
    (low, high), along = window[axis::2], np.linspace(window[1 - axis], window[3 - axis], 90)
    view, order = view_of(ax), slice(None, None, -1 if axis else 1)
    tried = []
    for step in [step for step in STEPS if 2 <= (high - low) / step <= 18][::-1]:
        lines = {}
        for at in np.arange(math.ceil(low / step), math.floor(high / step) + 1) * float(step):
            longitude, latitude = (np.full(len(along), at), along)[order]
            lines[at] = np.array(transform(longitude, latitude, DEGREES, crs))
        named = {_label(at, ("EW", "NS")[axis]): line[order] for at, line in lines.items()}
        labels = _crossings(named, view[1 - axis], view[axis], view[axis + 2])
        tried.append(([line.T for line in lines.values()], labels))
        if len(labels) >= 2:
            break
    return max(tried, key=lambda each: len(each[1]), default=([], {}))


def _label(degrees: float, sides: str) -> str:
    """
    >>> _label(190, "EW"), _label(-180, "EW"), _label(-24.35, "NS")
    ('170°W', '180°', '24.35°S')
    """
    degrees = round((degrees + 180) % 360 - 180, 6)
    number = f"{abs(degrees):.6f}".rstrip("0").rstrip(".")
    return f"{number}°{sides[int(degrees < 0)] * (abs(degrees) not in (0, 180))}"


def _crossings(lines: dict[str, Floats], edge: float, low: float, high: float) -> dict[float, str]:
    """Where each line's second coordinate is `edge`, if a label has room there."""
    found: dict[float, str] = {}
    side = high - low
    for name, (along, off) in lines.items():
        finite = np.isfinite(along + off)
        along, off = along[finite], off[finite] - edge
        for at in np.flatnonzero((off[:-1] <= 0) != (off[1:] <= 0)):
            place = along[at] + (along[at + 1] - along[at]) * off[at] / (off[at] - off[at + 1])
            clear = all(abs(place - other) > side / 8 for other in found)
            if clear and low + side / 25 < place < high - side / 25:
                found[float(place)] = name
    return found
