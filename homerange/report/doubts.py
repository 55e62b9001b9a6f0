"""The results that should not be reported: why, and a command that may do better."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from homerange.options.estimating import Estimating, Grouping
from homerange.options.plan import Plan
from homerange.options.reading import Reading
from homerange.options.saving import Saving
from homerange.options.splitting import Splitting
from homerange.options.written import command_line
from homerange.report.page import Doubt, ids_text, in_doubt
from homerange.results.home_range import HIGHEST_DENSITY_LEVEL, HomeRange, periods_at_hand
from homerange.results.inputs import FIXES
from homerange.results.record import Run
from homerange.run.grouping import PIECES

CAUSES = {
    "unbounded": "the track is too short to show the whole range, or the animal never settled",
    "too_few_fixes": "there were too few usable fixes",
    "one_position": "the fixes were at one spot",
    "never_left": "the animal made no trip from its central place",
    "no_journeys": "the animal made no journey or trip",
    "no_minimum": "cross-validation found no best bandwidth",
    "collinear": "the fixes lay on one line",
    "no_area": "the fixes lay on one line",
    "no_times": "the fixes had no times",
    "too_large": "the grid would have been too large",
    "too_wide": "the range was too wide for a flat map",
    "boundary_too_narrow": "the boundary was narrower than a cell",
    "off_the_map": "some fixes lay beyond the coordinate system",
}


def cause_of(status: str) -> str:
    return CAUSES.get(status, "the calculation failed")


def doubts(run: Run, ranges: Sequence[HomeRange]) -> Iterator[Doubt]:
    found = defaultdict(list)
    for each in filter(in_doubt, ranges):
        found[each.status].append(each)
    paths = [each.path for each in run.inputs if each.role == FIXES]
    for status, own in found.items():
        timed = any(len(periods_at_hand(each)) for each in own)
        if remedy := _remedy(status, run.plan, timed=timed):
            aim, command = remedy[0], command_line("estimate", paths, remedy[1], "second-try")
        else:
            aim = "see what was read"
            command = command_line("inspect", paths, Plan((run.plan[Reading],)), "")
            command = command.removesuffix(" -o ''")
        yield Doubt(ids_text([each.id for each in own]), status, cause_of(status), aim, command)


def _remedy(status: str, plan: Plan, *, timed: bool) -> tuple[str, Plan] | None:
    """Whole sets of options are replaced, since a method refuses those of another."""
    plan = plan.including(replace(plan[Saving], limit_polygons=False))
    grouping, levels = plan[Grouping], plan[Estimating].levels
    levels = tuple(level for level in levels if level <= HIGHEST_DENSITY_LEVEL) or (95,)
    if status in ("unbounded", "too_wide") and timed:
        return "map where it went", plan.including(Estimating(method="bridge", levels=levels))
    if status in ("no_minimum", "collinear", "no_area", "no_times"):
        return "use the default method", plan.including(Estimating(levels=levels))
    if status in ("never_left", "no_journeys"):
        whole = replace(grouping, by=tuple(n for n in grouping.by if n.lower() not in PIECES))
        return "use every fix", plan.including(Splitting(colony="none"), whole)
    if status == "too_few_fixes" and (grouping.by or grouping.window):
        return "use whole tracks", plan.including(Grouping())
    if status in ("too_large", "boundary_too_narrow") and plan[Estimating].cell_size:
        return "let the cells be chosen", plan.including(replace(plan[Estimating], cell_size=None))
    return None
