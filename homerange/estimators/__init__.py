"""A module for each estimator, whose record holds its function, options and description."""

from typing import get_args

from homerange.core.errors import InputError
from homerange.estimators import akde, bridge, kde, locoh, mcp
from homerange.estimators.record import Estimator
from homerange.options.choices import ModelRule
from homerange.options.estimating import Estimating
from homerange.options.fields import flag
from homerange.results.home_range import require_density_levels

ESTIMATORS = (akde.ESTIMATOR, kde.ESTIMATOR, mcp.ESTIMATOR, locoh.ESTIMATOR, bridge.ESTIMATOR)


def estimator_for(options: Estimating) -> Estimator:
    """The estimator that the options ask for. The two kinds of kernel differ by the bandwidth."""
    if options.method == akde.ESTIMATOR.method and options.bandwidth in get_args(ModelRule):
        return akde.ESTIMATOR
    return estimator_named(options.method)


def estimator_named(method: str) -> Estimator:
    return next(each for each in reversed(ESTIMATORS) if each.method == method)


def checked(options: Estimating) -> Estimator:
    """As `estimator_for`, but options that it would ignore, or that conflict, are refused."""
    estimator = estimator_for(options)
    for name in sorted(options.changed - {"method", "levels", *estimator.options}):
        takers = " or ".join(each.typed for each in ESTIMATORS if name in each.options)
        raise InputError(
            f"{flag(name)} has no effect with {estimator.typed}. Leave it out, or use {takers}."
        )
    if estimator.has_surface:
        require_density_levels(options.levels)
    estimator.check(options)
    return estimator
