"""What a kloppy dataset says of each player's positions, and of when they came on and went off."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats, Ints, Mask
from homerange.reading.parse.labels import labels

_PERIOD = 1e6
"""More seconds than any period has, so that a period and a time sort as one number."""


def moments(period: Floats, seconds: Floats) -> Floats:
    return period * _PERIOD + seconds


def positions_and_bench(
    players: list[Any], who: Ints, when: Floats, listed: Mapping[str, str]
) -> tuple[pd.Categorical, Mask]:
    """Each point's playing position, and whether its player was off the pitch at the time.

    `listed` has positions by id, for players who have none in the dataset.
    """
    names: list[str | None] = []
    codes, benched = np.zeros(len(who), dtype=np.int32), np.zeros(len(who), dtype=bool)
    for number, player in enumerate(players):
        rows = np.flatnonzero(who == number)
        changes = list(player.positions.items.items()) if player else []
        starts = [at.period.id * _PERIOD + at.timestamp.total_seconds() for at, _ in changes]
        spell = np.searchsorted(starts, when[rows], side="right")
        held = [
            player and (player.starting_position or listed.get(str(player.player_id))),
            *(position for _, position in changes),
        ]
        off = [bool(changes) and not player.starting, *(each is None for each in held[1:])]
        codes[rows], benched[rows] = len(names) + spell, np.array(off)[spell]
        # An event in the second of a substitution belongs to the nearest spell of play.
        known = pd.Series([_name(each) for each in held], dtype=object).ffill().bfill()
        names += known.tolist()
    return labels(pd.Series(names, dtype=object))[codes], benched


def _name(position: Any) -> str | None:
    return None if position is None or str(position) == "Unknown" else str(position)
