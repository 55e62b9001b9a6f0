"""The classic kernel density estimate, which takes the fixes as independent."""

from collections.abc import Iterator, Sequence

import numpy as np

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.core.units import length_text
from homerange.estimators.record import Estimator, spanned
from homerange.geometry.place import Place
from homerange.kde.gridding import Gridder, gridder_for
from homerange.kde.kernels import KERNELS, Kernel
from homerange.kde.selectors import choose_bandwidth, shares
from homerange.options.estimating import Estimating
from homerange.results.home_range import Estimate, HomeRange
from homerange.tracks.track import Track

RULES = {
    "href": "the reference bandwidth",
    "adhoc": "the ad hoc bandwidth (Kie 2013)",
    "lscv": "a bandwidth from least-squares cross-validation, with tied positions left out",
    "bcv": "a bandwidth from biased cross-validation (Sain et al. 1994)",
    "plugin": "a plug-in bandwidth matrix (Duong and Hazelton 2003)",
    "plugin-ks": "a plug-in bandwidth matrix (Duong and Hazelton 2003), as R's ks computes it",
}
ADAPTIVE_WIDTHS = (0.25, 5.0)


def estimate(track: Track, options: Estimating, place: Place) -> Estimate:
    kernel = KERNELS[options.kernel]
    bandwidth = choose_bandwidth(track, options.bandwidth, kernel, rescale=options.rescale)
    bandwidth = bandwidth * options.multiplier**2
    weights = None if track.weights is None else shares(track)
    gridder = gridder_with(track, kernel, bandwidth, options, place)
    values = gridder.spread(track.x, track.y, weights, kernel, bandwidth)
    if options.adaptive:
        scales = _square_root_law(track, gridder.surface(values).at(track.x, track.y))
        span = float(np.quantile(scales, 0.25)), float(scales.max())
        gridder = gridder_with(track, kernel, bandwidth, options, place, span)
        values = gridder.spread_mixture(track.x, track.y, shares(track), kernel, bandwidth, scales)
    return Estimate(surface=gridder.delivered(gridder.surface(values)), bandwidth=bandwidth)


def _square_root_law(track: Track, pilot: Floats) -> Floats:
    """Abramson's multiples of H, about their geometric mean and within `ADAPTIVE_WIDTHS`."""
    logs = np.log(np.maximum(pilot, pilot.max() * 1e-9))
    return np.asarray(np.clip(np.exp(shares(track) @ logs - logs), *np.square(ADAPTIVE_WIDTHS)))


def gridder_with(
    track: Track,
    kernel: Kernel,
    bandwidth: Floats,
    options: Estimating,
    place: Place,
    scales: tuple[float, float] = (1, 1),
) -> Gridder:
    return gridder_for(
        track.x,
        track.y,
        kernel,
        bandwidth,
        place,
        level=max(95, *options.levels),
        cell_size=options.cell_size,
        scales=scales,
    )


def _check(options: Estimating) -> None:
    if options.rescale and not isinstance(options.bandwidth, str):
        raise InputError(
            "--rescale changes how a rule chooses the bandwidth, so it has no effect on one that "
            "is given in metres. Leave it out, or use a rule such as `--bandwidth href`."
        )


def _describe(options: Estimating, ranges: Sequence[HomeRange]) -> Iterator[str]:
    sizes = spanned((each.h for each in ranges), length_text)
    yield (
        f"by kernel density estimation (Worton 1989) with the {options.kernel.title()} kernel and "
        + RULES.get(options.bandwidth, "a fixed bandwidth")
        + ", chosen at unit variance" * options.rescale
        + f", times {options.multiplier:g}" * (options.multiplier != 1)
        + f" (h = {sizes})"
        + ", adapted by the square-root law (Abramson 1982)" * options.adaptive
        + "."
    )
    yield "The fixes were treated as independent."


ESTIMATOR = Estimator(
    method="kde",
    chosen_by={"bandwidth": "href"},
    estimate=estimate,
    options=("kernel", "bandwidth", "multiplier", "rescale", "adaptive", "weights", "cell_size"),
    check=_check,
    describe=_describe,
    caution="This bandwidth takes the fixes as independent. If they are closer in time than the "
    "animal takes to cross its range, the area is too small. It has no confidence limits.",
)
