"""The part of the pitch that a small-sided game was played on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from homerange.geometry.grid import Bounds
from homerange.sport.match import Match
from homerange.sport.pitch import Pitch
from homerange.sport.stints import Stint

FEWEST_PLAYERS = 4
"""Fewer may only be keeping to their places in a full game."""
LARGEST_SHARE = 0.4
"""Of the pitch. Play round one goal, as in basketball, covers about half."""
MARGIN = 0.1
SAMPLE = 500


@dataclass(frozen=True)
class Ground:
    """Who played in one file, and the box that holds nearly all of their play."""

    players: frozenset[str]
    bounds: Bounds


def ground_covered(match: Match, stints: list[Stint]) -> Ground | None:
    """The match must hold all its players, whichever of them are to be mapped."""
    fixes, size = match.fixes, np.array([match.pitch.length, match.pitch.width])
    parts, players = [], set()
    for stint in stints:
        rows = stint.rows[:: len(stint.rows) // SAMPLE | 1]
        if len(rows := rows[fixes.excluded.codes[rows] < 0]):
            points = np.column_stack([fixes.x[rows], fixes.y[rows]])
            parts.append(size - points if stint.turned else points)
            players.add(stint.labels["team"] + stint.labels["player"])
    if not parts:
        return None
    west, south, east, north = np.quantile(np.concatenate(parts), [0.005, 0.995], axis=0).ravel()
    return Ground(frozenset(players), (west, south, east, north))


def crop(grounds: Sequence[Ground], pitch: Pitch) -> Bounds | None:
    """The box to show, if the game kept to a small part of the pitch."""
    if len({name for ground in grounds for name in ground.players}) < FEWEST_PLAYERS:
        return None
    boxes = np.array([ground.bounds for ground in grounds])
    low, high = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    whole = np.reshape(pitch.bounds, (2, 2))
    if np.prod(high - low) > LARGEST_SHARE * np.prod(whole[1] - whole[0]):
        return None
    margin = max(MARGIN * (high - low).max(), 2 * pitch.bandwidth(tracking=True))
    box = np.clip([np.floor(low - margin), np.ceil(high + margin)], whole[0], whole[1])
    west, south, east, north = box.ravel().tolist()
    return west, south, east, north
