"""Which of a match's rows are play, and what is known of each before any is chosen."""

from dataclasses import replace

import numpy as np

from homerange.options.speeds import NAMED, bands
from homerange.sport import bench, selection
from homerange.sport.edges import without_stand_ins
from homerange.sport.match import Match
from homerange.sport.misfit import refuse_misfit
from homerange.sport.names import Names
from homerange.sport.possession import with_possession
from homerange.sport.running import in_bands, with_running
from homerange.sport.setup import Setup
from homerange.sport.stints import Stint, find_stints, timed


def in_play(match: Match, setup: Setup, names: Names) -> tuple[Match, list[Stint], bool]:
    """The match without its breaks and benches, its stints, and whether it is tracking."""
    match = selection.within_periods(match, setup.selecting)
    tracking, stints = timed(match, find_stints(match))
    listed = None
    if setup.spells:
        match, listed = bench.without_listed_rests(match, setup.spells, names)
    if tracking:
        match = without_stand_ins(match, stints)
    if tracking and setup.benches:
        match, stints = bench.with_rests_counted(bench.without_rests(match, stints, listed), stints)
    other = [rows for rows, _ in selection.other_times(match, setup.selecting)]
    refuse_misfit(match, ~np.any(other, axis=0) if other else None, tracking=tracking)
    if tracking:
        match, stints = with_running(match, stints)
    if setup.names_any("possession", "in possession", "out of possession"):
        match = with_possession(match, tracking=tracking)
    if "speed" in setup.by:
        band = in_bands(match, stints, bands(setup.selecting.speed or tuple(NAMED)))
        match = replace(match, labels=match.labels | {"speed": band})
    return match, stints, tracking
