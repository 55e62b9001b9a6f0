"""Options of the commands that go on from the estimate."""

from dataclasses import dataclass
from typing import Any

from homerange.core.errors import InputError
from homerange.options.estimating import names, parse_levels
from homerange.options.fields import Options, items, number, one_of, option


def parse_level(value: Any) -> float:
    level, *others = parse_levels(value)
    if others:
        raise ValueError("give one level")
    return level


@dataclass(frozen=True, kw_only=True)
class Comparing(Options):
    """Which isopleth is compared between animals."""

    level: float | None = option(
        None,
        "The isopleth to compare between animals. Default: the highest of --levels.",
        "PERCENT",
        parse_level,
    )


@dataclass(frozen=True, kw_only=True)
class Pooling(Options):
    """How animals make up a population."""

    between: Any = option(
        None, "Compare the mean areas of the groups in this column, such as sex.", "COLUMN"
    )
    animal_weights: Any = option(
        None, "A column of weights for the animals in the mean density. Default: equal.", "COLUMN"
    )
    shares: tuple[float, ...] | None = option(
        None,
        "Draw the ground that at least these percentages of the animals use, as in 10,20.",
        "LIST",
        parse_levels,
    )

    @property
    def columns(self) -> list[str]:
        """Those that the estimate must carry along."""
        return list(filter(None, (self.between, self.animal_weights)))


@dataclass(frozen=True, kw_only=True)
class Zoning(Options):
    """The places whose use is measured."""

    zones: Any = option(None, "The zones: a file of polygons, or a raster of classes.", "FILE")
    zone_column: str | None = option(
        None,
        "The column that names the zones, among the polygons' or the legend's. Default: the "
        "polygons' first text column, or the legend's most detailed.",
        "COLUMN",
        str,
    )
    legend: Any = option(
        None, "A table of a raster's values and their names. Default: the raster's own.", "FILE"
    )
    breaks: tuple[float, ...] | None = option(
        None,
        "Cut a continuous raster, such as elevation, into classes at these values. Default: at "
        "round ones.",
        "LIST",
        lambda value: tuple(sorted(set(map(number, items(value))))),
    )
    study_area: Any = option(
        None, "Polygons of the ground that is available. Default: each animal's range.", "FILE"
    )


@dataclass(frozen=True, kw_only=True)
class Subtracting(Options):
    """Which heat map is taken from which."""

    difference: tuple[str, ...] = option(
        (), "Also map the first of two ids minus the second, as in 'Home 7,Home 9'.", "A,B", names
    )


def _mirror(value: Any) -> str:
    return str(one_of("auto", "yes", "no")({True: "yes", False: "no"}.get(value, value)))


@dataclass(frozen=True, kw_only=True)
class Scouting(Options):
    """Which player is set against whom."""

    scout: str | None = option(
        None,
        "Also map a player against others: by default, the mean of those in the same position.",
        "PLAYER",
        str,
    )
    against: tuple[str, ...] = option(
        (), "Whom --scout compares with: a player, several, or a position.", "LIST", names
    )
    mirror: str = option(
        "auto",
        "Whether --scout mirrors the others. Default: those who play on the opposite side.",
        "auto|yes|no",
        _mirror,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.scout is None and (self.against or self.mirror != "auto"):
            raise InputError("--against and --mirror need a player. Name one with --scout.")


@dataclass(frozen=True, kw_only=True)
class Ranking(Options):
    """Whose likes are looked for."""

    similar: str | None = option(
        None, "Also rank the other players by how like this one's their maps are.", "PLAYER", str
    )


@dataclass(frozen=True, kw_only=True)
class Rating(Options):
    """Whose success is mapped."""

    success: str | None = option(
        None,
        "Also map this player's or team's success rate against all those mapped.",
        "PLAYER",
        str,
    )


MAP_ANALYSES: dict[str, tuple[type[Options], ...]] = {
    "difference": (Subtracting,),
    "scouting": (Scouting,),
    "similar": (Ranking,),
    "success": (Rating,),
}
"""The options of the heatmap command that ask for each analysis of heat maps."""
ANALYSES: dict[str, tuple[type[Options], ...]] = {
    "overlap": (Comparing,),
    "population": (Comparing, Pooling),
    "use": (Zoning,),
    "enough": (),
    "compare": (),
}
"""The options that each analysis of animals takes."""
