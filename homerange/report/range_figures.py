"""The figures in a report of animals: each track's own charts."""

from homerange.plot.itinerary import DisplacementChart
from homerange.plot.layers import COLOURS, INK
from homerange.plot.variogram import VariogramChart
from homerange.report.figures import (
    Figure,
    axis_of,
    layout_of,
    numbers,
)
from homerange.tracks.timing import Timing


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
