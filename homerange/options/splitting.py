"""Options for animals that shift their ranges, or make trips from one spot."""

from dataclasses import dataclass
from datetime import timedelta
from os import PathLike
from typing import Any, get_args

from homerange.core.errors import InputError
from homerange.options.choices import DuringName
from homerange.options.fields import Options, duration, items, number, one_of, option, positive


def _stays(value: Any) -> Any:
    """A switch, or a table in a file or a frame."""
    if isinstance(value, str | PathLike) or hasattr(value, "columns"):
        return value
    if value not in (True, False):
        raise ValueError("give True, False, or a table of id, start and end")
    return bool(value)


def _colony(value: Any) -> str | tuple[float, ...]:
    if isinstance(value, str) and value.strip().lower() in ("auto", "none"):
        return value.strip().lower()
    if len(items(value)) != 2:
        raise ValueError("give auto, none, or the colony's x and y, with longitude first")
    return tuple(map(number, items(value)))


@dataclass(frozen=True, kw_only=True)
class Splitting(Options):
    """How a track is cut into stays and journeys, or into trips."""

    stays: Any = option(
        True,
        "Your own dates of each animal's ranges: a table of id, start and end, and optionally stay "
        "and kind. Without it, the default bandwidth finds ranges and trips for itself. "
        "--no-stays gives one fit to the whole track.",
        "FILE",
        _stays,
    )
    during: str = option(
        "all",
        "travel uses only the journeys between ranges, or the trips. With --method bridge it "
        "maps corridors.",
        "|".join(get_args(DuringName)),
        one_of(*get_args(DuringName)),
    )
    colony: str | tuple[float, ...] = option(
        "auto",
        "The central place that trips are made from, as X,Y in the input's coordinates. auto "
        "finds each animal's own if it has one, and none looks for none.",
        "auto|none|X,Y",
        _colony,
    )
    colony_radius: float | None = option(
        None,
        "A trip must go further than this from the central place. Default: found from the track.",
        "METRES",
        positive,
    )
    min_trip: timedelta | None = option(
        None,
        "The shortest absence that is a trip, such as 1h. Default: any that goes well beyond the "
        "central place.",
        "DURATION",
        duration,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.colony == "none" and self.names_colony:
            raise InputError(
                "--colony-radius and --min-trip describe trips from a colony. Leave them out, or "
                "leave out `--colony none`."
            )

    @property
    def names_stays(self) -> bool:
        """Whether the user has given a table of stays."""
        return not isinstance(self.stays, bool)

    @property
    def shortest_trip(self) -> float | None:
        """In seconds."""
        return self.min_trip.total_seconds() if self.min_trip else None

    @property
    def names_colony(self) -> bool:
        """Whether the user has said that the animals make trips from a central place."""
        return bool(self.colony_radius or self.min_trip or not isinstance(self.colony, str))
