"""The options that each command takes, whether it is typed or filled in on a page."""

from homerange.options.analysing import ANALYSES, MAP_ANALYSES
from homerange.options.fields import Options
from homerange.options.plan import ANIMALS, PLAYERS
from homerange.options.saving import Saving

COMMANDS: dict[str, tuple[type[Options], ...]] = {
    "estimate": (*ANIMALS, Saving),
    "heatmap": (*PLAYERS, *(kind for kinds in MAP_ANALYSES.values() for kind in kinds), Saving),
    **{name: (*own, *ANIMALS, Saving) for name, own in ANALYSES.items()},
}
UNUSED = {"heatmap": ("limit_polygons",)}
"""Options of those sets that a command has no use for."""
SECTIONS = {
    "Estimating": "Method",
    "Placing": "Boundaries and cells",
    "Grouping": "Splitting tracks",
    "Splitting": "Stays and trips",
    "Playing": "Pitch and input",
    "Selecting": "Choosing positions",
    **dict.fromkeys(("Comparing", "Pooling", "Zoning", "Subtracting"), "Analysis"),
    **dict.fromkeys(("Scouting", "Ranking", "Rating"), "Analysis"),
}
"""For the option sets whose own names would not do."""


def section_of(options: type[Options]) -> str:
    """The heading that a set's options are listed under."""
    return SECTIONS.get(options.__name__, options.__name__)
