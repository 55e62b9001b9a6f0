"""Cut tracks into their stays, trips or journeys before they are grouped, where that is asked."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from homerange.animals.itineraries import Finder, Piece, in_metres
from homerange.core.arrays import Floats, Ints
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.core.track import Track
from homerange.core.units import length_text
from homerange.estimators import estimator_for
from homerange.options.estimating import Estimating, Grouping
from homerange.options.plan import Plan
from homerange.options.splitting import Splitting
from homerange.reading.parse.labels import from_codes
from homerange.results.itinerary import Itinerary
from homerange.run.grouping import PIECES


@dataclass(frozen=True)
class Pieces:
    fixes: Fixes
    """Less those that are in no piece."""
    finder: Finder
    piece: Piece | None = None
    keys: dict[str, pd.Categorical] = field(default_factory=dict)
    """Each row's stay or trip, under its name in --by."""
    itineraries: dict[str, Itinerary] = field(default_factory=dict)
    """By animal."""

    @classmethod
    def of(cls, fixes: Fixes, plan: Plan, track_of: Callable[[Ints], Track]) -> Self:
        names = [n for n in plan[Grouping].by if n.lower() in PIECES and n not in fixes.columns]
        piece = _piece_of(names, plan)
        unasked = estimator_for(plan[Estimating]).splits
        finder = Finder.of(plan[Splitting], fixes.crs, unasked=unasked, piece=piece)
        if piece is None and not finder.assume:
            return cls(fixes, finder)
        if fixes.time is None:
            raise InputError(
                "Stays and trips need the fixes' times. Name their column with --time."
            )
        fixes.require_tracks("a search for stays or trips")
        if finder.centre is not None:
            _require_visited(finder.centre, fixes)
        if piece is None:
            return cls(fixes, finder)
        itineraries, numbers = {}, np.zeros(len(fixes), dtype=int)
        for animal, rows in fixes.tracks().items():
            track = track_of(rows)
            itineraries[animal] = finder.itinerary(track, fixes.crs)
            numbers[rows] = _numbers(itineraries[animal], track, piece)
        labels = [str(number) for number in range(1, numbers.max(initial=0) + 1)]
        keys = dict.fromkeys(names, from_codes(numbers - 1, labels))
        reason = "not_travelling" if piece == "travel" else "no_group"
        return cls(fixes.exclude(numbers == 0, reason), finder, piece, keys, itineraries)

    def itinerary(self, animal: str, track: Track) -> Itinerary | None:
        """The part of the animal's itinerary that belongs to one of its groups."""
        whole = self.itineraries.get(animal)
        if whole is None or track.time is None or not len(track) or self.piece == "travel":
            return whole
        return whole.covering(track.time)


def _piece_of(names: list[str], plan: Plan) -> Piece | None:
    asked = {name.lower() for name in names} | {plan[Splitting].during} - {"all"}
    if len(asked) > 1:
        raise InputError("Choose one of `--by stay`, `--by trip` and `--during travel`.")
    pieces: tuple[Piece, ...] = ("stay", "trip", "travel")
    return next((piece for piece in pieces if piece in asked), None)


def _require_visited(colony: Floats, fixes: Fixes) -> None:
    """A colony far from every fix has had its coordinates swapped, or is in another system."""
    points = in_metres(fixes.x[fixes.usable], fixes.y[fixes.usable], fixes.crs)
    distances = np.linalg.norm(points - colony, axis=1)
    if len(distances) and distances.min() > np.ptp(distances):
        raise InputError(
            f"The nearest fix is {length_text(distances.min())} from --colony. Give its x and y "
            "as the fixes have them, with longitude before latitude."
        )


def _numbers(itinerary: Itinerary, track: Track, piece: Piece) -> Ints:
    assert track.time is not None
    if piece == "travel":
        return itinerary.travelling(track.time).astype(int)
    if piece == "trip":
        return itinerary.trip_at(track.time)
    return itinerary.range_at(track.time) if itinerary.ranges else np.ones(len(track), dtype=int)
