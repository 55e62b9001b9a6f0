"""What a provider's line-up, or a table's columns, say of each player."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from homerange.core.arrays import Ints

Moment = tuple[int, float]
"""The number of a period, and the time on the file's clock."""
KICK_OFF: Moment = (-1, 0)
END: Moment = (1000, 0)
SENT_OFF = ("RED", "SECOND_YELLOW")
NO_ROLE = ("unknown", "substitute", "sub")


@dataclass(frozen=True, kw_only=True)
class Player:
    shirt: str = ""
    role: str = ""
    surname: str = ""
    starter: bool | None = None
    on: Moment | None = None
    off: Moment = END
    minutes: float = math.nan
    """Those played in the whole match, where a column gives them."""


def listed_players(
    dataset: Any, spelt: Callable[[str], str], positions: Mapping[str, str]
) -> dict[str, Player]:
    """A kloppy dataset's players, by their ids.

    `spelt` mends the provider's spelling, and `positions` has the roles that kloppy drops.
    """
    found, dismissed = {}, _dismissals(dataset)
    for team in dataset.metadata.teams or ():
        # A file with no line-up has everyone down as a substitute.
        has_lineup = any(each.starting for each in team.players)
        for each in team.players:
            changes = [
                ((time.period.id, time.timestamp.total_seconds()), role)
                for time, role in each.positions.items.items()
            ]
            left = changes[-1][0] if changes and changes[-1][1] is None else END
            roles = [each.starting_position, *(role for _, role in changes)]
            roles.append(positions.get(str(each.player_id)))
            on = KICK_OFF if each.starting else changes[0][0] if changes else None
            found[str(each.player_id)] = Player(
                shirt=str(each.jersey_no or ""),
                role=next(filter(None, (_role(str(role or "")) for role in roles)), ""),
                surname=spelt(each.last_name or "").strip(),
                starter=bool(each.starting) if has_lineup else None,
                on=on,
                off=min(left, dismissed.get(each.player_id, END)),
            )
    return found


def _dismissals(dataset: Any) -> dict[Any, Moment]:
    """kloppy keeps a player who is sent off in position until the end."""
    return {
        event.player.player_id: (event.period.id, event.timestamp.total_seconds())
        for event in getattr(dataset, "events", ())
        if event.player and getattr(getattr(event, "card_type", None), "name", "") in SENT_OFF
    }


def tabled_player(labels: Mapping[str, pd.Categorical], parts: Sequence[Ints]) -> Player:
    """The player of these rows of a table."""

    def values(label: str) -> list[str]:
        if (column := labels.get(label)) is None:
            return []
        codes = pd.unique(np.concatenate([column.codes[rows] for rows in parts]))
        return [str(column.categories[code]) for code in codes if code >= 0]

    # Several values are those of matches that the table doesn't tell apart.
    minutes = pd.to_numeric(pd.Series(values("played"), dtype=object), errors="coerce")
    return Player(
        shirt=next(iter(values("shirt")), "").removesuffix(".0"),
        role=_role(next(iter(values("role")), "")),
        minutes=float(minutes.iloc[0]) if len(minutes) == 1 else math.nan,
    )


def _role(name: str) -> str:
    return "" if name.casefold() in NO_ROLE else name
