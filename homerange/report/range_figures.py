"""The figures in a report of animals: the map, and each track's own charts."""

import math
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any

from pyproj import CRS

from homerange.geometry.grid import enclosing
from homerange.geometry.projection import DEGREES, on_map, shared_plane, transform
from homerange.geometry.reprojection import reprojected
from homerange.movement.timing import Timing
from homerange.options.saving import Saving
from homerange.plot.itinerary import DisplacementChart, journey_lines
from homerange.plot.layers import COLOURS, INK, sample_of
from homerange.plot.variogram import VariogramChart
from homerange.report.figures import (
    Figure,
    Trace,
    axis_of,
    isopleth_traces,
    layout_of,
    numbers,
    planar,
)
from homerange.results.home_range import HomeRange, positions_at_hand
from homerange.results.record import Run

MOST_FIXES = 8000
"""On the whole map: more would make it slow to pan."""


def overview(run: Run, ranges: Sequence[HomeRange]) -> Figure:
    saving = run.plan[Saving]
    tiled = saving.basemap and on_map(run.crs)
    crs = DEGREES if tiled else shared_plane([each.crs for each in ranges if each.n] or [run.crs])
    traces = [*_fixes(ranges if saving.show_fixes else (), crs)]
    traces += isopleth_traces(ranges, run.levels, crs)
    if tiled:
        data = [
            {"type": "scattermap", "lon": numbers(x), "lat": numbers(y), **s} for x, y, s in traces
        ]
        layout = layout_of(map=_tiles(ranges, run), margin=dict.fromkeys("lrtb", 0))
        return {"data": data, "layout": layout}
    size, unit = (1000, "km") if crs.is_projected else (1, "m")
    across, up = (
        ("Longitude", "Latitude") if crs.is_geographic else (f"East, {unit}", f"North, {unit}")
    )
    layout = layout_of(xaxis=axis_of(across), yaxis=axis_of(up, scaleanchor="x"))
    return {"data": planar(traces, size), "layout": layout}


def _fixes(ranges: Sequence[HomeRange], crs: CRS) -> Iterator[Trace]:
    for index, (each, colour) in enumerate(zip(ranges, cycle(COLOURS))):
        x, y = sample_of(positions_at_hand(each), max(MOST_FIXES // len(ranges), 10))
        dots = {"mode": "markers", "marker": {"size": 3, "color": colour, "opacity": 0.5}}
        style = {**dots, "hoverinfo": "skip", "meta": [f"group-{index}", "fixes"]}
        yield *transform(x, y, each.crs, crs), style
        x, y = journey_lines(each, max(MOST_FIXES // len(ranges), 50))
        if len(x):
            line = {"mode": "lines", "line": {"width": 1, "color": colour}}
            yield *transform(x, y, each.crs, crs), style | line


def _tiles(ranges: Sequence[HomeRange], run: Run) -> dict[str, Any]:
    shapes = [(s, each.crs) for each in ranges for s in each.shapes(run.levels[-1:]).values()]
    boxes = [reprojected(shape, crs, DEGREES).bounds for shape, crs in shapes]
    west, south, east, north = enclosing(*boxes or [(-90, -45, 90, 45)])
    zoom = math.log2(200 / max(east - west, 1.5 * (north - south), 1e-3))
    centre = {"lon": (west + east) / 2, "lat": (south + north) / 2}
    return {"style": "open-street-map", "center": centre, "zoom": zoom}


def variogram(chart: VariogramChart) -> Figure:
    lags = numbers(chart.lags, 4)
    traces = [
        {
            "x": lags,
            "y": numbers(values, 3),
            "name": name,
            "mode": "lines",
            "line": {"color": colour},
        }
        for name, colour, values in chart.curves
    ]
    layout = layout_of(
        xaxis=axis_of(chart.x_label),
        yaxis=axis_of(chart.y_label, rangemode="tozero"),
        showlegend=True,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom"},
        dragmode=False,
    )
    return {"data": traces, "layout": layout}


def displacement(chart: DisplacementChart) -> Figure:
    line = {"mode": "lines", "line": {"color": INK, "width": 1}, "showlegend": False}
    trace = {"x": chart.times.astype(str).tolist(), "y": numbers(chart.distances, 3), **line}
    first = {band.name: band for band in reversed(chart.bands)}
    bands = [
        {
            **{"type": "rect", "x0": str(band.start), "x1": str(band.end), "layer": "below"},
            **{"yref": "paper", "y0": 0, "y1": 1, "line": {"width": 0}, "opacity": 0.25},
            **{"fillcolor": band.colour, "name": band.name, "showlegend": first[band.name] is band},
        }
        for band in chart.bands
    ]
    layout = layout_of(
        xaxis=axis_of("Date (UTC)", type="date"),
        yaxis=axis_of(chart.y_label, rangemode="tozero"),
        shapes=bands,
        showlegend=0 < len(first) <= 6,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom"},
        dragmode=False,
    )
    return {"data": [trace], "layout": layout}


def schedule(timing: Timing) -> Figure:
    width = (timing.end - timing.start) / len(timing.counts)
    bars = {
        "type": "bar",
        "x0": (timing.start + width / 2).isoformat(" ", "milliseconds"),
        "dx": width.total_seconds() * 1000,
        "y": timing.counts.tolist(),
        "marker": {"color": COLOURS[0]},
    }
    axes = {"xaxis": axis_of("Schedule (UTC)", type="date"), "yaxis": axis_of("Fixes")}
    return {"data": [bars], "layout": layout_of(**axes, dragmode=False)}
