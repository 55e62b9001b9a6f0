"""The pictures of a folder of heat maps."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby

from homerange.options.saving import Saving
from homerange.plot.album import Album, Commission, Load, Page
from homerange.plot.heat.figures import in_lineup, portraits, sheet
from homerange.plot.heat.scales import Showing
from homerange.plot.heat.teams import team_shape
from homerange.results.home_range import HomeRange
from homerange.results.record import Run
from homerange.sport.cards import FEWEST_IN_A_TEAM
from homerange.store.names import Names

MOST_ON_A_SLIDE = 24
PORTRAITS_AT_ONCE = 24
"""They share the drawing of one pitch."""
SCREEN = (1920, 1080)
LEAST_DPI = 144
"""A page that is longer than a slide keeps a slide's detail."""


def commissions(
    run: Run, ranges: Sequence[HomeRange], first: Sequence[HomeRange], stems: Mapping[str, str]
) -> Iterator[Commission]:
    """The squad sheet, each team's pages and each map's own picture, on one colour scale.

    The `first` of the ranges have their surfaces, and set the scale.
    """
    showing = Showing.of(run, first)
    light = showing.without_maps()
    yield Commission("map.png", partial(_add_sheet, in_lineup(first, showing), showing))
    yield Commission("the pictures in teams/", partial(_add_teams, showing))
    for start in range(0, len(ranges), PORTRAITS_AT_ONCE):
        named = {stems[each.id]: each for each in ranges[start : start + PORTRAITS_AT_ONCE]}
        singly = [
            Commission(f"heatmaps/{stem}.png", partial(_add_portraits, {stem: each}, light))
            for stem, each in named.items()
        ]
        yield Commission("the pictures in heatmaps/", partial(_add_portraits, named, light), singly)


def _add_sheet(maps: list[HomeRange], showing: Showing, album: Album, load: Load) -> None:
    _add_slide(album, Page(sheet(maps, showing)), "map")


def _add_portraits(
    named: Mapping[str, HomeRange], showing: Showing, album: Album, load: Load
) -> None:
    stems = {each.id: stem for stem, each in named.items()}
    drawn = [each for each in map(load, named.values()) if each.surface is not None]
    show_fixes = showing.words.run.plan[Saving].show_fixes
    for each, page in portraits(drawn, showing, show_fixes=show_fixes):
        _add_slide(album, page, f"heatmaps/{stems[each.id]}")


def _add_teams(showing: Showing, album: Album, load: Load) -> None:
    maps = in_lineup(showing.maps, showing)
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
