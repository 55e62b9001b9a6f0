"""The points that a heat map keeps, so that it can be compared without its input."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from homerange.core.arrays import Floats

COLUMNS = ("x", "y", "weight", "period", "moment", "success")
NOT_KEPT = (
    "A folder from an earlier release, or one saved with --no-show-fixes, doesn't hold the maps' "
    "points. Make the maps again from the input files."
)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Sample:
    """Every event, or a frame every few seconds that carries the weight of those after it."""

    x: Floats
    y: Floats
    weight: Floats
    period: Floats
    """A number that stands for the match and its period."""
    moment: Floats
    """Its place in that period's order. Players who are tracked at one time share it."""
    success: Floats
    """1 or 0, and NaN where no outcome is known."""
    success_is: str = ""
    """The outcomes that count, in the file's own words."""
    tracking: bool
    position: str = ""
    """Where the player lined up, if the file says."""

    def __len__(self) -> int:
        return len(self.x)

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        """With the position that has the most points."""
        parts = list(parts)
        if len(parts) == 1:
            return parts[0]
        points: dict[str, int] = {}
        for part in parts:
            points[part.position] = points.get(part.position, 0) + len(part) * bool(part.position)
        return cls(
            **{name: np.concatenate([getattr(part, name) for part in parts]) for name in COLUMNS},
            success_is=max((part.success_is for part in parts), key=len),
            tracking=any(part.tracking for part in parts),
            position=max(points, key=points.__getitem__),
        )

    @property
    def effective_size(self) -> float:
        """How many points of equal weight would be as informative (Kish's formula)."""
        return float(self.weight.sum() ** 2 / (self.weight @ self.weight or 1))
