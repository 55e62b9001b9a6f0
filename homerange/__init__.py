"""Home ranges and player heat maps from relocation points.

Names load on first use, so that the command's `--help` needs none of the numerical libraries.
"""

from importlib import import_module

from homerange.version import __version__

TYPE_CHECKING = False  # even typing is left until the command is ready for Ctrl-C
if TYPE_CHECKING:
    from homerange.analysis.base import Analysis
    from homerange.analysis.difference import Difference
    from homerange.analysis.population import Population
    from homerange.analysis.scouting import Scouted
    from homerange.analysis.similar import Similar
    from homerange.analysis.success import Success
    from homerange.api.analyses import (
        analyse,
        area_curve,
        compare,
        overlap,
        population,
        schoener,
        shared,
        use,
    )
    from homerange.api.estimating import estimate
    from homerange.api.heatmap import heatmap
    from homerange.api.maps import HeatMaps
    from homerange.api.opening import open
    from homerange.api.ranges import HomeRanges
    from homerange.api.reading import read
    from homerange.api.simulating import simulate
    from homerange.core.errors import Cancelled, InputError, LimitError
    from homerange.core.progress import Progress
    from homerange.geometry.surface import Surface
    from homerange.kde.density import density
    from homerange.kde.parzen import parzen
    from homerange.plot import charts
    from homerange.results.home_range import HomeRange

__all__ = [
    "Analysis",
    "Cancelled",
    "Difference",
    "HeatMaps",
    "HomeRange",
    "HomeRanges",
    "InputError",
    "LimitError",
    "Population",
    "Progress",
    "Scouted",
    "Similar",
    "Success",
    "Surface",
    "__version__",
    "analyse",
    "area_curve",
    "charts",
    "compare",
    "density",
    "estimate",
    "heatmap",
    "open",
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
    "analysis.base": "Analysis",
    "analysis.difference": "Difference",
    "analysis.population": "Population",
    "analysis.scouting": "Scouted",
    "analysis.similar": "Similar",
    "analysis.success": "Success",
    "api.analyses": "analyse area_curve compare overlap population schoener shared use",
    "api.estimating": "estimate",
    "api.heatmap": "heatmap",
    "api.maps": "HeatMaps",
    "api.opening": "open",
    "api.ranges": "HomeRanges",
    "api.reading": "read",
    "api.simulating": "simulate",
    "core.errors": "Cancelled InputError LimitError",
    "core.progress": "Progress",
    "geometry.surface": "Surface",
    "kde.density": "density",
    "kde.parzen": "parzen",
    "results.home_range": "HomeRange",
}

if not TYPE_CHECKING:  # a checker that saw this would accept any name

    def __getattr__(name: str) -> object:
        if name == "charts":
            return import_module("homerange.plot.charts")
        for module, names in _MODULES.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"homerange.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'homerange' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
