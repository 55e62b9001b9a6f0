"""All the options of one run."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import Field, dataclass, fields
from typing import Any, Self, TypeVar

from homerange.options.estimating import Estimating, Grouping, Placing, Running
from homerange.options.fields import Options
from homerange.options.reading import Reading
from homerange.options.splitting import Splitting
from homerange.options.sport import Drawing, Playing, Selecting, Smoothing

Kind = TypeVar("Kind", bound=Options)

ANIMALS = (Estimating, Reading, Grouping, Splitting, Placing, Running)
PLAYERS = (Playing, Selecting, Smoothing, Drawing, Running)


@dataclass(frozen=True)
class Plan:
    """Sets of options, looked up by their class.

    >>> Plan.pick(ANIMALS, {"levels": "50,90"})[Estimating].levels
    (50, 90)
    """

    sets: tuple[Options, ...]

    @classmethod
    def pick(cls, kinds: Iterable[type[Options]], given: Mapping[str, Any]) -> Self:
        return cls(tuple(kind.pick(given) for kind in kinds))

    def __getitem__(self, kind: type[Kind]) -> Kind:
        """The set of that kind, or its defaults if the run has none."""
        return next((each for each in self.sets if isinstance(each, kind)), None) or kind()

    def including(self, *sets: Options) -> Self:
        """With these sets added, in place of any of their kind."""
        return type(self)(tuple({type(each): each for each in (*self.sets, *sets)}.values()))

    def settings(self) -> Iterator[tuple[Field[Any], Any]]:
        """Every option that the command has a flag for, with its value."""
        for each in self.sets:
            shown = (item for item in fields(each) if item.metadata["help"])
            yield from ((item, getattr(each, item.name)) for item in shown)
