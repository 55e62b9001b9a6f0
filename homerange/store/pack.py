"""The pictures of a folder of heat maps."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from matplotlib.figure import Figure

from homerange.core.progress import counted
from homerange.options.saving import Saving
from homerange.plot.heat.figures import in_lineup, portraits, sheet
from homerange.plot.heat.scales import Showing
from homerange.plot.heat.teams import team_shape
from homerange.plot.text import save_picture
from homerange.results.home_range import HomeRange
from homerange.results.record import Run
from homerange.sport.cards import FEWEST_IN_A_TEAM
from homerange.store.names import Names

MOST_ON_A_SLIDE = 24
SCREEN = (1920, 1080)
LEAST_DPI = 144
"""A page that is longer than a slide keeps a slide's detail."""


def write_pictures(
    folder: Path,
    run: Run,
    ranges: Sequence[HomeRange],
    pictured: Iterator[HomeRange],
    stems: Mapping[str, str],
    *,
    show_fixes: bool,
) -> None:
    """Write the squad sheet, each team's pages and each map's own picture, on one colour scale."""
    maps = list(pictured)
    showing = Showing.of(run, maps)
    formats = {"picture_formats": run.plan[Saving].picture_formats}
    showing = replace(showing, pitch=showing.pitch.styled(formats))
    maps = in_lineup(maps, showing)
    _save_slide(sheet(maps, showing), folder, "map", showing)
    _write_teams(folder / "teams", in_lineup(showing.maps, showing), showing)
    figures = portraits(showing.maps, showing, show_fixes=show_fixes)
    for each in counted(showing.maps, "drawing", len(showing.maps)):
        (folder / "heatmaps").mkdir(exist_ok=True)
        _save_slide(next(figures), folder / "heatmaps", stems[each.id], showing)


def _write_teams(folder: Path, maps: list[HomeRange], showing: Showing) -> None:
    averages, names = showing.words.run.averages, Names()
    teams = {team: list(own) for team, own in groupby(maps, lambda m: m.labels.get("team", ""))}
    for team, own in teams.items():
        # With one team, the squad sheet is already its slide.
        if len(teams) == 2 and FEWEST_IN_A_TEAM <= len(own) <= MOST_ON_A_SLIDE:
            _save_slide(sheet(own, showing), folder, names[team], showing)
    for team in dict.fromkeys(each.team for each in averages):
        figure = team_shape(team, [each for each in averages if each.team == team], showing)
        _save_slide(figure, folder, names[f"{team} shape".strip()], showing)


def _save_slide(figure: Figure, folder: Path, stem: str, showing: Showing) -> None:
    """With enough pixels to fill a screen."""
    folder.mkdir(exist_ok=True)
    dpi = max(LEAST_DPI, math.ceil((SCREEN / figure.get_size_inches()).min()))
    save_picture(figure, folder, stem, showing.pitch.style.picture_formats, dpi)
