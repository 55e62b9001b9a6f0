"""A chart for each of the analyses' tables. Each draws on `ax`, or on a new figure."""

import math
from itertools import cycle, product
from typing import Literal, TypeVar

import numpy as np
import pandas as pd
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from homerange.core.errors import InputError
from homerange.core.units import area_unit
from homerange.plot.habitat import use
from homerange.plot.itinerary import DisplacementChart
from homerange.plot.layers import COLOURS, INK, new_axes
from homerange.plot.text import plain
from homerange.plot.variogram import VariogramChart
from homerange.results.home_range import HomeRange

__all__ = [
    "animal_curve",
    "area_curve",
    "areas",
    "comparison",
    "displacement",
    "overlap",
    "use",
    "variogram",
]

MOST_NAMED = 40
Drawn = TypeVar("Drawn")


def overlap(
    table: pd.DataFrame,
    ax: Axes | None = None,
    *,
    index: Literal["hr", "phr", "vi", "ba", "udoi", "hd"] = "hr",
) -> Axes:
    """Draw one index of overlap as a matrix.

    Parameters
    ----------
    table : pandas.DataFrame
        From `overlap`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.
    index : {"hr", "phr", "vi", "ba", "udoi", "hd"}, default "hr"
        Which index.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import homerange as hr
    >>> ranges = hr.estimate(hr.simulate(60, animals=2, seed=1), bandwidth="href")
    >>> ax = hr.charts.overlap(hr.overlap(ranges))
    """
    ax, ids = new_axes(ax), list(dict.fromkeys(table["id_a"]))
    values = table.pivot(index="id_a", columns="id_b", values=index).reindex(index=ids, columns=ids)
    matrix = values.to_numpy(float) if ids else np.full((1, 1), np.nan)
    top = np.nanmax(np.append(matrix, 1))
    image = ax.imshow(
        matrix, cmap=colormaps["Blues"].with_extremes(bad="#eeeeee"), vmin=0, vmax=top
    )
    ax.figure.colorbar(image, ax=ax, label=index.upper(), shrink=0.8)
    names = [plain(id, 18) for id in ids] if len(ids) <= MOST_NAMED else []
    ax.set_xticks(range(len(names)), names, rotation=45, ha="right", fontsize=8)
    ax.set_yticks(range(len(names)), names, fontsize=8)
    ax.set(xlabel="b", ylabel="a", title="Share of a's range that b's covers" * (index == "hr"))
    for (row, column), value in np.ndenumerate(matrix if len(ids) <= 12 else []):
        if math.isfinite(value):
            colour = "white" if value > 0.6 * top else INK
            ax.text(column, row, f"{value:.2f}", ha="center", va="center", color=colour, fontsize=8)
    return ax


