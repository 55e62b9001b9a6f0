"""Whole pictures: a player's, the squad sheet and a difference map."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from homerange.core.progress import counted
from homerange.geometry.surface import Surface
from homerange.plot.heat.content import DENSITY, dashes, difference_scale, heat_scale, own_scale
from homerange.plot.heat.panels import (
    draw_map,
    draw_surface,
)
from homerange.plot.heat.pitches import draw_pitch, view
from homerange.plot.heat.themes import THEMES
from homerange.plot.text import plain, save_picture
from homerange.results.home_range import HomeRange
from homerange.results.record import Run
from homerange.sport.pitch import Pitch
from homerange.sport.record import pitch_of

MOST_ON_A_SHEET = 60
# In inches. The layout is worked out here, since matplotlib's own draws each picture twice.
EDGE, FOOTER, HEADING, CAPTION = 0.2, 0.75, 0.6, 0.42
LARGE, SMALL = 7.0, 2.9


def write_pictures(
    folder: Path,
    run: Run,
    ranges: Sequence[HomeRange],
    pictured: Iterator[HomeRange],
    stems: Mapping[str, str],
    *,
    show_fixes: bool,
) -> None:
    """Write the squad sheet and each map's own picture, on one colour scale."""
    pitch, maps = pitch_of(run), list(pictured)
    scale, formats = heat_scale(maps, pitch), pitch.style.picture_formats
    save_picture(sheet(maps, pitch, run.levels), folder, "map", formats)
    for each in counted(maps, "drawing", len(maps)):
        if each.surface is not None:
            (folder / "heatmaps").mkdir(exist_ok=True)
            own = own_scale(each, scale, pitch)
            figure = portrait(each, pitch, run.levels, own, show_fixes=show_fixes)
            save_picture(figure, folder / "heatmaps", stems[each.id], formats)


def portrait(
    home_range: HomeRange,
    pitch: Pitch,
    levels: Sequence[float],
    scale: ScalarMappable,
    *,
    show_fixes: bool,
) -> Figure:
    figure, (ax,) = _page(pitch, [(0, 0)], LARGE, HEADING)
    draw_map(ax, home_range, pitch, levels, scale, show_fixes=show_fixes)
    _heading(ax, plain(home_range.id, 36), _facts(home_range), pitch, size=15)
    _colour_bar(figure, scale, pitch, DENSITY, open_ended=True)
    _key(figure, [f"{level:g}%: {home_range.area(level):,.0f} m²" for level in levels], pitch)
    return figure


def sheet(ranges: Sequence[HomeRange], pitch: Pitch, levels: Sequence[float]) -> Figure:
    """Every map on one colour scale. Each team starts a new row."""
    scale, drawn = heat_scale(ranges, pitch), [each for each in ranges if each.surface is not None]
    shown = drawn[:MOST_ON_A_SHEET] or list(ranges[:1])
    if len(drawn) == 1:
        return portrait(drawn[0], pitch, levels, scale, show_fixes=False)
    size = SMALL if len(shown) > 4 else 1.5 * SMALL
    figure, axes = _page(pitch, _places(shown, pitch), size, CAPTION)
    for ax, each in zip(axes, shown, strict=True):
        draw_map(ax, each, pitch, levels, scale, weight=0.6)
        name = plain(each.id, 22 if pitch.style.vertical else 30)
        _heading(ax, name, _facts(each, brief=True), pitch, size=9)
    rest = f". The first {len(shown)} maps" if len(shown) < len(drawn) else ""
    _colour_bar(figure, scale, pitch, DENSITY + rest, open_ended=True)
    _key(figure, [f"{level:g}%" for level in levels], pitch)
    return figure


def contrast(surface: Surface, first: str, second: str, pitch: Pitch) -> Figure:
    figure, (ax,) = _page(pitch, [(0, 0)], LARGE, HEADING)
    scale = draw_difference(ax, surface, pitch)
    first, second = plain(first, 24), plain(second, 24)
    about = "Difference in density (1 is an even spread)"
    _heading(ax, f"{first} − {second}", about, pitch, size=12 if pitch.style.vertical else 15)
    _colour_bar(figure, scale, pitch, f"← {second}     {first} →", open_ended=False)
    return figure


def draw_difference(ax: Axes, surface: Surface, pitch: Pitch) -> ScalarMappable:
    scale = difference_scale(surface, pitch)
    draw_surface(ax, surface, pitch, scale)
    draw_pitch(ax, pitch)
    return scale


