"""What a variogram's chart shows, for the picture and the report alike."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from homerange.core.arrays import Floats
from homerange.core.units import area_unit, span_unit
from homerange.plot.layers import COLOURS, INK
from homerange.results.home_range import HomeRange


class Curve(NamedTuple):
    name: str
    colour: str
    values: Floats


@dataclass(frozen=True)
class VariogramChart:
    lags: Floats
    curves: list[Curve]
    x_label: str
    y_label: str

    @classmethod
    def of(cls, home_range: HomeRange) -> Self | None:
        """None for fixes with no times."""
        empirical, model = home_range.variogram, home_range.model
        if empirical is None or not len(empirical.lag):
            return None
        seconds, time = span_unit(empirical.lag[-1])
        size, unit = area_unit([float(empirical.semivariance.max())])
        curves = [Curve("Fixes", INK, empirical.semivariance / size)]
        if model is not None:
            curves.append(Curve(model.name, COLOURS[1], model.semivariance(empirical.lag) / size))
        labels = f"Time between fixes, {time}", f"Semivariance, {unit}"
        return cls(empirical.lag / seconds, curves, *labels)
