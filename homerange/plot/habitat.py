"""The chart of selection ratios."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from homerange.plot.layers import COLOURS, INK, new_axes
from homerange.plot.text import plain

MOST_ZONES = 20
LEAST_RATIO = 0.01
"""Where the logarithmic axis ends. A ratio under it is drawn there, as an arrow."""


def use(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw each zone's selection ratio with its limits. Without ratios, draw the ranges' make-up.

    Parameters
    ----------
    table : pandas.DataFrame
        From `use`, or the table ``selection`` of that analysis.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import homerange as hr
    >>> ranges = hr.estimate(hr.simulate(60, animals=2, seed=1), bandwidth="href")
    >>> ax = hr.charts.use(hr.use(ranges, ranges.isopleths([50])))
    """
    ax = new_axes(ax)
    if "level" in table:
        table = table[table["level"].eq(table["level"].max())]
    rated = "ratio" in table and table["ratio"].notna().any()
    column = "ratio" if rated else "area_share"
    table = table[table["available" if rated else column] > 0]
    largest = table.groupby("zone")["available" if rated else column].sum().nlargest(MOST_ZONES)
    zones = [zone for zone in table["zone"].unique() if zone in largest.index]
    table = table[table["zone"].isin(zones)]
    series = list(table.groupby("id", sort=False)) if "id" in table else [("", table)]
    few = len(series) <= len(COLOURS)
    for at, ((id, rows), colour) in enumerate(zip(series, cycle(COLOURS if few else [INK]))):
        y = rows["zone"].map(zones.index).to_numpy(float) + 0.7 * ((at + 0.5) / len(series) - 0.5)
        x = rows[column].to_numpy(float)
        under = rated & (x < LEAST_RATIO)
        look: dict[str, Any] = {"color": colour, "markersize": 4 if few else 2}
        ax.plot(x[~under], y[~under], "o", label=plain(id, 20) if few else "", **look)
        ax.plot(np.full(under.sum(), LEAST_RATIO), y[under], "<", **look)
        if rated and few:
            low, high = np.maximum(rows[["ratio_low", "ratio_high"]].to_numpy(float), LEAST_RATIO).T
            ax.hlines(y, low, high, colour, linewidth=1)
    ax.set_yticks(range(len(zones)), [plain(zone, 34) for zone in zones], fontsize=8)
    ax.set(ylim=(max(len(zones), 1) - 0.5, -0.5), xlabel="Share of the range's area")
    if rated:
        limits = ", with 95% limits" * few
        ax.set(xscale="log", xlabel=f"Selection ratio (used / available){limits}")
        ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        low, high = ax.set_xlim(np.clip(ax.get_xlim(), 0, 1 / LEAST_RATIO).tolist())
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
        ax.xaxis.set_minor_formatter(NullFormatter())
        ax.axvline(1, color=INK, linestyle="--", linewidth=0.8)
    for row in range(0, len(zones), 2):
        ax.axhspan(row - 0.5, row + 0.5, color="#f2f4f5", zorder=0)
    ax.spines[["top", "right"]].set_visible(False)
    if ax.get_legend_handles_labels()[1]:
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=8)
    return ax
