"""The folder's pictures and its report, drawn from the rasters that have just been written.

They only show what the tables and layers hold, so one that can't be drawn never costs the run.
"""

import errno
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from homerange.analysis.base import Analysis, figures_of
from homerange.analysis.population import Population
from homerange.core.errors import Cancelled, InputError
from homerange.core.paths import legible
from homerange.core.progress import counted
from homerange.core.units import some
from homerange.options.saving import MOST_PICTURED, Saving
from homerange.plot import maps
from homerange.plot.album import Album, Commission, Load, album_in
from homerange.plot.heat.scales import Showing
from homerange.report import animals, players
from homerange.report.page import Listing, Section, write_report
from homerange.results.home_range import HomeRange
from homerange.results.record import Run
from homerange.run.parallel import run_all
from homerange.run.pool import if_started
from homerange.store import pack
from homerange.store.groups import with_surface
from homerange.store.record import commands
from homerange.store.staging import files_in

log = logging.getLogger("homerange")

DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EROFS)
LESS_MEMORY = "To draw with less memory, give `--jobs 1` or a larger --cell-size."

Undrawn = dict[str, str]
"""What could not be drawn, and why, in a sentence or two."""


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
) -> Undrawn:
    stage, undrawn = stage.absolute(), Undrawn()
    load = partial(_loaded, stage, stems)
    draw = partial(_draw, stage, run.plan[Saving].picture_formats, load)
    if run.command == Run.command:
        wanted, content = maps.commissions(run, ranges), partial(animals.content, run, ranges)
    else:
        first = list(map(load, ranges[:MOST_PICTURED]))
        Showing.of(run, first).check()
        wanted = pack.commissions(run, ranges, first, stems)
        content = partial(players.content, run, ranges, first)
    jobs: list[Commission] = []
    with _noting("the maps", undrawn):
        jobs += wanted
    undrawn |= _shared_out(draw, jobs, stage)
    for each in counted(analyses, "drawing", len(analyses)) if analyses else ():
        undrawn |= draw(Commission(f"the pictures of {each.name}", partial(_add_all, each, run)))
    sections = [Section(each, [stage / f"{stem}.png" for stem in each.stems]) for each in analyses]
    with _noting("report.html", undrawn):
        page, command = content(), commands(run, analyses)
        if undrawn:
            about = f"These could not be drawn: {some(list(undrawn))}. No result is affected."
            page = replace(page, listings=[Listing("undrawn", "Pictures", about), *page.listings])
        write_report(stage / "report.html", run, page, excluded, sections, command)
    return undrawn


def _shared_out(
    draw: Callable[[Commission], Undrawn], jobs: Sequence[Commission], stage: Path
) -> Undrawn:
    before = set(files_in(stage))
    # Only the command shares its drawing: a Python program's styles and fonts are in one process.
    done = run_all(draw, jobs, len(jobs), if_started(), "drawing")
    try:
        return {name: why for undrawn in done for name, why in undrawn.items()}
    except InputError:  # a worker has died, and any picture may be half written
        for name in set(files_in(stage)) - before:
            (stage / name).unlink()
        return {"the maps": f"A worker process ended unexpectedly. {LESS_MEMORY}"}


def _loaded(stage: Path, stems: Mapping[str, str], each: HomeRange) -> HomeRange:
    return with_surface(each, stage, stems[each.id])


def _draw(stage: Path, formats: Sequence[str], load: Load, commission: Commission) -> Undrawn:
    undrawn = Undrawn()
    with _noting(commission.name, undrawn), album_in(stage, formats) as album:
        commission.draw(album, load)
    if undrawn and commission.parts:
        singly = (_draw(stage, formats, load, part) for part in commission.parts)
        return {name: why for undrawn in singly for name, why in undrawn.items()}
    return undrawn


@contextmanager
def _noting(name: str, undrawn: Undrawn) -> Iterator[None]:
    """Note an error against `name`. One of the disk's own ends the run, as it does for a table."""
    try:
        yield
    except Exception as error:
        if isinstance(error, Cancelled) or (
            isinstance(error, OSError) and error.errno in DISK_ERRORS
        ):
            raise
        log.debug("%s failed", name, exc_info=error)
        undrawn[legible(name)] = _cause(error)


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return f"The machine ran out of memory. {LESS_MEMORY}"
    if isinstance(error, InputError):
        return error.text
    return f"This is a fault in homerange: {error!r}. Please report it."


def _add_all(analysis: Analysis, run: Run, album: Album, load: Load) -> None:
    drawn = figures_of(analysis)
    if isinstance(analysis, Population) and analysis.count and run.plan[Saving].show_fixes:
        maps.add_context(drawn.values(), analysis.count.crs or run.crs, maps.context_of(run))
    for name, figure in drawn.items():
        album.add(figure, name)