def areas(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw areas with their limits, in order: animals, seasons or moving windows.

    Parameters
    ----------
    table : pandas.DataFrame
        From `HomeRanges.summary`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import homerange as hr
    >>> ranges = hr.estimate(hr.simulate(60, animals=2, seed=1), bandwidth="href")
    >>> ax = hr.charts.areas(ranges.summary())
    """
    ax, table = new_axes(ax), _highest_level(table)
    size, unit = area_unit(table["area_m2"])
    series = "animal" in table
    labels = sorted(set(table["group"])) if series else list(table["id"])
    places = {label: place for place, label in enumerate(labels)}
    tracks = list(table.groupby("animal", sort=False)) if series else [("", table)]
    for (name, rows), (mark, colour) in zip(tracks, cycle(product("osD", COLOURS))):
        rows = rows.sort_values("group") if series else rows
        x, area = rows["group" if series else "id"].map(places), rows["area_m2"] / size
        open_ended = np.isinf(rows["high_m2"])
        ax.vlines(
            x,
            rows["low_m2"] / size,
            area.where(open_ended, rows["high_m2"] / size),
            colour,
            alpha=0.4,
        )
        ax.plot(x, area, mark + "-" * series, color=colour, markersize=4, label=plain(name, 20))
        ax.plot(
            x[open_ended],
            area[open_ended],
            "^",
            color=colour,
            markerfacecolor="white",
            markersize=7,
        )
    step = math.ceil(len(labels) / 24) or 1
    ticks = [plain(label, 18) for label in labels[::step]]
    ax.set_xticks(range(0, len(labels), step), ticks, rotation=45, ha="right", fontsize=8)
    found = table["area_m2"][table["area_m2"] > 0] / size
    if len(found) and found.max() > 15 * found.min():
        ax.set_yscale("log")
    elif len(found):
        ax.set_ylim(0, min(ax.get_ylim()[1], 3 * found.max()))
    ax.set_title(
        "△ has no upper limit" * bool(np.isinf(table["high_m2"]).any()), loc="right", fontsize=8
    )
    return _finished(ax, "", f"{table['level'].max():g}% area, {unit}", legend=series)


def area_curve(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw each range's area against the number of fixes.

    Parameters
    ----------
    table : pandas.DataFrame
        From `area_curve`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import homerange as hr
    >>> ranges = hr.estimate(hr.simulate(60, animals=2, seed=1), bandwidth="href")
    >>> ax = hr.charts.area_curve(hr.area_curve(ranges))
    """
    ax, table = new_axes(ax), _highest_level(table)
    size, unit = area_unit(table["area_m2"])
    for (id, rows), colour in zip(table.groupby("id", sort=False), cycle(COLOURS)):
        ax.plot(rows["n"], rows["area_m2"] / size, "o-", color=colour, ms=3, label=plain(id, 20))
    ax.set_ylim(bottom=0)
    return _finished(ax, "Fixes, from the first", f"{table['level'].max():g}% area, {unit}")


def animal_curve(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw the ground that the animals cover against their number.

    Parameters
    ----------
    table : pandas.DataFrame
        The table ``animal_curve`` of the analysis "enough".
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import homerange as hr
    >>> ranges = hr.estimate(hr.simulate(60, animals=3, seed=1), bandwidth="href")
    >>> ax = hr.charts.animal_curve(hr.analyse(ranges, "enough").tables["animal_curve"])
    """
    ax, (size, unit) = new_axes(ax), area_unit(table["area_m2"])
    ax.plot(table["animals"], table["area_m2"] / size, "o-", color=COLOURS[0], ms=3)
    ax.set_ylim(bottom=0)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return _finished(ax, "Animals", f"Ground in any {table['level'].max():g}% range, {unit}")


def comparison(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw how well methods predict. A good one is near the dashed line with a small area.

    Parameters
    ----------
    table : pandas.DataFrame
        From `compare`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import homerange as hr
    >>> ranges = hr.estimate(hr.simulate(60, animals=2, seed=1), bandwidth="href")
    >>> ax = hr.charts.comparison(hr.compare(ranges, methods=["href", "mcp"]))
    """
    ax, table = new_axes(ax), _highest_level(table)
    size, unit = area_unit(table["area_m2"])
    styles = zip(cycle(COLOURS), cycle("osD^v"))
    for (method, rows), (colour, mark) in zip(
        table.groupby("method", sort=False), styles, strict=False
    ):
        ax.plot(rows["area_m2"] / size, 100 * rows["held"], mark, color=colour, label=plain(method))
    ax.axhline(table["level"].max(), color=INK, linestyle="--", linewidth=0.8)
    ax.set(ylim=(0, 103), xlim=(0, None))
    return _finished(ax, f"Area from the first half, {unit}", "Second half's fixes inside, %")


def variogram(home_range: HomeRange, ax: Axes | None = None) -> Axes:
    """Draw one animal's variogram and model. It levels off once the range has been shown.

    Parameters
    ----------
    home_range : HomeRange
        One of the results of `estimate`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import homerange as hr
    >>> ranges = hr.estimate(hr.simulate(60, animals=2, seed=1), bandwidth="href")
    >>> ax = hr.charts.variogram(ranges["simulated_1"])
    """
    chart = _timed(VariogramChart.of(home_range), "A variogram", home_range)
    ax = new_axes(ax, (5.6, 3.4))
    for curve in chart.curves:
        ax.plot(chart.lags, curve.values, color=curve.colour, linewidth=1.2, label=curve.name)
    ax.set(title=plain(home_range.id), xlim=(0, None), ylim=(0, None))
    return _finished(ax, chart.x_label, chart.y_label)


def displacement(home_range: HomeRange, ax: Axes | None = None) -> Axes:
    """Draw one animal's distance from where it began, with its stays or its trips marked.

    Parameters
    ----------
    home_range : HomeRange
        One of the results of `estimate`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import homerange as hr
    >>> ranges = hr.estimate(hr.simulate(60, animals=2, seed=1), bandwidth="href")
    >>> ax = hr.charts.displacement(ranges["simulated_1"])
    """
    chart = _timed(DisplacementChart.of(home_range), "A chart of displacement", home_range)
    ax, named = new_axes(ax, (7.2, 3.2)), set()
    with rc_context({"date.converter": "concise"}):
        ax.plot(chart.times, chart.distances, color=INK, linewidth=0.8)
    for start, end, name, colour in chart.bands:
        label = "_" if name in named else name
        ax.axvspan(*np.array([start, end]), color=colour, alpha=0.25, lw=0, label=label)
        named.add(name)
    ax.set(title=plain(home_range.id), ylim=(0, None))
    return _finished(ax, "Date (UTC)", chart.y_label)


def _timed(chart: Drawn | None, name: str, home_range: HomeRange) -> Drawn:
    if chart is None:
        raise InputError(
            f"{name} needs times, and {home_range.id!r} has none. Name their column with --time "
            "when you estimate."
        )
    return chart


def _highest_level(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["level"].eq(table["level"].max())]


def _finished(ax: Axes, x: str, y: str, *, legend: bool = True) -> Axes:
    ax.set(xlabel=x, ylabel=y)
    ax.spines[["top", "right"]].set_visible(False)
    if legend and 0 < len(ax.get_legend_handles_labels()[1]) <= 16:
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=8)
    return ax
