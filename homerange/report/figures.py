"""Pieces of the report's figures, which are the plain dictionaries that Plotly draws."""

import colorsys
import html
import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.colors import to_hex
from pyproj import CRS

from homerange.core.arrays import Floats
from homerange.core.units import area_text
from homerange.geometry.reprojection import reprojected
from homerange.plot.layers import COLOURS, INK
from homerange.results.home_range import HomeRange

Figure = dict[str, Any]
Trace = tuple[Floats, Floats, dict[str, Any]]
"""x, y and a style, whose `meta` names the page's switches that show it."""
GOLDEN_TURN = (3 - math.sqrt(5)) / 2
"""Steps of this share of a circle stay far apart, however many are taken."""
MOST_VERTICES = 150_000
"""On the whole map: more would make it slow to pan."""


def colour_of(index: int) -> str:
    """After the eight that suit colour blindness, hues a golden angle apart, in three shades."""
    if index < len(COLOURS):
        return COLOURS[index]
    return to_hex(colorsys.hls_to_rgb(index * GOLDEN_TURN % 1, (0.28, 0.4, 0.52)[index % 3], 0.7))


def isopleth_traces(
    ranges: Sequence[HomeRange], levels: Sequence[float], crs: CRS
) -> Iterator[Trace]:
    for index, each in enumerate(ranges):
        yield from group_isopleths(index, each, levels, crs, len(ranges))


def group_isopleths(
    index: int, each: HomeRange, levels: Sequence[float], crs: CRS, groups: int
) -> Iterator[Trace]:
    """`index` is its place among the map's `groups`."""
    most, colour = MOST_VERTICES // (groups * len(levels)), colour_of(index)
    # Plotly reads tags in its text, so an id is escaped once more than the page needs.
    lines = textwrap.wrap(each.id, 40, drop_whitespace=False, max_lines=8)
    name = "<br>".join(html.escape(line, quote=False) for line in lines)
    note = "" if each.status == "ok" else f" ({each.status})"
    unbounded = each.status == "unbounded"
    for level, shape in reversed(each.shapes(levels).items()):
        style = {
            "mode": "lines",
            "line": {"color": colour, "width": 1.5, "dash": "dash" if unbounded else "solid"},
            "fill": "toself",
            "fillcolor": colour + ("0a" if unbounded else "26" if level == levels[-1] else "59"),
            "hoveron": "fills",
            "hoverinfo": "text",
            "text": f"{name}<br>{level:g}%: {area_text(shape.area)}{note}",
            "meta": [f"group-{index}", f"level-{level:g}"],
        }
        drawn = reprojected(_lightened(shape, most), each.crs, crs)
        rings = shapely.get_rings(shapely.get_parts(drawn))
        yield *joined([shapely.get_coordinates(ring) for ring in rings]), style


def planar(traces: Iterable[Trace], unit: float = 1, digits: int = 8) -> list[Figure]:
    return [
        {"x": numbers(x / unit, digits), "y": numbers(y / unit, digits), **style}
        for x, y, style in traces
    ]


def _lightened(shape: shapely.MultiPolygon, most: int) -> shapely.MultiPolygon:
    """Simplified until it has at most that many vertices, its smallest patches going last."""
    tolerance = math.sqrt(shape.area) / 1000
    while (
        shapely.get_num_coordinates(lighter := shape.simplify(tolerance, preserve_topology=False))
        > most
    ):
        tolerance *= 2
    return shapely.MultiPolygon(list(shapely.get_parts(lighter)))


def joined(lines: Sequence[Floats]) -> tuple[Floats, Floats]:
    """Lines as one, with a gap after each."""
    gap = np.full((1, 2), np.nan)
    x, y = np.concatenate([gap, *(part for line in lines for part in (line, gap))])[1:-1].T
    return x, y


def numbers(values: Floats, digits: int = 8) -> list[float | None]:
    return [float(f"{v:.{digits}g}") if math.isfinite(v) else None for v in values.tolist()]


def axis_of(title: str, **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": title},
        "zeroline": False,
        "automargin": True,
        "exponentformat": "none",
        **more,
    }


def layout_of(**more: Any) -> dict[str, Any]:
    return {
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "font": {"family": "system-ui, sans-serif", "size": 12, "color": INK},
        "showlegend": False,
        "dragmode": "pan",
        "hovermode": "closest",
        **more,
    }
