"""All that the rest of the package knows of one estimator."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from homerange.core.track import Track
from homerange.geometry.place import Place
from homerange.options.estimating import Estimating
from homerange.results.home_range import Estimate, HomeRange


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
    describe: Callable[[Estimating, Sequence[HomeRange]], Iterable[str]]
    """For a methods paragraph: the words after "We estimated 95% isopleths", then sentences."""
    explain: Callable[[HomeRange], Iterable[str]] = lambda _: ()
    """Sentences on what was particular to one result."""
    sources: Mapping[str, str]
    """Where each work that the description cites was published."""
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


def fitted_span(ranges: Sequence[HomeRange], name: str) -> str:
    """One fitted value over all the groups, as "12" or "12 to 40"."""
    values = [each.fitted[name] for each in ranges if name in each.fitted] or [0]
    return " to ".join(dict.fromkeys(f"{value:,.4g}" for value in (min(values), max(values))))
