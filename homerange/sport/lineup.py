"""Who played in a match: shirt numbers, roles, starters, minutes and average positions."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from homerange.core.arrays import Floats, Mask
from homerange.options.sport import Selecting
from homerange.sport import selection
from homerange.sport.match import Match
from homerange.sport.minutes import Timing
from homerange.sport.squads import Player
from homerange.sport.stints import Stint

SAMPLE = 2000
"""This many of a stint's rows give its average position closely enough to draw."""


@dataclass(frozen=True, kw_only=True)
class Appearance:
    """One player in one match."""

    match: str
    team: str
    name: str
    player: Player
    played: dict[str, float]
    """Minutes on the pitch in each of the chosen periods. Empty where the file doesn't show it."""
    watched: dict[str, float]
    """The part of those in which the file would have recorded what the player did."""
    estimated: bool
    usual: Floats
    """The number of points, and the sums of their x and y, whatever rows were chosen."""
    places: dict[str, Floats]
    """The same for the chosen rows: `all` of them, and those `in` and `out` of possession."""


def appearances(
    match: Match, chosen: Match, stints: list[Stint], options: Selecting, *, tracking: bool
) -> list[Appearance]:
    """`chosen` is the match after the choice of rows, of which only the times affect minutes."""
    present = timely = match.fixes.usable
    if options.periods:
        present = timely | np.asarray(match.fixes.excluded == "other_period")
    for rows, _ in selection.other_times(match, options):
        timely = timely & ~rows
    teams: dict[tuple[str, str], dict[str, list[Stint]]] = defaultdict(lambda: defaultdict(list))
    for stint in stints:
        teams[stint.side[:2]][stint.labels["player"]].append(stint)
    timing, kept = Timing(match, present, timely, tracking), chosen.fixes.usable
    whole = not (options.periods or options.start or options.end)
    found = []
    for (game, team), squad in teams.items():
        players, estimated = timing.changes(squad)
        periods = timing.periods(squad, timely)
        for name, own in squad.items():
            player = players[name]
            played, watched = timing.minutes(player, own, periods)
            if stated := (whole and not tracking and player.minutes > 0):
                played = watched = {"": player.minutes}
            found.append(
                Appearance(
                    match=game,
                    team=team,
                    name=name,
                    player=player,
                    played=played,
                    watched=watched,
                    estimated=estimated and not (tracking or stated),
                    usual=_places(match, own, present)["all"],
                    places=_places(match, own, kept),
                )
            )
    return found


def _places(match: Match, stints: list[Stint], wanted: Mask) -> dict[str, Floats]:
    sums: dict[str, Floats] = defaultdict(lambda: np.zeros(3))
    for stint in stints:
        step = len(stint.rows) // SAMPLE + 1
        rows = stint.rows[::step][wanted[stint.rows[::step]]]
        x, y = match.fixes.x[rows], match.fixes.y[rows]
        if stint.turned:
            x, y = match.pitch.length - x, match.pitch.width - y
        points = np.column_stack([np.ones(len(rows)), x, y]) * step
        sums["all"] += points.sum(axis=0)
        for phase in ("in", "out") * ("possession" in match.labels):
            sums[phase] += points[match.having("possession", phase, rows=rows)].sum(axis=0)
    return dict(sums)
