"""The pictures of a folder of heat maps."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, groupby

from homerange.core.progress import counted
from homerange.options.saving import Saving
from homerange.plot.album import Album, Page
from homerange.plot.heat.figures import in_lineup, portraits, sheet
from homerange.plot.heat.scales import Showing
from homerange.plot.heat.teams import team_shape
from homerange.results.home_range import HomeRange
from homerange.results.record import Run
from homerange.sport.cards import FEWEST_IN_A_TEAM
from homerange.store.names import Names

MOST_ON_A_SLIDE = 24
SCREEN = (1920, 1080)
LEAST_DPI = 144
"""A page that is longer than a slide keeps a slide's detail."""


def write_pictures(
    album: Album,
    run: Run,
    first: Sequence[HomeRange],
    rest: Iterable[HomeRange],
    stems: Mapping[str, str],
) -> None:
    """Write the squad sheet, each team's pages and each map's own picture, on one colour scale.

    The `first` maps set the scale. The `rest` only get their own pictures, so none is held.
    """
    showing = Showing.of(run, first)
    _add_slide(album, Page(sheet(in_lineup(first, showing), showing)), "map")
    _write_teams(album, in_lineup(showing.maps, showing), showing)
    maps = counted(chain(first, rest), "drawing", len(stems))
    drawn = (each for each in maps if each.surface is not None)
    for each, page in portraits(drawn, showing, show_fixes=run.plan[Saving].show_fixes):
        _add_slide(album, page, f"heatmaps/{stems[each.id]}")


def _write_teams(album: Album, maps: list[HomeRange], showing: Showing) -> None:
    averages, names = showing.words.run.averages, Names()
    teams = {team: list(own) for team, own in groupby(maps, lambda m: m.labels.get("team", ""))}
    for team, own in teams.items():
        # With one team, the squad sheet is already its slide.
        if len(teams) == 2 and FEWEST_IN_A_TEAM <= len(own) <= MOST_ON_A_SLIDE:
            _add_slide(album, Page(sheet(own, showing)), f"teams/{names[team]}")
    for team in dict.fromkeys(each.team for each in averages):
        figure = team_shape(team, [each for each in averages if each.team == team], showing)
        _add_slide(album, Page(figure), f"teams/{names[f'{team} shape'.strip()]}")


def _add_slide(album: Album, page: Page, name: str) -> None:
    """With enough pixels to fill a screen."""
    album.add(page, name, max(LEAST_DPI, math.ceil((SCREEN / page.figure.get_size_inches()).min())))
