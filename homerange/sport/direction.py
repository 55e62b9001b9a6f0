"""Settle which way each team attacks in each period: from the user, the file, or the play."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from homerange.core.errors import InputError
from homerange.reading.columns.names import listed
from homerange.sport import inference
from homerange.sport.inference import Glimpse, Side
from homerange.sport.match import Match, key
from homerange.sport.names import among
from homerange.sport.stints import Stint

ASK = (
    "If every team already attacks to the right, give `--attacking right`. If they change ends, "
    "give a direction for each period, as in `--attacking right,left` or "
    "`--attacking Home=right,left`; for GPS data use north, south, east or west. To map the "
    "positions as they are, give `--attacking none`."
)
UNKNOWN = (
    "Direction of play: not known, so positions are mapped as they are. If the teams change "
    "ends, give --attacking, and also --periods if the file has no column of periods."
)


@dataclass(frozen=True)
class Directed:
    match: Match
    stints: list[Stint]
    known: bool
    """Whether every stint now attacks to the right."""


def directed(match: Match, stints: list[Stint], attacking: str, *, tracking: bool) -> Directed:
    """Mark the stints to turn. Compass points in `attacking` must already be right or left."""
    if attacking == "none" or (attacking == "auto" and match.pitch.polygon is not None):
        return Directed(match, stints, known=False)
    acting = match.acting and not tracking
    if attacking != "auto":
        if acting and "left" in attacking.rpartition("=")[2]:
            raise InputError(
                "In this file every team already attacks to the right. Leave out --attacking."
            )
        return _turning(match, stints, _as_told(match, stints, attacking), "as given")
    stated = acting or match.leftward is not None
    match = _turned_as_stated(match)
    if acting:
        return _turning(match, stints, {}, "from the file")
    sides = inference.glimpses(match, stints, tracking=tracking)
    found = _inferred(match, sides, tracking=tracking, complete=not stated)
    if stated:
        wrong = any(found.values())
        how = "from the file" + ", except in periods where the play shows otherwise" * wrong
        return _turning(match, stints, found, how)
    if None not in found.values():
        return _turning(match, stints, found, "inferred from keepers, shots and goal kicks")
    _refuse_mixing(match, sides, found)
    return Directed(match.noting(UNKNOWN), stints, known=False)


def _turned_as_stated(match: Match) -> Match:
    fixes, left = match.fixes, match.leftward
    if left is None or not left.any():
        return match
    x = np.where(left, match.pitch.length - fixes.x, fixes.x)
    y = np.where(left, match.pitch.width - fixes.y, fixes.y)
    return replace(match, fixes=replace(fixes, x=x, y=y), leftward=None)


def _turning(
    match: Match, stints: list[Stint], left: dict[Side, bool | None], how: str
) -> Directed:
    turned = sorted({_describe(side) for side in left if left[side]})
    which = f" Turned round: {'; '.join(turned)}." if 0 < len(turned) <= 8 else ""
    stints = [replace(stint, turned=bool(left.get(stint.side))) for stint in stints]
    return Directed(match.noting(f"Direction of play: {how}.{which}"), stints, known=True)


def _describe(side: Side) -> str:
    _, team, period = side
    return (team or "the team") + (f" in period {period}" if period else "")


def _by_match(sides: dict[Side, list[Glimpse]]) -> list[dict[Side, list[Glimpse]]]:
    matches: dict[str, dict[Side, list[Glimpse]]] = defaultdict(dict)
    for side, players in sides.items():
        matches[side[0]][side] = players
    return list(matches.values())


def _inferred(
    match: Match, sides: dict[Side, list[Glimpse]], *, tracking: bool, complete: bool
) -> dict[Side, bool | None]:
    found: dict[Side, bool | None] = {}
    for own in _by_match(sides):
        alone = complete and tracking and len({period for _, _, period in own}) > 1
        known = {
            side: inference.attacks_left(players, keepers=match.pitch.sport.keepers, alone=alone)
            for side, players in own.items()
        }
        found |= inference.completed(known) if complete else known
    return found


def _refuse_mixing(
    match: Match, sides: dict[Side, list[Glimpse]], found: dict[Side, bool | None]
) -> None:
    """Positions are mapped as they are only where nothing suggests a change of ends."""
    unclear = next(side for side in found if found[side] is None)
    for own in _by_match(sides):
        several = len({period for _, _, period in own}) > 1
        if any(found.values()) or (several and not inference.keeps_its_places(own)):
            raise InputError(f"The data don't show which way {_describe(unclear)} attacks. {ASK}")
        if match.pitch.sport.keepers and any(p.keeps_both_goals for s in own.values() for p in s):
            raise InputError(
                "A goalkeeper appears at both ends, so the teams change ends, but no column gives "
                "the period. Add a column called period, or say when each period starts and ends, "
                "as in `--periods 0..47,62..110`. To map the positions as they are, give "
                "`--attacking none`."
            )


def _as_told(match: Match, stints: list[Stint], attacking: str) -> dict[Side, bool | None]:
    named, _, typed = attacking.rpartition("=")
    ways = [way == "left" for way in typed.split(",")]
    teams = sorted({stint.labels["team"] for stint in stints})
    if named:
        if len(meant := among(named, teams)) != 1:
            raise InputError(
                f"--attacking names {named!r}, which is not a team. Use one of {listed(teams)}."
            )
        named = meant[0]
    if not named and len(set(ways)) > 1 and len(teams) > 1:
        raise InputError(
            "More than one team was found. Name the team too, as in "
            f"`--attacking '{teams[0]}={typed}'`."
        )
    if len(ways) > 1 and "period" not in match.labels:
        raise InputError(
            "--attacking gives a direction for each period, but no column gives the period. Say "
            "when each starts and ends, as in `--periods 15:00..15:47,16:02..16:50`."
        )
    periods = list(match.labels["period"].categories) if "period" in match.labels else []
    places = {name: int(name) - 1 if name.isdigit() else at for at, name in enumerate(periods)}
    left: dict[Side, bool | None] = {}
    for stint in stints:
        _, team, period = stint.side
        place = places.get(period, -1) if len(ways) > 1 else 0
        if 0 <= place < len(ways):
            left[stint.side] = ways[place] != bool(named and key(team) != key(named))
        elif (match.fixes.excluded.codes[stint.rows] < 0).any():
            raise InputError(
                f"--attacking gives {len(ways)} directions, and none for period {period!r}. Give "
                "one for each period, or map only some periods, as in `--periods 1,2`."
            )
    return left
