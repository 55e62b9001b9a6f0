"""The report's map of all the animals. Sites that lie far apart are drawn side by side."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import shapely
from pyproj import CRS
from scipy.sparse.csgraph import connected_components

from homerange.core.arrays import Floats
from homerange.geometry.projection import (
    DEGREES,
    EARTH_RADIUS,
    NEIGHBOURS_WITHIN,
    equal_area,
    on_map,
    transform,
    unit_vectors,
)
from homerange.options.saving import Saving
from homerange.plot.itinerary import journey_lines
from homerange.plot.layers import COLOURS, INK, sample_of
from homerange.report.figures import (
    GOLDEN_TURN,
    Figure,
    Trace,
    axis_of,
    colour_of,
    group_isopleths,
    joined,
    layout_of,
    planar,
)
from homerange.results.home_range import HomeRange, positions_at_hand
from homerange.results.record import Run

MOST_FIXES = 8000
"""On the whole map: more would make it slow to pan."""
GREY = "#8d8d85"

Site = tuple[CRS, list[int]]
"""A plane, and the places among the results of those that are drawn on it."""


def overview(run: Run, ranges: Sequence[HomeRange]) -> Figure:
    """With the fixes hidden, it has no axes, and its coordinates start from its own corner."""
    shown = run.plan[Saving].show_fixes
    sites = _sites(ranges, run.levels)
    drawn = [list(_traces(site, ranges, run.levels, shown=shown)) for site in sites]
    drawn = [traces for traces in drawn if len(_points(traces))]
    size, unit = (1000, "km") if on_map(run.crs) else (1, "m")
    placed = shown and len(drawn) == 1
    layout = layout_of(
        xaxis=axis_of(f"East, {unit}", visible=placed),
        yaxis=axis_of(f"North, {unit}", visible=placed, scaleanchor="x"),
        meta={"metres": size, "sites": len(drawn)},
    )
    if drawn and not placed:
        drawn, frames = _side_by_side(drawn)
        layout["shapes"] = [_frame(at, box / size) for at, box in enumerate(frames) if drawn[1:]]
    return {"data": planar((trace for traces in drawn for trace in traces), size), "layout": layout}


def _sites(ranges: Sequence[HomeRange], levels: Sequence[float]) -> list[Site]:
    """Planes whose ranges come near each other are merged, so that overlaps show."""
    by_plane = defaultdict(list)
    for index, each in enumerate(ranges):
        if each.n:
            by_plane[each.crs.srs].append(index)
    sites = [(ranges[members[0]].crs, members) for members in by_plane.values()]
    if len(sites) < 2:
        return sites
    clouds = [_on_globe([ranges[at] for at in members], levels) for _, members in sites]
    sites = [site for site, cloud in zip(sites, clouds, strict=True) if len(cloud)]
    if not (clouds := [cloud for cloud in clouds if len(cloud)]):
        return []
    centres = np.array([cloud.mean(axis=0) for cloud in clouds])
    radii = np.array([np.linalg.norm(c - c.mean(axis=0), axis=1).max() for c in clouds])
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2) - radii - radii[:, None]
    count, labels = connected_components(gaps * EARTH_RADIUS < NEIGHBOURS_WITHIN, directed=False)
    merged = []
    for label in range(count):
        own = np.flatnonzero(labels == label).tolist()
        x, y, z = centres[own].mean(axis=0).tolist()
        middle = math.degrees(math.atan2(y, x)), math.degrees(math.atan2(z, math.hypot(x, y)))
        plane = equal_area(*middle) if own[1:] else sites[own[0]][0]
        merged.append((plane, [index for at in own for index in sites[at][1]]))
    return merged


def _on_globe(ranges: Sequence[HomeRange], levels: Sequence[float]) -> Floats:
    """Unit vectors to the outlines and some of the fixes of results that share a plane."""
    outlines = [s.convex_hull for each in ranges for s in each.shapes(levels[-1:]).values()]
    fixes = [sample_of(positions_at_hand(each), 50).T for each in ranges]
    x, y = np.concatenate([*map(shapely.get_coordinates, outlines), *fixes]).T
    east, north = transform(x, y, ranges[0].crs, DEGREES)
    known = np.isfinite(east) & np.isfinite(north)
    return unit_vectors(east[known], north[known])


def _traces(
    site: Site, ranges: Sequence[HomeRange], levels: Sequence[float], *, shown: bool
) -> Iterator[Trace]:
    crs, members = site
    if shown:  # the line of a coast or a fence would name the place
        yield from _boundaries([ranges[at] for at in members], levels, crs)
        for at in members:
            yield from _fixes(at, ranges[at], crs, MOST_FIXES // len(ranges))
    for at in members:
        yield from group_isopleths(at, ranges[at], levels, crs, len(ranges))
    for at in members:
        yield from _label(at, ranges[at], levels[-1], crs, numbered=len(ranges) > len(COLOURS))


def _fixes(index: int, each: HomeRange, crs: CRS, most: int) -> Iterator[Trace]:
    colour = colour_of(index)
    x, y = sample_of(positions_at_hand(each), max(most, 10))
    dots = {"mode": "markers", "marker": {"size": 3, "color": colour, "opacity": 0.5}}
    style = {**dots, "hoverinfo": "skip", "meta": [f"group-{index}", "fixes"]}
    yield *transform(x, y, each.crs, crs), style
    x, y = journey_lines(each, max(most, 50))
    if len(x):
        line = {"mode": "lines", "line": {"width": 1, "color": colour}}
        yield *transform(x, y, each.crs, crs), style | line


def _label(
    index: int, each: HomeRange, level: float, crs: CRS, *, numbered: bool
) -> Iterator[Trace]:
    """The number that it has in the key, where colours alone are too many to tell apart."""
    words = [str(index + 1)] * numbered + ["unbounded"] * (each.status == "unbounded")
    shape = each.shapes([level]).get(level)
    if not words or shape is None or shape.is_empty:
        return
    # On the outline, and each at its own bearing: one animal's months share a centre.
    ring = shapely.get_coordinates(max(shape.geoms, key=lambda part: part.area).exterior)
    bearing = 2 * math.pi * GOLDEN_TURN * index
    x, y = ring[(ring @ [math.sin(bearing), math.cos(bearing)]).argmax(), :, None]
    font = {"color": INK, "weight": "bold", "shadow": "0 0 3px #fff, 0 0 3px #fff"}
    style = {"mode": "text", "text": " ".join(words), "textfont": font, "hoverinfo": "skip"}
    yield *transform(x, y, each.crs, crs), style | {"meta": [f"group-{index}", "labels"]}


def _boundaries(ranges: Sequence[HomeRange], levels: Sequence[float], crs: CRS) -> Iterator[Trace]:
    """Only the stretch near the ranges: a whole coast would outweigh the rest of the page."""
    by_plane, edges = defaultdict(list), {}
    for each in ranges:
        if each.region is not None and each.has_area:
            by_plane[each.crs.srs].append(each)
            if each.crs.srs not in edges:
                edges[each.crs.srs] = each.region.boundary
    for plane, own in by_plane.items():
        outlines = [shape for each in own for shape in each.shapes(levels[-1:]).values()]
        box = shapely.box(*shapely.total_bounds(outlines))
        near = box.buffer(box.length / 2).intersection(edges[plane])
        lines = shapely.get_parts(near.simplify(box.length / 20_000))
        x, y = joined([shapely.get_coordinates(line) for line in lines])
        style = {"mode": "lines", "line": {"color": GREY, "width": 2}, "hoverinfo": "skip"}
        yield *transform(x, y, own[0].crs, crs), style | {"meta": ["boundary"]}


def _points(traces: Sequence[Trace]) -> Floats:
    points = np.concatenate([np.zeros((0, 2)), *(np.column_stack(t[:2]) for t in traces)])
    return np.asarray(points[np.isfinite(points).all(axis=1)])


def _side_by_side(sites: Sequence[list[Trace]]) -> tuple[list[list[Trace]], list[Floats]]:
    """Each site moved to its own square of a grid, at one scale, and those squares' corners."""
    boxes = [(points.min(axis=0), points.max(axis=0)) for points in map(_points, sites)]
    side = 1.2 * max(float((high - low).max()) for low, high in boxes)
    across, moved, frames = math.ceil(math.sqrt(len(sites))), [], []
    for at, (traces, (low, high)) in enumerate(zip(sites, boxes, strict=True)):
        centre = side * np.array([at % across, -(at // across)], dtype=float)
        east, north = centre - (low + high) / 2
        moved.append([(x + east, y + north, style) for x, y, style in traces])
        frames.append(np.append(centre - 0.48 * side, centre + 0.48 * side))
    return moved, frames


def _frame(at: int, box: Floats) -> dict[str, Any]:
    corners = dict(zip(("x0", "y0", "x1", "y1"), box.tolist(), strict=True))
    label = {"text": f"Site {at + 1}", "textposition": "top left"}
    return {"type": "rect", **corners, "line": {"color": GREY, "width": 1}, "label": label}
