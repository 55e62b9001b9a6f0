"""Options of the commands that go on from the estimate."""

from dataclasses import dataclass
from typing import Any

from homerange.options.estimating import parse_levels
from homerange.options.fields import Options, option


def parse_level(value: Any) -> float:
    level, *others = parse_levels(value)
    if others:
        raise ValueError("give one level")
    return level


@dataclass(frozen=True, kw_only=True)
class Comparing(Options):
    """Which isopleth is compared between animals."""

    level: float | None = option(
        None, "The isopleth to compare. Default: the highest of --levels.", "PERCENT", parse_level
    )


@dataclass(frozen=True, kw_only=True)
class Pooling(Options):
    """How animals make up a population."""

    between: str | None = option(
        None, "Compare the mean areas of the groups in this column, such as sex.", "COLUMN", str
    )
    animal_weights: str | None = option(
        None, "What each animal counts for in the mean surface. Default: equal.", "COLUMN", str
    )


@dataclass(frozen=True, kw_only=True)
class Zoning(Options):
    """The places whose use is measured."""

    zones: Any = option(None, "Polygons, or a raster of classes.", "FILE")
    zone_column: str | None = option(
        None, "The column that names the polygons. Default: the first of text.", "COLUMN", str
    )
