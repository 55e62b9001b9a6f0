"""Whole pictures: a player's, and the squad sheet."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import groupby

from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.text import Text

from homerange.plot.album import Page
from homerange.plot.heat.pages import (
    HEADING,
    KEY_ROWS,
    LARGE,
    Place,
    colour_bar,
    continue_text,
    heading,
    outline_key,
    page,
)
from homerange.plot.heat.panels import draw_heat, draw_map, draw_notes
from homerange.plot.heat.pitches import draw_pitch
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
) -> Iterator[tuple[HomeRange, Page]]:
    """Each map's own picture, which lasts until the next is asked for.

    The pitch and the keys take longer to draw than a map does, so their page is kept.
    """
    pitch, words, common = showing.pitch, showing.words, showing.scale().get_clim()
    blanks = cache(partial(_blank_portrait, showing))
    for each in ranges:
        scale = showing.scale(each)
        blank, markings, labels = blanks(keyed := scale.get_clim() == common)
        figure, ax = blank.figure, blank.figure.axes[0]
        kept = {*figure.get_children(), *ax.get_children()}
        if not keyed:
            colour_bar(figure, scale, pitch, showing.key, open_ended=True)
        draw_heat(ax, each, showing, scale, show_fixes=show_fixes)
        draw_notes(ax, each, showing)
        heading(ax, words.title(each), [words.caption(each)], pitch, size=15)
        for label, level in zip(labels, showing.levels, strict=False) if each.has_area else ():
            continue_text(figure, label, _area(each.area(level)))
        own = [new for new in (*ax.get_children(), *figure.get_children()) if new not in kept]
        blank.changing = [*markings, *own]
        yield each, blank
        for artist in own:
            artist.remove()


def _blank_portrait(showing: Showing, keyed: bool) -> tuple[Page, list[Collection], list[Text]]:
    """The page, its markings, and the isopleths' labels. If `keyed`, it has the common scale."""
    pitch = showing.pitch
    figure, (ax,) = page(pitch, [(0, 0)], LARGE, HEADING)
    draw_pitch(ax, pitch)
    if keyed:
        colour_bar(figure, showing.scale(), pitch, showing.key, open_ended=True)
    brief = [f"{level:g}% inside" for level in showing.levels]
    names = brief if len(brief) > KEY_ROWS else _levels(showing)
    labels = outline_key(figure, names, pitch, after=_area(pitch.area))
    return Page(figure), list(ax.collections), labels


def _area(m2: float) -> str:
    return f" ({m2:,.0f} m²)"


def sheet(ranges: Sequence[HomeRange], showing: Showing) -> Figure:
    """These maps in this order, on one colour scale. Teams and their substitutes start new rows."""
    drawn = [each for each in ranges if each.surface is not None]
    if len(drawn) <= 1:
        return next(portraits(drawn or ranges, showing, show_fixes=False))[1].figure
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
