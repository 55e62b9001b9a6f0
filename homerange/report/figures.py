"""The report's figures, as the plain dictionaries that Plotly draws."""

import html
import math
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
import shapely
from matplotlib.colors import to_hex
from pyproj import CRS

from homerange.core.arrays import Floats
from homerange.core.units import area_text, area_unit, span_unit
from homerange.geometry.grid import enclosing
from homerange.geometry.projection import DEGREES, on_map, shared_plane, transform
from homerange.geometry.reprojection import reprojected
from homerange.options.saving import Saving
from homerange.plot.layers import COLOURS, HEAT, INK
from homerange.results import Run
from homerange.store.packing import Packed

Figure = dict[str, Any]

MOST_VERTICES = 150_000
MOST_FIXES = 8000
"""On the whole map: more would make it slow to pan."""


def overview(run: Run, ranges: Sequence[Packed], saving: Saving) -> Figure:
    """The map. Each trace's `meta` names the switches that show it."""
    tiled = saving.basemap and run.pitch is None and on_map(run.crs)
    planes = [each.crs for each in ranges if each.n] or [run.crs]
    crs = DEGREES if tiled else shared_plane(planes)
    scale = 1000 if run.pitch is None and crs.is_projected else 1
    traces = []
    for index, (each, colour) in enumerate(zip(ranges, cycle(COLOURS))):
        for x, y, style in _layers(each, run, crs, colour, len(ranges), saving.show_fixes):
            style["meta"] = [f"group-{index}", style["meta"]]
            place = (
                {"lon": _numbers(x), "lat": _numbers(y), "type": "scattermap"}
                if tiled
                else {"x": _numbers(x / scale), "y": _numbers(y / scale)}
            )
            traces.append(place | style)
    if run.pitch is not None:
        lines, layout = _pitch(run)
        return {"data": [*traces, lines], "layout": layout}
    if tiled:
        return {
            "data": traces,
            "layout": _layout(map=_tiles(ranges, run), margin=dict.fromkeys("lrtb", 0)),
        }
    names = (
        ("Longitude", "Latitude")
        if crs.is_geographic
        else [f"{axis}, {'km' if scale > 1 else 'm'}" for axis in ("East", "North")]
    )
    layout = _layout(xaxis=_axis(names[0]), yaxis=_axis(names[1], scaleanchor="x"))
    return {"data": traces, "layout": layout}


