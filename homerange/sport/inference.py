"""What the positions themselves show of the direction of play."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from homerange.core.arrays import Floats
from homerange.sport.match import Match
from homerange.sport.stints import Stint

Side = tuple[str, str, str]
"""A match, a team and a period."""

SAMPLE = 200
"""Frames of each stint."""
KEEPER_DEPTH = 0.34
"""A keeper's mean position is this far from the halfway line, as a share of the length."""
KEEPERS = ("goalkeeper", "gk", "keeper", "goalie", "torwart")
SHOTS: tuple[str, ...] = (
    "shot",
    "shots",
    "shot on target",
    "shot off target",
    "missed shot",
    "saved shot",
)
SHOTS += ("shot on goal",)


@dataclass(frozen=True)
class Glimpse:
    """Some of a stint's points, from the centre spot, as shares of the length and width."""

    stint: Stint
    along: Floats
    across: Floats
    keeper: bool
    """Whether the file says that the player is one."""
    aims: Floats
    """`along` for each shot, and its opposite for each goal kick."""

    @property
    def stays_by_a_goal(self) -> bool:
        deep = abs(self.along.mean()) > KEEPER_DEPTH and np.abs(self.across).mean() < 0.15
        return bool(deep and len(self.along) >= 5)

    @property
    def keeps_both_goals(self) -> bool:
        ends = (self.along < -0.25).mean(), (self.along > 0.25).mean()
        central = np.abs(self.across).mean() < 0.15
        return bool(len(self.along) >= 20 and central and sum(ends) > 0.95 and min(ends) > 0.25)


def glimpses(match: Match, stints: list[Stint], *, tracking: bool) -> dict[Side, list[Glimpse]]:
    fixes, pitch = match.fixes, match.pitch
    keepers = match.having("role", *KEEPERS) if "role" in match.labels else None
    events = "event" in match.labels and not tracking
    aims = match.doing(*SHOTS).astype(np.int8) - match.doing("goal kick") if events else None
    sides = defaultdict(list)
    for stint in stints:
        rows = stint.rows if events else stint.rows[:: len(stint.rows) // SAMPLE | 1]
        rows = rows[fixes.excluded.codes[rows] < 0]
        if len(rows):
            along, across = fixes.x[rows] / pitch.length - 0.5, fixes.y[rows] / pitch.width - 0.5
            keeper = keepers is not None and bool(keepers[rows].all())
            aimed = along[:0] if aims is None else (along * aims[rows])[aims[rows] != 0]
            sides[stint.side].append(Glimpse(stint, along, across, keeper, aimed))
    return dict(sides)


def attacks_left(players: list[Glimpse], *, keepers: bool, alone: bool) -> bool | None:
    """What one side's keeper, shots and goal kicks show; None unless that is plain.

    `alone` lets a player pass for a keeper with no team around to show it.
    """
    named = {bool(p.along.mean() > 0) for p in players if p.keeper and abs(p.along.mean()) > 0.2}
    if len(named) == 1:
        return named.pop()
    aims = np.concatenate([player.aims for player in players])
    left, right = np.count_nonzero(aims < -0.15), np.count_nonzero(aims > 0.15)
    if max(left, right) >= max(2, 0.9 * len(aims)):
        return bool(left > right)
    middle = np.median([player.along.mean() for player in players])
    if keepers and (alone if len(players) == 1 else len(players) >= 4 and abs(middle) < 0.25):
        ends = {bool(player.along.mean() > 0) for player in players if player.stays_by_a_goal}
        # A striker with a few touches can look like a keeper, but then the shots disagree.
        if len(ends) == 1 and not (right > left if True in ends else left > right):
            return ends.pop()
    return None


def completed(known: dict[Side, bool | None]) -> dict[Side, bool | None]:
    """Settle the unclear sides of one match from the clear ones."""
    clear = {side: left for side, left in known.items() if left is not None}
    teams = {team for _, team, _ in known}
    both_teams = len({period for _, _, period in clear}) < len(clear)
    if not any(clear.values()) and both_teams:
        return dict.fromkeys(known, False)
    if len(teams) != 2 or not any(clear.values()):
        return known
    opposed = {
        (match, (teams - {team}).pop(), period): not left
        for (match, team, period), left in clear.items()
    }
    return {side: clear.get(side, opposed.get(side)) for side in known}


def keeps_its_places(sides: dict[Side, list[Glimpse]]) -> bool:
    """Whether one team's players are plainly in the same places in each period."""
    if len({team for _, team, _ in sides}) > 1:
        return False
    first, *others = (
        {p.stint.labels["player"]: complex(p.along.mean(), p.across.mean()) for p in players}
        for players in sides.values()
    )
    for places in others:
        pairs = np.array([(first[name], places[name]) for name in first if name in places])
        if not len(pairs):
            return False
        kept, changed = (np.abs(pairs[:, 0] + sign * pairs[:, 1]).mean() for sign in (-1, 1))
        if changed < max(0.15, 3 * kept):
            return False
    return True
