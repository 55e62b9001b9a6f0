"""What a report of heat maps says and shows."""

import html
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import to_hex

from homerange.core.units import length_text
from homerange.geometry.surface import Surface
from homerange.options.saving import Saving
from homerange.options.sport import Smoothing
from homerange.plot.heat.content import heat, outlines, points, zones
from homerange.plot.heat.figures import in_lineup
from homerange.plot.heat.pitches import placed, view
from homerange.plot.heat.scales import Showing
from homerange.plot.heat.themes import THEMES
from homerange.report.figures import (
    Figure,
    Trace,
    axis_of,
    isopleth_traces,
    joined,
    layout_of,
    numbers,
    planar,
)
from homerange.report.page import Content, Entry, levels_text
from homerange.results.home_range import HomeRange
from homerange.results.record import Run
from homerange.sport.pitch import Pitch
from homerange.sport.record import pitch_of

MOST_CELLS = 60
"""Along a map in the page, which holds every cell as text."""
SOURCES = {"Parzen 1962": "Annals of Mathematical Statistics 33:1065"}


def content(run: Run, ranges: Sequence[HomeRange], maps: list[HomeRange]) -> Content:
    """`maps` are the first of the ranges, with their surfaces."""
    pitch = pitch_of(run)
    showing = Showing.of(run, maps, pitch.styled({"transparent": False}))
    maps = in_lineup(maps, showing)
    traces = isopleth_traces(maps, run.levels, pitch.crs)
    turned = (_placed(trace, pitch) for trace in traces)
    return Content(
        title=pitch.style.title or "Heat maps",
        noun="map",
        points="Positions",
        ranges=ranges,
        entries=[_entry(each, showing) for each in maps],
        overview={"data": planar([*turned, _markings(pitch)]), "layout": _layout(pitch)},
        shows_all=False,
        shows_fixes=False,
        methods=[_methods(run, ranges), f"Colour shows {_colour(showing)}."],
        sources=SOURCES,
    )


def _entry(each: HomeRange, showing: Showing) -> Entry:
    pitch, words = showing.pitch, showing.words
    verdict = f"{words.caption(each)}."
    if words.is_thin(each):
        verdict += " Small sample: the map shows what happened, not a habit."
    if each.surface is None:
        return Entry(each, verdict, [], [], words.title(each))
    mean = "{mean_x:.1f} m, {mean_y:.1f} m".format(**each.extras)
    facts = [("Bandwidth", length_text(each.h)), ("Mean position", mean)]
    theme, labels = THEMES[pitch.style.theme], zones(words.card(each).zones, pitch)[1]
    look = {"showarrow": False, "bgcolor": theme.paper, "font": {"color": theme.ink}}
    percentages = [{"x": x, "y": y, "text": html.escape(text), **look} for (x, y), text in labels]
    layout = {"dragmode": False, "plot_bgcolor": theme.paper, "annotations": percentages}
    data = [_image(each, each.surface, showing), *planar(_overlay(each, showing), digits=4)]
    figure = {"data": data, "layout": _layout(pitch) | layout}
    return Entry(each, verdict, facts, [figure], words.title(each))


def _image(each: HomeRange, surface: Surface, showing: Showing) -> Figure:
    coarse = surface.coarsened(math.ceil(max(surface.grid.shape) / MOST_CELLS))
    values, x, y = heat(coarse, showing.pitch, showing.factor(each))
    scale = showing.scale(each)
    (low, high), shares = scale.get_clim(), np.linspace(0, 1, 33)
    values = values.astype(float).round(2 - math.floor(math.log10(2 * high)))
    colours = scale.to_rgba(low + shares * (high - low))
    return {
        "type": "heatmap",
        "x": numbers(x[1:-1], 4),
        "y": numbers(y[1:-1], 4),
        "z": [[value or 0 for value in row] for row in values.tolist()],
        "zmin": low,
        "zmax": high,
        "zsmooth": "best",
        "colorscale": [[s, to_hex(c)] for s, c in zip(shares.tolist(), colours, strict=True)],
        "colorbar": {
            "thickness": 10,
            "title": {"text": html.escape(showing.key, quote=False), "side": "right"},
        },
        "hoverinfo": "skip",
    }


def _overlay(each: HomeRange, showing: Showing) -> Iterator[Trace]:
    pitch, run = showing.pitch, showing.words.run
    ink = THEMES[pitch.style.theme].ink
    for lines, dashes in outlines(each, pitch, run.levels):
        yield *joined(lines), _line(ink, ",".join(f"{1.5 * d:g}px" for d in dashes) or "solid")
    if grid := zones(showing.words.card(each).zones, pitch)[0]:
        yield *joined(grid), _line(THEMES[pitch.style.theme].faint, "dot")
    if run.plan[Saving].show_fixes:
        x, y = points(each, pitch).T
        yield x, y, {"mode": "markers", "marker": {"size": 4, "color": ink}, "hoverinfo": "skip"}


def _markings(pitch: Pitch) -> Trace:
    """With no switch in its `meta`, the page adds it to every map."""
    style: dict[str, Any] = _line(THEMES[pitch.style.theme].lines) | {"meta": []}
    return _placed((*joined(pitch.lines()), style), pitch)


def _placed(trace: Trace, pitch: Pitch) -> Trace:
    x, y = placed(np.column_stack(trace[:2]), pitch).T
    return x, y, trace[2]


def _line(colour: str, dash: str = "solid") -> dict[str, Any]:
    line = {"color": colour, "width": 1, "dash": dash}
    return {"mode": "lines", "line": line, "hoverinfo": "skip"}


def _layout(pitch: Pitch) -> Figure:
    across, up = view(pitch).T.tolist()
    bare = {"showgrid": False, "constrain": "domain"}
    along, upright = "Attack → (metres)" if pitch.directed else "Metres", pitch.style.vertical
    return layout_of(
        xaxis=axis_of("" if upright else along, range=across[::-1] if upright else across, **bare),
        yaxis=axis_of(along if upright else "", range=up, scaleanchor="x", **bare),
    )


def _colour(showing: Showing) -> str:
    return showing.unit.replace("% of", "the percentage of", 1)


def _methods(run: Run, ranges: Sequence[HomeRange]) -> str:
    widths = sorted({each.h for each in ranges if each.has_area})
    return (
        "Heat maps are kernel density estimates (Parzen 1962) with the "
        f"{run.plan[Smoothing].kernel.title()} kernel and a bandwidth of "
        f"{' or '.join(map(length_text, widths[:3]))}, with all the probability kept on the pitch. "
        f"Areas are those of the {levels_text(run.levels)} isopleths."
    )
