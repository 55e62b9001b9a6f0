"""The folder's pictures and its report, drawn from the rasters that have just been written."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from homerange.analysis.base import Analysis, figures_of
from homerange.analysis.population import Population
from homerange.core.errors import InputError
from homerange.core.progress import counted
from homerange.options.saving import MOST_PICTURED, Saving
from homerange.plot import maps
from homerange.plot.text import save_picture
from homerange.report import animals, players
from homerange.report.page import Section, write_report
from homerange.results.home_range import HomeRange
from homerange.results.record import Run
from homerange.sport.record import MatchRun
from homerange.store import pack
from homerange.store.groups import with_surface
from homerange.store.record import commands

KINDS = {
    Run.command: (maps.write_pictures, animals.content),
    MatchRun.command: (pack.write_pictures, players.content),
}
"""For each kind of run: what draws its pictures, and what its report says."""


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
    def pictured() -> Iterator[HomeRange]:
        return (with_surface(each, stage, stems[each.id]) for each in ranges[:MOST_PICTURED])

    draw, content = KINDS[run.command]
    draw(stage, run, ranges, pictured(), stems, show_fixes=run.plan[Saving].show_fixes)
    sections = []
    for analysis in analyses:
        drawn = figures_of(analysis)
        if isinstance(analysis, Population) and analysis.count and run.plan[Saving].show_fixes:
            maps.add_context(drawn.values(), analysis.count.crs or run.crs, maps.context_of(run))
        for name in counted(drawn, "drawing", len(drawn)):
            save_picture(drawn[name], stage, name, run.plan[Saving].picture_formats)
        pictures = (stage / f"{stem}.png" for stem in analysis.stems)
        sections.append(Section(analysis, [path for path in pictures if path.exists()]))
    page = content(run, ranges, pictured())
    write_report(stage / "report.html", run, page, excluded, sections, commands(run, analyses))
