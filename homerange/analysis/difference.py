"""The difference between two heat maps."""

from dataclasses import replace

from homerange.core.errors import InputError
from homerange.geometry.surface import Surface
from homerange.results import HomeRange


def subtracted(first: HomeRange, second: HomeRange) -> Surface:
    """The first density minus the second."""
    if first.surface is None or second.surface is None:
        lacking = first if first.surface is None else second
        raise InputError(f"{lacking.id!r} has no map to compare. {lacking.message}")
    if first.surface.grid != second.surface.grid:
        raise InputError("The two maps have different grids. Give both one pitch and cell size.")
    return replace(first.surface, values=first.surface.values - second.surface.values)
