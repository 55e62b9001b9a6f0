"""The players whose heat maps are most like one player's."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from homerange.analysis.base import subjects
from homerange.analysis.on_pitch import PitchAnalysis
from homerange.analysis.players import named, peers, position_of
from homerange.analysis.sides import Side
from homerange.core.errors import InputError
from homerange.geometry.surface import Surface
from homerange.options.analysing import Ranking
from homerange.run.study import FinishedStudy
from homerange.sport.record import pitch_of

if TYPE_CHECKING:
    from homerange.plot.heat.comparisons import Picture

MOST_DRAWN, MOST_PRINTED = 5, 10


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Similar(PitchAnalysis):
    """The other players, from the most like one player to the least.

    Attributes
    ----------
    player : str
        The id of that player's map.
    table : pandas.DataFrame
        Each other map's `id`, `team`, `position` and `n`; `in_common`, the share of the two maps
        that coincides, from 0 to 1; and whether it was `mirrored` for that.
    """

    name = "similar"
    title = "Similar players"
    about = (
        "How much of each map coincides with the player's. Those who play on the opposite side "
        "are mirrored first."
    )
    stems = ("similar",)

    player: str
    table: pd.DataFrame
    _drawn: tuple[tuple[str, str, Surface], ...]

    @classmethod
    def of(cls, study: FinishedStudy, name: str) -> Self:
        pitch, player = pitch_of(study.run), named(name, study.ranges)
        own, others = Side.of(player), peers(player, study.ranges)
        if not others:
            raise InputError(
                f"There is nobody to compare {player.id!r} with. Map more players, or leave out "
                "--players."
            )
        rows: list[dict[str, Any]] = []
        surfaces = {}
        for each in others:
            mirrored = own.opposes(side := Side.of(each), pitch)
            surfaces[each.id] = surface = (side.mirrored(pitch) if mirrored else side).surface
            common = np.minimum(surface.values, own.surface.values).sum() * surface.grid.cell_area
            about = {
                "id": each.id,
                "team": each.labels.get("team", ""),
                "position": position_of(each),
            }
            rows.append(about | {"n": each.n, "in_common": float(common), "mirrored": mirrored})
        rows.sort(key=lambda row: -row["in_common"])
        drawn = [
            (
                row["id"],
                f"{row['in_common']:.0%} in common{', mirrored' * row['mirrored']}",
                surfaces[row["id"]],
            )
            for row in rows[:MOST_DRAWN]
        ]
        table = pd.DataFrame(rows)
        return cls(
            player=player.id,
            table=table,
            pitch=pitch,
            tables={cls.name: table},
            highlights=(table.head(MOST_PRINTED),),
            notes=(f"The players whose maps are most like {player.id}'s come first.",),
            options=(Ranking(similar=player.id),),
            _drawn=((player.id, position_of(player), own.surface), *drawn),
            _subjects=subjects((player, *others)),
        )

    def __repr__(self) -> str:
        return f"Similar({self.player!r})"

    def _picture(self) -> "Picture":
        from homerange.plot.heat.comparisons import Likenesses

        return Likenesses(self._drawn)
