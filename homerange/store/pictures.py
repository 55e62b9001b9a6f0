"""The folder's pictures and its report, drawn from the rasters that have just been written."""

from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path

import pandas as pd

from homerange.analysis.base import Analysis, figures_of
from homerange.analysis.population import Population
from homerange.core.errors import InputError
from homerange.core.progress import counted
from homerange.options.saving import MOST_PICTURED, Saving
from homerange.plot import maps
from homerange.plot.album import Album, album_in
from homerange.report import animals, players
from homerange.report.page import Section, write_report
from homerange.results.home_range import HomeRange
from homerange.results.record import Run
from homerange.store import pack
from homerange.store.groups import with_surface
from homerange.store.record import commands


def check_underlay(run: Run) -> None:
    """Refuse layers that can't be drawn, before any work is done."""
    if run.command != Run.command:
        raise InputError("Heat maps are drawn on their pitch. Leave out --underlay.")
    if not run.plan[Saving].show_fixes:
        raise InputError(
            "Your layers would give away the site that `--no-show-fixes` hides. "
            "Leave out --underlay."
        )
    maps.context_of(run)


def write_pictures(
    stage: Path,
    run: Run,
    ranges: Sequence[HomeRange],
    stems: Mapping[str, str],
    excluded: pd.DataFrame,
    analyses: Sequence[Analysis],
) -> None:
    # Each surface is read when its picture is drawn.
    pictured = (with_surface(each, stage, stems[each.id]) for each in ranges)
    with album_in(stage, run.plan[Saving].picture_formats) as album:
        for analysis in analyses:
            _draw_analysis(album, analysis, run)
        if run.command == Run.command:
            maps.write_pictures(album, run, ranges, pictured)
            page = animals.content(run, ranges, pictured)
        else:
            first = list(islice(pictured, MOST_PICTURED))
            pack.write_pictures(album, run, first, pictured, stems)
            page = players.content(run, ranges, iter(first))
    sections = [Section(each, [stage / f"{stem}.png" for stem in each.stems]) for each in analyses]
    write_report(stage / "report.html", run, page, excluded, sections, commands(run, analyses))


def _draw_analysis(album: Album, analysis: Analysis, run: Run) -> None:
    drawn = figures_of(analysis)
    if isinstance(analysis, Population) and analysis.count and run.plan[Saving].show_fixes:
        maps.add_context(drawn.values(), analysis.count.crs or run.crs, maps.context_of(run))
    for name in counted(drawn, "drawing", len(drawn)):
        album.add(drawn[name], name)
