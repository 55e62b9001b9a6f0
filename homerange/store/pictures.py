"""The folder's pictures and its report, drawn from the rasters that have just been written."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from homerange.analysis.base import Analysis, figures_of
from homerange.analysis.population import Population
from homerange.core.errors import InputError
from homerange.core.progress import counted
from homerange.options.saving import MOST_PICTURED, Saving
from homerange.plot import maps
from homerange.plot.album import Album, Commission, Load, album_in
from homerange.report import animals, players
from homerange.report.page import Section, write_report
from homerange.results.home_range import HomeRange
from homerange.results.record import Run
from homerange.run.parallel import run_all
from homerange.run.pool import if_started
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
    load, formats = partial(_loaded, stage.absolute(), stems), run.plan[Saving].picture_formats
    if run.command == Run.command:
        wanted, content = maps.commissions(run, ranges), partial(animals.content, run, ranges)
    else:
        first = list(map(load, ranges[:MOST_PICTURED]))
        wanted = pack.commissions(run, ranges, first, stems)
        content = partial(players.content, run, ranges, first)
    # Only the command shares its drawing: a Python program's styles and fonts are in one process.
    jobs, running = list(wanted), if_started()
    list(
        run_all(
            partial(_draw, stage.absolute(), formats, load), jobs, len(jobs), running, "drawing"
        )
    )
    with album_in(stage, formats) as album:
        for analysis in analyses:
            _draw_analysis(album, analysis, run)
        page = content()
    sections = [Section(each, [stage / f"{stem}.png" for stem in each.stems]) for each in analyses]
    write_report(stage / "report.html", run, page, excluded, sections, commands(run, analyses))


def _loaded(stage: Path, stems: Mapping[str, str], each: HomeRange) -> HomeRange:
    return with_surface(each, stage, stems[each.id])


def _draw(stage: Path, formats: Sequence[str], load: Load, commission: Commission) -> None:
    with album_in(stage, formats) as album:
        commission(album, load)


def _draw_analysis(album: Album, analysis: Analysis, run: Run) -> None:
    drawn = figures_of(analysis)
    if isinstance(analysis, Population) and analysis.count and run.plan[Saving].show_fixes:
        maps.add_context(drawn.values(), analysis.count.crs or run.crs, maps.context_of(run))
    for name in counted(drawn, "drawing", len(drawn)):
        album.add(drawn[name], name)
