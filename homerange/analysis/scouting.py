"""A player against another, or against the mean of a position."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from homerange.analysis.base import subjects
from homerange.analysis.difference import Difference
from homerange.analysis.players import either_side, in_position, matching, named, peers, position_of
from homerange.analysis.sides import Side
from homerange.core.errors import InputError
from homerange.core.units import some
from homerange.options.analysing import Scouting
from homerange.plot.heat.captions import Captions
from homerange.reading.columns.names import listed
from homerange.results.home_range import HomeRange, sample_of
from homerange.results.sample import NOT_KEPT
from homerange.run.study import FinishedStudy
from homerange.sport.record import pitch_of


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Scouted(Difference):
    """A `Difference` between a player and others, who are brought to the player's side."""

    name = "scouting"
    title = "Scouting"
    about = "Orange shows where the player was more often than the others, and blue where less."
    stems = ("scouting",)

    @classmethod
    def among(cls, study: FinishedStudy, options: Scouting) -> Self:
        pitch, player = pitch_of(study.run), named(options.scout or "", study.ranges)
        others = _others(player, options.against, study.ranges)
        title = Captions.of(study.run, study.ranges).title
        own, sides = Side.of(player, title(player)), []
        for side in (Side.of(each, title(each)) for each in others):
            if options.mirror == "yes" or (options.mirror == "auto" and own.opposes(side, pitch)):
                side = replace(
                    side.mirrored(pitch),
                    name=f"{side.name} (mirrored)",
                    title=f"{side.title} (mirrored)",
                )
            sides.append(side)
        if len(sides) == 1:
            found = cls._between(own, sides[0], pitch)
        else:
            note = f"The mean is of {some([side.name for side in sides])}, each by their play."
            found = cls._between(own, Side.mean(sides, _called(others)), pitch, note)
        return replace(found, _subjects=subjects((player, *others)), options=(options,))


def _others(
    player: HomeRange, against: tuple[str, ...], maps: Sequence[HomeRange]
) -> list[HomeRange]:
    candidates = peers(player, maps)
    if not against:
        found = in_position(position_of(player), candidates, any_side=True)
        if not found:
            raise _nobody(f"No other player is known to share {player.id}'s position.", maps)
        return found
    found = []
    # An id may hold commas itself.
    for name in [", ".join(against)] if matching(", ".join(against), maps) else against:
        if placed := in_position(name, candidates, any_side=False):
            found += placed
        elif matching(name, maps):
            exact = any(each.id == name for each in maps)
            found.append(
                named(name, maps if exact or not matching(name, candidates) else candidates)
            )
        else:
            raise _nobody(f"No other player or position is called {name!r}.", maps)
    return list(dict.fromkeys(found))


def _nobody(trouble: str, maps: Sequence[HomeRange]) -> InputError:
    if positions := sorted(set(map(position_of, maps)) - {""}):
        advice = f"Give --against a player, or one of {listed(positions)}."
    elif any(map(sample_of, maps)):
        advice = "Add a column called position to the input, or name players with --against."
    else:
        advice = f"{NOT_KEPT} Or name players with --against."
    return InputError(f"{trouble} {advice}")


def _called(others: Sequence[HomeRange]) -> str:
    positions = sorted(set(map(position_of, others)))
    if len(in_position(positions[0], others, any_side=True)) < len(others):
        return f"the mean of {len(others)} others"
    position = positions[0] if len(positions) == 1 else either_side(positions)
    return f"the average {position if position.isupper() else position.lower()}"
