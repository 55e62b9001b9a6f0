"""What a heat map shows, for the pictures and the report alike: its scale, heat and lines."""

from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, Colormap, Normalize
from matplotlib.ticker import MaxNLocator

from homerange.core.arrays import Floats
from homerange.geometry.surface import Surface
from homerange.plot.heat.pitches import placed, rings
from homerange.plot.heat.themes import difference_colours, heat_colours
from homerange.results.home_range import HomeRange, positions_at_hand
from homerange.sport.pitch import Pitch

MOST_POINTS = 300
"""More would hide the map that they make."""
DENSITY = "Density (1 is an even spread)"
DASHES = ((), (4, 2.5), (1, 2))
"""The lengths of line and gap for each isopleth, from the outermost."""


def heat_scale(ranges: Iterable[HomeRange], pitch: Pitch) -> ScalarMappable:
    """One scale for these maps, in multiples of an even spread.

    A keeper, or a substitute with two touches, peaks so high that the rest would be left pale.
    """
    drawn = [(each.surface.values.max(), each.n) for each in ranges if each.surface is not None]
    peaks, counts = np.array(drawn or [(1 / pitch.area, 1)]).T
    usual = np.quantile(peaks, 0.5, weights=counts, method="inverted_cdf")
    top = min(peaks.max(), 1.3 * usual) * pitch.area
    return _scale(0, top, heat_colours(pitch.style), pitch)


def own_scale(home_range: HomeRange, common: ScalarMappable, pitch: Pitch) -> ScalarMappable:
    """For a map that stands alone. On the common scale, a keeper's would be one dark blot."""
    own = heat_scale([home_range], pitch)
    return own if own.get_clim()[1] > 2 * common.get_clim()[1] else common


def difference_scale(surface: Surface, pitch: Pitch) -> ScalarMappable:
    top = float(np.abs(surface.values).max()) * pitch.area or 1
    return _scale(-top, top, difference_colours(pitch.style), pitch)


def _scale(low: float, high: float, colours: Colormap, pitch: Pitch) -> ScalarMappable:
    if not pitch.style.banded:
        return ScalarMappable(Normalize(low, high), colours)
    edges = np.asarray(MaxNLocator(10, steps=[1, 2, 2.5, 5, 10]).tick_values(0, high))
    if low:  # no difference is the middle of a band
        outward = edges[1] * np.arange(1, len(edges) + 1, 2)
        edges = np.r_[-outward[::-1], outward]
    return ScalarMappable(BoundaryNorm(edges, colours.N), colours)


def heat(surface: Surface, pitch: Pitch) -> tuple[Floats, Floats, Floats]:
    """Multiples of an even spread, from the bottom row up, and the x and y of their cells.

    The coordinates are the picture's, and have the grid's outer edges before and after them.
    """
    values, grid = surface.extended()[::-1] * pitch.area, surface.grid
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


def _open_lines(shape: shapely.MultiPolygon, pitch: Pitch) -> list[Floats]:
    """An isopleth's rings, without the stretches that run along the pitch's edge."""
    if shape.is_empty:
        return rings(shape, pitch)
    within = (pitch.region or shapely.box(*pitch.bounds)).buffer(-1e-4 * pitch.length)
    parts = shapely.get_parts(shapely.line_merge(shape.boundary.intersection(within)))
    return [placed(shapely.get_coordinates(part), pitch) for part in parts]
