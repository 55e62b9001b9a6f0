"""What a study's maps add up, in the words of their captions and keys."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, Self

from homerange.sport.match import key

PLURALS = {
    **{name: f"{name}s" for name in ("shot", "duel", "tackle", "foul", "clearance", "goal")},
    **{name: f"{name}s" for name in ("interception", "dribble", "pressure", "corner", "save")},
    **{name: f"{name}es" for name in ("pass", "cross", "touch")},
    "carry": "carries",
    "recovery": "recoveries",
}
_SINGULARS = {plural: name for name, plural in PLURALS.items()}


@dataclass(frozen=True, kw_only=True)
class Measure:
    rows: str
    """What a row is, in the plural: `events`, a type of them such as `shots`, or `positions`."""
    timed: bool = False
    """Whether the rows stand for known lengths of time."""
    weights: str | None = None
    efforts: bool = False
    """Whether only the time at some speeds is mapped."""

    @classmethod
    def of(cls, types: Collection[str], weights: str | None, *, dense: bool, timed: bool) -> Self:
        """`types` are those of the events that were mapped."""
        words = {PLURALS.get(key(name), key(name)) for name in types}
        rows = words.pop() if len(words) == 1 and words <= set(_SINGULARS) else "events"
        return cls(rows="positions" if dense else rows, timed=timed, weights=weights)

    @property
    def scale(self) -> Literal["share", "total"]:
        """The default. More events or weight is more done, while more frames is only more seen."""
        plain = self.rows == "positions" and self.weights is None and not self.efforts
        return "share" if plain else "total"

    @property
    def unit(self) -> str:
        """That of the summary's `total`.

        >>> [Measure(rows="shots", weights=name).unit for name in (None, "shot_xg", "hsr_m")]
        ['shots', 'xG', 'metres of hsr']
        """
        if self.weights is None:
            return "seconds" if self.timed else self.rows
        if re.fullmatch(r"((shot|statsbomb)[\W_])*xg", self.weights, re.IGNORECASE):
            return "xG"
        metres = re.fullmatch(r"(.+?)(?:[ _]m|[ _]met(?:re|er)s| ?[(\[]m[)\]])", self.weights)
        if metres is None:
            return self.weights
        return (
            "metres" if metres[1].casefold() in ("distance", "dist") else f"metres of {metres[1]}"
        )

    @property
    def whole(self) -> str:
        """What a share is a share of."""
        return "time" if self.rows == "positions" and self.weights is None else self.unit

    def amount(self, total: float, n: int) -> str:
        """A map's total.

        >>> Measure(rows="shots", weights="xG").amount(0.9, 1)
        '0.90 xG from 1 shot'
        """
        count = f"{n:,} {_SINGULARS.get(self.rows, self.rows[:-1]) if n == 1 else self.rows}"
        if math.isnan(total) or (self.weights is None and not self.timed):
            return count
        if self.weights is None:
            return f"{total / 60:,.0f} min tracked" if total >= 120 else f"{total:.0f} s tracked"
        number = f"{total:,.0f}" if total >= 50 else f"{total:.2f}"
        weight = f"{f'{total:.2g}' if 0 < total < 0.01 else number} {self.unit}"
        return weight if self.rows == "positions" else f"{weight} from {count}"
