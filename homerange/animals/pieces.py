"""What was decided of each animal, and the stays, trips or journeys that its track is cut into."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from homerange.animals.itineraries import Decision, Finder, Piece
from homerange.core.arrays import Floats, Ints
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.estimators import estimator_for
from homerange.geometry.projection import place_in_metres
from homerange.options.estimating import Estimating, Grouping
from homerange.options.plan import Plan
from homerange.options.splitting import Splitting
from homerange.reading.parse.labels import from_codes
from homerange.results.itinerary import Itinerary
from homerange.run.grouping import PIECES
from homerange.tracks.track import Track
from homerange.tracks.trips import Circle, share_at


@dataclass(frozen=True)
class Pieces:
    fixes: Fixes
    """Less those that are in no piece."""
    decisions: Mapping[str, Decision]
    """By animal."""
    seeks_stays: bool = False
    piece: Piece | None = None
    keys: dict[str, pd.Categorical] = field(default_factory=dict)
    """Each row's stay or trip, under its name in --by."""

    @classmethod
    def of(
        cls,
        fixes: Fixes,
        plan: Plan,
        track_of: Callable[[Ints], Track],
        *,
        colonies: Sequence[Circle] | None = None,
        decisions: Mapping[str, Decision] | None = None,
    ) -> Self:
        """`colonies` are those of a larger study, and `decisions` those of an earlier run."""
        names = [n for n in plan[Grouping].by if n.lower() in PIECES and n not in fixes.columns]
        piece, estimator, finder = _piece_of(names, plan), estimator_for(plan[Estimating]), Finder()
        if decisions is None:
            if plan[Splitting].names_stays and not (piece or estimator.has_surface):
                raise InputError(
                    "Hulls round several ranges can't be added up. Give each of the stays in "
                    "--stays its own with `--by stay`."
                )
            finder = Finder.of(plan, fixes, unasked=estimator.splits, piece=piece)
            decisions = replace(finder, colonies=colonies).decide(fixes, track_of)
        if piece is None:
            return cls(fixes, decisions, finder.stays)
        numbers = np.zeros(len(fixes), dtype=int)
        for animal, rows in fixes.tracks().items():
            itinerary = decisions.get(animal, Decision()).itinerary
            numbers[rows] = _numbers(itinerary, track_of(rows).seconds, piece)
        labels = [str(number) for number in range(1, numbers.max(initial=0) + 1)]
        keys = dict.fromkeys(names, from_codes(numbers - 1, labels))
        reason = "not_travelling" if piece == "travel" else "no_group"
        return cls(fixes.exclude(numbers == 0, reason), decisions, finder.stays, piece, keys)

    def decision(self, animal: str, track: Track, *, is_whole: bool) -> Decision:
        """What one of the animal's groups inherits, which has these fixes."""
        decision = self.decisions.get(animal, Decision())
        if is_whole or track.time is None or not len(track):
            return decision
        part, crs = decision.itinerary.during(track.time), self.fixes.crs
        if part.centre and part.radius and self.piece is None:
            place = place_in_metres(part.centre, crs)
            part = replace(
                part, at_centre=share_at(track.in_metres(crs), Circle(place, part.radius))
            )
        return Decision(decision.itinerary if self.piece == "travel" else part)


def _piece_of(names: list[str], plan: Plan) -> Piece | None:
    asked = {name.lower() for name in names} | {plan[Splitting].during} - {"all"}
    if len(asked) > 1:
        raise InputError("Choose one of `--by stay`, `--by trip` and `--during travel`.")
    pieces: tuple[Piece, ...] = ("stay", "trip", "travel")
    return next((piece for piece in pieces if piece in asked), None)


def _numbers(itinerary: Itinerary, time: Floats, piece: Piece) -> Ints:
    if piece == "travel":
        return itinerary.travelling(time).astype(int)
    if piece == "trip":
        return itinerary.trip_at(time)
    return itinerary.range_at(time) if itinerary.shifted else np.ones(len(time), dtype=int)
