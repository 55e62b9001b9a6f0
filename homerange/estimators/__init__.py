"""A module for each estimator, whose record holds its function, options and description."""

from homerange.core.errors import InputError
from homerange.estimators import akde, auto, bridge, kde, locoh, mcp
from homerange.estimators.record import Estimator
from homerange.options.estimating import Estimating
from homerange.options.fields import flag
from homerange.results.home_range import require_density_levels

ESTIMATORS: tuple[Estimator, ...] = tuple(
    module.ESTIMATOR for module in (auto, akde, kde, mcp, locoh, bridge)
)


def estimator_for(options: Estimating) -> Estimator:
    """The estimator that the options ask for. The kinds of kernel differ by the bandwidth."""
    own = (each for each in ESTIMATORS if each.method == options.method)
    named = (each for each in own if each.chosen_by.get("bandwidth") == options.bandwidth)
    return next(named, None) or estimator_named(options.method)


def estimator_named(method: str) -> Estimator:
    return next(each for each in reversed(ESTIMATORS) if each.method == method)


def checked(options: Estimating) -> Estimator:
    """As `estimator_for`, but options that it would ignore, or that conflict, are refused."""
    estimator = estimator_for(options)
    for name in sorted(options.changed - {"method", "levels", *estimator.options}):
        able = [each for each in ESTIMATORS if name in each.options]
        near = [each.typed for each in able if each.method == estimator.method]
        takers = " or ".join(near or dict.fromkeys(f"`--method {each.method}`" for each in able))
        raise InputError(
            f"{flag(name)} has no effect with {estimator.typed}. Leave it out, or use {takers}."
        )
    if estimator.has_surface:
        require_density_levels(options.levels)
    estimator.check(options)
    return estimator