def _places(ranges: Sequence[HomeRange], pitch: Pitch) -> list[tuple[int, int]]:
    """The row and the column of each map."""
    teams = [each.labels.get("team") if len(ranges) > 8 else None for each in ranges]
    teams = teams if len(set(teams)) <= 4 else [None] * len(teams)
    widest = math.ceil(math.sqrt(len(ranges) * (2.2 if pitch.style.vertical else 0.9)))
    largest = max(map(teams.count, teams))
    columns = math.ceil(largest / math.ceil(largest / widest))
    places = [(0, 0)]
    for previous, team in pairwise(teams):
        row, column = places[-1]
        places.append(
            (row, column + 1) if team == previous and column + 1 < columns else (row + 1, 0)
        )
    return places


def _page(
    pitch: Pitch, places: list[tuple[int, int]], size: float, heading: float
) -> tuple[Figure, list[Axes]]:
    """A figure with axes in those rows and columns, whose longer side is `size` inches."""
    extent = np.ptp(view(pitch), axis=0)
    width, height = (np.maximum(extent / extent.max(), (0.55, 0.2)) * size).tolist()
    rows, columns = (max(axis) + 1 for axis in zip(*places, strict=True))
    across, down = 2 * EDGE + columns * width, EDGE + rows * (heading + height) + FOOTER
    figure = Figure((across, down), facecolor=THEMES[pitch.style.theme].paper)
    axes = []
    for row, column in places:
        left, bottom = EDGE + column * width, down - EDGE - (row + 1) * (heading + height)
        axes.append(figure.add_axes((left / across, bottom / down, width / across, height / down)))
    return figure, axes


def _facts(home_range: HomeRange, *, brief: bool = False) -> str:
    extras = home_range.extras
    team = str(extras.get("team", ""))
    facts = [plain(team, 20 if brief else 26)] if team not in home_range.id else []
    if math.isnan(minutes := extras.get("minutes", math.nan)):
        return " · ".join([*facts, f"{home_range.n:,} point{'s' * (home_range.n != 1)}"])
    facts.append(f"{minutes:,.0f} min" if minutes >= 2 else f"{minutes * 60:.0f} s")
    if extras["seen"] < 0.995:
        facts[-1] += " seen" if brief else f" seen ({extras['seen']:.0%} of the time)"
    return " · ".join(facts)


def _heading(ax: Axes, title: str, facts: str, pitch: Pitch, *, size: float) -> None:
    theme = THEMES[pitch.style.theme]
    for text, rise, look in (
        (title, 1.1 * size, {"size": size, "weight": "bold", "color": theme.ink}),
        (facts, 0, {"size": 2.5 + size / 2, "color": theme.faint}),
    ):
        ax.annotate(
            text, (0.037, 1), (0, rise), xycoords="axes fraction", textcoords="offset points"
        ).set(**look)


def _colour_bar(
    figure: Figure, scale: ScalarMappable, pitch: Pitch, label: str, *, open_ended: bool
) -> None:
    faint, (across, down) = THEMES[pitch.style.theme].faint, figure.get_size_inches()
    length = min(3.0, across / 2 - 2 * EDGE) if open_ended else across - 4 * EDGE
    ax = figure.add_axes((2 * EDGE / across, 0.5 / down, length / across, 0.1 / down))
    extend = "max" if open_ended else "neither"
    bar = figure.colorbar(scale, ax, orientation="horizontal", extend=extend, format="{x:.3g}")
    bar.set_label(label, color=faint, size=8.5)
    ax.spines[:].set(edgecolor=faint, linewidth=0.4)
    ax.tick_params(colors=faint, labelsize=8, length=2, width=0.4)


def _key(figure: Figure, labels: list[str], pitch: Pitch) -> None:
    if not pitch.style.outlines:
        return
    theme, (across, down) = THEMES[pitch.style.theme], figure.get_size_inches()
    handles = [
        Line2D([], [], color=theme.ink, linewidth=0.9, linestyle=(0, dashes(rank)))
        for rank in reversed(range(len(labels)))
    ]
    figure.legend(
        handles,
        labels,
        loc="upper right",
        bbox_to_anchor=(1 - 1.5 * EDGE / across, FOOTER / down),
        ncols=math.ceil(len(labels) / 3),
        frameon=False,
        fontsize=8.5,
        labelcolor=theme.faint,
    )
