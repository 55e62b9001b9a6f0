"""Home ranges and player heat maps from relocation points.

Names load on first use, so that the command's `--help` needs none of the numerical libraries.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from homerange.core.errors import InputError, LimitError
from homerange.version import __version__

if TYPE_CHECKING:
    from homerange.api.analyses import area_curve, compare, overlap, schoener, shared, use
    from homerange.api.estimating import estimate
    from homerange.api.heatmap import HeatMaps, heatmap
    from homerange.api.population import Population, population
    from homerange.api.ranges import HomeRanges
    from homerange.api.reading import read
    from homerange.api.simulating import simulate
    from homerange.geometry.surface import Surface
    from homerange.kde.density import density
    from homerange.kde.parzen import parzen
    from homerange.plot import charts
    from homerange.results import HomeRange

__all__ = [
    "HeatMaps",
    "HomeRange",
    "HomeRanges",
    "InputError",
    "LimitError",
    "Population",
    "Surface",
    "__version__",
    "area_curve",
    "charts",
    "compare",
    "density",
    "estimate",
    "heatmap",
    "overlap",
    "parzen",
    "population",
    "read",
    "schoener",
    "shared",
    "simulate",
    "use",
]

_MODULES = {
    "api.analyses": "area_curve compare overlap schoener shared use",
    "api.population": "Population population",
    "api.estimating": "estimate",
    "api.heatmap": "HeatMaps heatmap",
    "api.ranges": "HomeRanges",
    "api.reading": "read",
    "api.simulating": "simulate",
    "kde.density": "density",
    "kde.parzen": "parzen",
    "results": "HomeRange",
    "geometry.surface": "Surface",
}


def __getattr__(name: str) -> Any:
    if name == "charts":
        return import_module("homerange.plot.charts")
    for module, names in _MODULES.items():
        if name in names.split():
            globals()[name] = getattr(import_module(f"homerange.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'homerange' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