def _layers(
    each: Packed, run: Run, crs: CRS, colour: str, groups: int, show_fixes: bool
) -> list[tuple[Floats, Floats, dict[str, Any]]]:
    layers = []
    if show_fixes and run.pitch is None:
        track = each.track.thinned(max(MOST_FIXES // groups, 10))
        dots = {"mode": "markers", "marker": {"size": 3, "color": colour, "opacity": 0.5}}
        style = {**dots, "hoverinfo": "skip", "meta": "fixes"}
        layers.append((*transform(track.x, track.y, each.crs, crs), style))
    most = MOST_VERTICES // (groups * len(run.levels))
    for level, shape in reversed(each.shapes(run.levels).items()):
        # Plotly reads tags in its text, so an id is escaped once more than the page needs.
        name = html.escape(each.id[:60], quote=False)
        note = "" if each.status == "ok" else f" ({each.status})"
        style = {
            "mode": "lines",
            "line": {"color": colour, "width": 1.5},
            "fill": "toself",
            "fillcolor": colour + ("26" if level == run.levels[-1] else "59"),
            "hoveron": "fills",
            "hoverinfo": "text",
            "text": f"{name}<br>{level:g}%: {area_text(shape.area)}{note}",
            "meta": f"level-{level:g}",
        }
        rings = shapely.get_rings(
            shapely.get_parts(reprojected(_lightened(shape, most), each.crs, crs))
        )
        layers.append((*_joined([shapely.get_coordinates(ring) for ring in rings]), style))
    return layers


def group_figures(each: Packed, run: Run) -> list[Figure]:
    if run.pitch is not None:
        return [_heat(each, run)] if each.surface else []
    return [figure for figure in (_variogram(each), _schedule(each)) if figure]


def _variogram(each: Packed) -> Figure | None:
    empirical = each.full_variogram
    if empirical is None or not len(empirical.lag):
        return None
    seconds, time = span_unit(empirical.lag[-1])
    size, unit = area_unit([float(empirical.semivariance.max())])
    curves = [("Fixes", INK, empirical.semivariance)]
    if each.model:
        curves.append((each.model.name, COLOURS[1], each.model.semivariance(empirical.lag)))
    lags = _numbers(empirical.lag / seconds, 4)
    traces = [
        {"x": lags, "y": _numbers(values / size, 3), "name": name, "line": {"color": colour}}
        for name, colour, values in curves
    ]
    layout = _layout(
        xaxis=_axis(f"Time between fixes, {time}"),
        yaxis=_axis(f"Semivariance, {unit}", rangemode="tozero"),
        showlegend=True,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom"},
        dragmode=False,
    )
    return {"data": [trace | {"mode": "lines"} for trace in traces], "layout": layout}


def _schedule(each: Packed) -> Figure | None:
    if each.timing is None:
        return None
    width = (each.timing.end - each.timing.start) / len(each.timing.counts)
    bars = {
        "type": "bar",
        "x0": (each.timing.start + width / 2).isoformat(" ", "milliseconds"),
        "dx": width.total_seconds() * 1000,
        "y": each.timing.counts.tolist(),
        "marker": {"color": COLOURS[0]},
    }
    axes = {"xaxis": _axis("Schedule (UTC)", type="date"), "yaxis": _axis("Fixes")}
    return {"data": [bars], "layout": _layout(**axes, dragmode=False)}


def _heat(each: Packed, run: Run) -> Figure:
    assert each.surface is not None
    surface = each.surface.coarsened(math.ceil(max(each.surface.grid.shape) / 60))
    image = {
        "type": "heatmap",
        "x": _numbers(surface.grid.x, 4),
        "y": _numbers(surface.grid.y, 4),
        "z": np.rint(99 * surface.values / surface.values.max()).astype(int).tolist(),
        "zsmooth": "best",
        "colorscale": [[share, to_hex(HEAT(share))] for share in np.linspace(0, 1, 6).tolist()],
        "showscale": False,
        "hoverinfo": "skip",
    }
    return {"data": [image], "layout": _pitch(run)[1] | {"dragmode": False}}


def _pitch(run: Run) -> tuple[dict[str, Any], dict[str, Any]]:
    """The markings, and a layout for drawing on them."""
    from homerange.plot.heat import markings

    x, y = _joined(markings(run.pitch))
    lines: Figure = {"x": _numbers(x, 4), "y": _numbers(y, 4), "mode": "lines", "hoverinfo": "skip"}
    lines |= {"line": {"color": "#6b7780", "width": 1}, "meta": []}
    bare = {"showgrid": False, "constrain": "domain"}
    return lines, _layout(xaxis=_axis("Metres", **bare), yaxis=_axis("", scaleanchor="x", **bare))


def _tiles(ranges: Sequence[Packed], run: Run) -> dict[str, Any]:
    shapes = [(s, each.crs) for each in ranges for s in each.shapes(run.levels[-1:]).values()]
    boxes = [reprojected(shape, crs, DEGREES).bounds for shape, crs in shapes]
    west, south, east, north = enclosing(*boxes or [(-90, -45, 90, 45)])
    zoom = math.log2(200 / max(east - west, 1.5 * (north - south), 1e-3))
    centre = {"lon": (west + east) / 2, "lat": (south + north) / 2}
    return {"style": "open-street-map", "center": centre, "zoom": zoom}


def _lightened(shape: shapely.MultiPolygon, most: int) -> shapely.MultiPolygon:
    """Simplified until it has at most that many vertices, its smallest patches going last."""
    tolerance = math.sqrt(shape.area) / 1000
    while (
        shapely.get_num_coordinates(lighter := shape.simplify(tolerance, preserve_topology=False))
        > most
    ):
        tolerance *= 2
    return shapely.multipolygons(shapely.get_parts(lighter))


def _joined(lines: Sequence[Floats]) -> tuple[Floats, Floats]:
    """Lines as one, with a gap after each."""
    gap = np.full((1, 2), np.nan)
    x, y = np.concatenate([gap, *(part for line in lines for part in (line, gap))])[1:-1].T
    return x, y


def _numbers(values: Floats, digits: int = 8) -> list[float | None]:
    return [float(f"{v:.{digits}g}") if math.isfinite(v) else None for v in values.tolist()]


def _axis(title: str, **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": title},
        "zeroline": False,
        "automargin": True,
        "exponentformat": "none",
        **more,
    }


def _layout(**more: Any) -> dict[str, Any]:
    return {
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "font": {"family": "system-ui, sans-serif", "size": 12, "color": INK},
        "showlegend": False,
        "dragmode": "pan",
        "hovermode": "closest",
        **more,
    }
