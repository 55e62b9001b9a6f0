"""Whole pictures: a player's, and the squad sheet."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from homerange.plot.heat.pages import HEADING, LARGE, Place, colour_bar, heading, outline_key, page
from homerange.plot.heat.panels import draw_map
from homerange.plot.heat.scales import Showing
from homerange.results.home_range import HomeRange
from homerange.sport.pitch import Pitch

MOST_ON_A_SHEET = 60
MOST_TEAMS = 4
ACROSS_A_SLIDE = 6
"""Two rows of starters and one of substitutes then have a slide's proportions."""
SMALL, CAPTION = 2.3, 0.5
"""In inches."""
Block = tuple[str, list[HomeRange]]
"""Maps that start a new row, and their heading if they have one."""


def portraits(
    ranges: Iterable[HomeRange], showing: Showing, *, show_fixes: bool
) -> Iterator[Figure]:
    """Each map's own picture, which lasts until the next is asked for.

    Axes and colour bars take longer to build than a map takes to draw, so their page is kept.
    """
    pitch, words = showing.pitch, showing.words
    pages: dict[float, tuple[Figure, Axes]] = {}
    for each in ranges:
        scale = showing.scale(each)
        if (top := scale.get_clim()[1]) not in pages:
            figure, (ax,) = page(pitch, [(0, 0)], LARGE, HEADING)
            colour_bar(figure, scale, pitch, showing.key, open_ended=True)
            pages[top] = figure, ax
        figure, ax = pages[top]
        blank = {*figure.get_children(), *ax.get_children()}
        draw_map(ax, each, showing, scale, show_fixes=show_fixes)
        heading(ax, words.title(each), [words.caption(each)], pitch, size=15)
        areas = [f" ({each.area(level):,.0f} m²)" * each.has_area for level in showing.levels]
        outline_key(figure, [a + b for a, b in zip(_levels(showing), areas, strict=True)], pitch)
        yield figure
        for artist in {*figure.get_children(), *ax.get_children()} - blank:
            artist.remove()


def sheet(ranges: Sequence[HomeRange], showing: Showing) -> Figure:
    """These maps in this order, on one colour scale. Teams and their substitutes start new rows."""
    drawn = [each for each in ranges if each.surface is not None]
    if len(drawn) <= 1:
        return next(portraits(drawn or ranges, showing, show_fixes=False))
    pitch, words, scale = showing.pitch, showing.words, showing.scale()
    shown = drawn[:MOST_ON_A_SHEET]
    places, bands = _places(_blocks(shown, showing), pitch)
    growth = 1 if len(shown) > 8 else 1.3 if len(shown) > 4 else 1.8
    facts = [
        [" · ".join(parts) for parts in (words.who(e, team=not bands), words.amounts(e)) if parts]
        for e in shown
    ]
    room = (CAPTION - 0.13 * (max(map(len, facts)) == 1)) * growth**0.6
    figure, axes = page(pitch, places, SMALL * growth, room, bands)
    for ax, each, own in zip(axes, shown, facts, strict=True):
        draw_map(ax, each, showing, scale, weight=0.6 * growth**0.6)
        heading(ax, words.title(each), own, pitch, size=10 * growth**0.6)
    rest = f". The first {len(shown)} maps" if len(shown) < len(drawn) else ""
    colour_bar(figure, scale, pitch, showing.key + rest, open_ended=True)
    outline_key(figure, _levels(showing), pitch)
    return figure


def in_lineup(ranges: Sequence[HomeRange], showing: Showing) -> list[HomeRange]:
    """Each team's starters in formation order, and then its substitutes."""

    def place(each: HomeRange) -> tuple[str, float]:
        rank = showing.words.card(each).rank
        return each.labels.get("team", ""), math.inf if rank is None else rank

    return sorted(ranges, key=place)


def _levels(showing: Showing) -> list[str]:
    whole = showing.words.run.measure.whole
    return [f"{level:g}% of the {whole} inside" for level in showing.levels]


def _blocks(ranges: list[HomeRange], showing: Showing) -> list[Block]:
    def block(each: HomeRange) -> tuple[str, bool]:
        return each.labels.get("team", ""), showing.words.card(each).starter is False

    runs = [(key, list(maps)) for key, maps in groupby(ranges, block)]
    teams = {team for (team, _), _ in runs}
    sorted_out = len({key for key, _ in runs}) == len(runs) and len(teams) <= MOST_TEAMS
    if len(ranges) <= 8 or not sorted_out or "player" not in ranges[0].labels:
        return [("", ranges)]
    return [
        ((f"{team}: substitutes" if team else "Substitutes") if bench else team, maps)
        for (team, bench), maps in runs
    ]


def _places(blocks: list[Block], pitch: Pitch) -> tuple[list[Place], dict[int, str]]:
    """The row and the column of each map, and the heading above each block's first row."""
    sizes = [len(maps) for _, maps in blocks]
    widest = math.ceil(math.sqrt(sum(sizes) * (2.2 if pitch.style.vertical else 1.2)))
    if sum(sizes) > 8:
        widest = max(widest, ACROSS_A_SLIDE)
    columns = math.ceil(max(sizes) / math.ceil(max(sizes) / widest))
    places: list[Place] = []
    bands: dict[int, str] = {}
    for text, maps in blocks:
        first = places[-1][0] + 1 if places else 0
        places += [(first + at // columns, at % columns) for at in range(len(maps))]
        bands |= {first: text} if text else {}
    return places, bands
