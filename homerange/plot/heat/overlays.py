"""Heat on a drawing that is the user's: its limits, colours and proportions stay as they are."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.plot.heat.content import outlines
from homerange.plot.heat.panels import draw_outlines
from homerange.plot.heat.scales import Showing
from homerange.results.home_range import HomeRange
from homerange.sport.coordinates import System, to_metres
from homerange.sport.pitch import Pitch

PIXELS_PER_CELL = 3
MOST_PIXELS = 1000
UNDER_LINES = 0.05
"""How far below the pitch's lines the heat lies in the order of drawing: still over its stripes."""


@contextmanager
def view_kept(ax: Axes) -> Iterator[None]:
    x, y, aspect = ax.get_xlim(), ax.get_ylim(), ax.get_aspect()
    yield
    ax.set_xlim(x, auto=None)
    ax.set_ylim(y, auto=None)
    ax.set_aspect(aspect)


def check_pitch(theirs: Any, ours: Pitch) -> None:
    if not all(hasattr(theirs, name) for name in ("dim", "vertical", "draw")):
        raise InputError(
            "pitch must be the mplsoccer Pitch or VerticalPitch that is drawn on the axes, as in "
            'pitch=mplsoccer.Pitch(pitch_type="statsbomb").'
        )
    if ours.polygon is not None:
        raise InputError("These maps are of a polygon, which has no ends. Leave out pitch.")


def draw_on_pitch(ax: Axes, each: HomeRange, showing: Showing, theirs: Any) -> None:
    """On an mplsoccer pitch, where each of our markings falls on the same one of theirs."""
    if each.surface is None:
        return
    pitch, dim = showing.pitch, theirs.dim
    x, y, metres = _pixels(dim, pitch, max(each.surface.grid.shape))
    grid = each.surface.grid
    # The outermost half cells have their centres' values.
    along, across = np.clip(metres[0], *grid.x[[0, -1]]), np.clip(metres[1], *grid.y[[-1, 0]])
    values = each.surface.at(*np.meshgrid(along, across)) * showing.factor(each)
    ends = (dim.left, dim.right), (dim.bottom, dim.top)
    scale, order = showing.scale(each, clear=True), -1 if theirs.vertical else 1
    lying = replace(pitch, style=replace(pitch.style, vertical=False))

    def converted(line: Floats) -> Floats:
        own = np.interp(line[:, 0], metres[0], x), np.interp(line[:, 1], metres[1], y)
        return np.column_stack(own[::order])

    assert isinstance(scale.norm, Normalize)
    with view_kept(ax):
        ax.imshow(
            values.T if theirs.vertical else values,
            cmap=scale.cmap,
            norm=scale.norm,
            origin="lower",
            extent=(*ends[::order][0], *ends[::order][1]),
            interpolation="bilinear",
            interpolation_stage="data",
            zorder=theirs.line_zorder - UNDER_LINES,
        )
        for lines, dashes in outlines(each, lying, showing.levels):
            draw_outlines(ax, [converted(line) for line in lines], dashes, pitch)


def _pixels(dim: Any, pitch: Pitch, cells: int) -> tuple[Floats, Floats, tuple[Floats, Floats]]:
    """The centres of an even raster over their pitch, in their coordinates and in our metres."""
    system = System(
        x=(dim.left, dim.right),
        y=(dim.bottom, dim.top),
        depths=tuple(
            mark - dim.left for mark in (dim.six_yard_left, dim.penalty_left, dim.penalty_area_left)
        ),
        widths=(dim.penalty_area_width, dim.six_yard_width, dim.goal_width),
    )
    count = min(cells * PIXELS_PER_CELL, MOST_PIXELS)
    shares = (np.arange(count) + 0.5) / count
    x, y = (start + shares * (end - start) for start, end in (system.x, system.y))
    return x, y, to_metres(x, y, system, pitch)
