"""All that the rest of the package knows of one estimator."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from homerange.geometry.place import Place
from homerange.options.estimating import Estimating
from homerange.results.home_range import Estimate, HomeRange
from homerange.tracks.track import Track


@dataclass(frozen=True, kw_only=True)
class Estimator:
    method: str
    """Its value of --method."""
    chosen_by: Mapping[str, str]
    """The options that pick it, with its other options left at their defaults."""
    estimate: Callable[[Track, Estimating, Place], Estimate]
    options: tuple[str, ...] = ()
    """Those that it takes, besides the method and the levels."""
    check: Callable[[Estimating], None] = lambda _: None
    """Refuses options that don't go together."""
    check_size: Callable[[Track, Estimating], None] = lambda *_: None
    always_fits: float = math.inf
    """Tracks with more fixes are given to `check_size` before any group is estimated."""
    describe: Callable[[Estimating, Sequence[HomeRange]], Iterable[str]]
    """For a methods paragraph: the words after "We estimated 95% isopleths", then sentences.

    It is given only results that have areas, and cites works by their keys in `SOURCES`.
    """
    explain: Callable[[HomeRange], Iterable[str]] = lambda _: ()
    """Sentences on what was particular to one result."""
    caution: str = ""
    """What a reader must know before trusting its areas."""
    title: str = "Home ranges"
    quantity: str = "area"
    notes: tuple[str, ...] = ()
    has_surface: bool = True
    has_limits: bool = False
    follows_path: bool = False
    """Whether it takes each id's fixes as one animal's path in time."""
    splits: bool = False
    """Whether, unasked, it fits each of an animal's ranges alone, or only its trips."""

    @property
    def typed(self) -> str:
        """How a user asks for it."""
        return " ".join(f"`--{name} {value}`" for name, value in self.chosen_by.items())


def spanned(values: Iterable[float], text: Callable[[float], str]) -> str:
    """One value over all the groups, as "12 m" or "12 m to 40 m"."""
    least, *_, most = sorted([*values] * 2)
    return " to ".join(dict.fromkeys((text(least), text(most))))


def fitted_span(ranges: Sequence[HomeRange], name: str, text: Callable[[float], str]) -> str:
    return spanned((each.fitted[name] for each in ranges), text)
