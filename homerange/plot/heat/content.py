"""What a heat map shows, for the pictures and the report alike: its scale, heat and lines."""

from collections.abc import Sequence

import numpy as np
import shapely
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, Colormap, Normalize
from matplotlib.ticker import MaxNLocator

from homerange.core.arrays import Floats
from homerange.geometry.surface import Surface
from homerange.options.saving import MOST_POINTS
from homerange.plot.heat.pitches import placed, rings, view
from homerange.plot.heat.themes import difference_colours
from homerange.results.home_range import HomeRange, positions_at_hand
from homerange.sport.pitch import Pitch

DASHES = ((), (4, 2.5), (1, 2))
"""The lengths of line and gap for each isopleth, from the outermost."""


def difference_scale(surface: Surface, pitch: Pitch) -> ScalarMappable:
    top = float(np.abs(surface.values).max()) * pitch.area or 1
    return colour_scale(-top, top, difference_colours(pitch.style), pitch)


def colour_scale(low: float, high: float, colours: Colormap, pitch: Pitch) -> ScalarMappable:
    if not pitch.style.banded:
        return ScalarMappable(Normalize(low, high), colours)
    edges = np.asarray(MaxNLocator(10, steps=[1, 2, 2.5, 5, 10]).tick_values(0, high))
    if low:  # no difference is the middle of a band
        outward = edges[1] * np.arange(1, len(edges) + 1, 2)
        edges = np.r_[-outward[::-1], outward]
    return ScalarMappable(BoundaryNorm(edges, colours.N), colours)


def heat(
    surface: Surface, pitch: Pitch, factor: float | None = None
) -> tuple[Floats, Floats, Floats]:
    """The density times `factor`, from the bottom row up, and the x and y of its cells.

    With no factor, the values are multiples of an even spread.
    The coordinates are the picture's, and have the grid's outer edges before and after them.
    """
    values, grid = surface.extended()[::-1] * (factor or pitch.area), surface.grid
    west, south, east, north = grid.bounds
    x, y = np.r_[west, grid.x, east], np.r_[south, grid.y[::-1], north]
    return (values.T, y, x) if pitch.style.vertical else (values, x, y)


def outlines(
    home_range: HomeRange, pitch: Pitch, levels: Sequence[float]
) -> list[tuple[list[Floats], tuple[float, ...]]]:
    """Each isopleth's lines with their dashes, from the outermost."""
    shapes = home_range.shapes(levels) if pitch.style.outlines else {}
    ranked = enumerate(reversed(shapes.values()))
    return [(_open_lines(shape, pitch), dashes(rank)) for rank, shape in ranked]


def dashes(rank: int) -> tuple[float, ...]:
    return DASHES[min(rank, len(DASHES) - 1)]


def points(home_range: HomeRange, pitch: Pitch) -> Floats:
    """The points to mark, shaped (n, 2)."""
    few = home_range.n <= MOST_POINTS
    return placed(positions_at_hand(home_range), pitch) if few else np.zeros((0, 2))


def zones(shares: Sequence[float], pitch: Pitch) -> tuple[list[Floats], list[tuple[Floats, str]]]:
    """The lines of the grid of zones, and the middle and percentage of each zone in view."""
    if not shares or (edges := pitch.zone_edges()) is None:
        return [], []
    x, y = edges
    lines = [[(at, y[0]), (at, y[-1])] for at in x[1:-1]]
    lines += [[(x[0], at), (x[-1], at)] for at in y[1:-1]]
    middles = np.array([(a, b) for a in (x[1:] + x[:-1]) / 2 for b in (y[1:] + y[:-1]) / 2])
    labels = [
        (middle, "<1%" if 0 < share < 0.005 else f"{share:.0%}")
        for middle, share in zip(placed(middles, pitch), shares, strict=True)
        if (middle > view(pitch)[0]).all() and (middle < view(pitch)[1]).all()
    ]
    return [placed(np.array(line), pitch) for line in lines], labels


def unseen_share(surface: Surface, pitch: Pitch) -> float:
    """How much of a map lies in the half that is not shown."""
    behind = surface.grid.x < (pitch.bounds[0] + pitch.bounds[2]) / 2
    return float(surface.values[:, behind].sum() / surface.values.sum()) * pitch.style.half_pitch


def _open_lines(shape: shapely.MultiPolygon, pitch: Pitch) -> list[Floats]:
    """An isopleth's rings, without the stretches that run along the pitch's edge."""
    if shape.is_empty:
        return rings(shape, pitch)
    within = (pitch.region or shapely.box(*pitch.bounds)).buffer(-1e-4 * pitch.length)
    parts = shapely.get_parts(shapely.line_merge(shape.boundary.intersection(within)))
    return [placed(shapely.get_coordinates(part), pitch) for part in parts]
