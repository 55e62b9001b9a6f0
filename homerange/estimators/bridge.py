"""The Brownian bridge (Horne et al. 2007): where the animal went, not its range."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
from scipy.ndimage import uniform_filter1d

from homerange.core.arrays import Floats, Ints, Mask
from homerange.core.errors import InputError, NoEstimate
from homerange.core.optimise import minimise
from homerange.core.units import length_text, span_text
from homerange.estimators.record import Estimator, fitted_span
from homerange.geometry.place import Place
from homerange.kde.bridges import Bridges, occurrence
from homerange.movement.instants import merged
from homerange.options.estimating import Estimating
from homerange.results.home_range import Estimate, HomeRange
from homerange.tracks.thresholds import GPS_ERROR
from homerange.tracks.track import Track


@dataclass(frozen=True)
class _Path:
    time: Floats
    points: Floats
    error: Floats
    """A variance."""
    bridged: Mask
    """By step."""


def estimate(track: Track, options: Estimating, place: Place) -> Estimate:
    path, longest = _path(track, options.max_gap)
    overall = _motion_variance(path)
    motion = np.full(len(path.bridged), overall)
    if options.dynamic:
        motion = _moving_variance(path, overall, options.variance_window)
    steps = np.flatnonzero(path.bridged)
    spans = np.diff(path.time)[steps]
    ends = np.column_stack([steps, steps + 1])
    bridges = Bridges(path.points[ends], path.error[ends], spans, motion[steps])
    surface = occurrence(bridges, place, max(95, *options.levels), options.cell_size)
    fitted = {
        "sigma_m_per_sqrt_s": math.sqrt(overall),
        "location_error_m": math.sqrt(path.error.mean()),
        "max_gap_s": longest,
        "time_bridged": float(spans.sum() / (path.time[-1] - path.time[0])),
    }
    return Estimate(surface=surface, fitted=fitted)


def _path(track: Track, max_gap: timedelta | str) -> tuple[_Path, float]:
    if track.time is None:
        raise NoEstimate(
            "no_times", "A bridge needs the fixes' times. Name their column with --time."
        )
    instants = merged(track)
    spans = np.diff(instants.time)
    if len(spans) < 2:
        raise NoEstimate("too_few_fixes", "A bridge needs fixes at three different times.")
    if isinstance(max_gap, timedelta):
        longest = max_gap.total_seconds()
    else:
        usual = float(np.quantile(spans, 0.95, method="lower"))
        longest = math.inf if max_gap == "none" else 3 * usual
    bridged = spans <= longest
    if not (bridged[1:] & bridged[:-1]).any():
        raise NoEstimate(
            "too_few_fixes",
            "No three fixes in a row are close enough in time to bridge. Raise --max-gap.",
        )
    # A study in a small arena is not made with a receiver whose error spans the arena.
    assumed = min(GPS_ERROR, math.hypot(track.x.std(), track.y.std()) / 20) ** 2
    error = np.zeros(len(instants.time)) if instants.variance is None else instants.variance
    return _Path(
        instants.time, instants.points, np.where(error > 0, error, assumed), bridged
    ), longest


def _left_out(path: _Path, middle: Ints) -> tuple[Floats, Floats, Floats]:
    """Predict these fixes from their neighbours: the squared miss, and its variance's parts."""
    span = path.time[middle + 1] - path.time[middle - 1]
    along = (path.time[middle] - path.time[middle - 1]) / span
    before, after = path.points[middle - 1], path.points[middle + 1]
    miss = path.points[middle] - before - along[:, None] * (after - before)
    error = (1 - along) ** 2 * path.error[middle - 1] + along**2 * path.error[middle + 1]
    return (miss**2).sum(axis=1), span * along * (1 - along), error


def _costs(motion: float, miss: Floats, time: Floats, error: Floats) -> Floats:
    variance = motion * time + error
    return np.asarray(np.log(variance) + miss / (2 * variance))


def _motion_variance(path: _Path) -> float:
    """σ², by maximum likelihood on every second fix."""
    middle = 1 + np.flatnonzero(path.bridged[1:] & path.bridged[:-1])
    miss, time, error = _left_out(path, middle[middle % 2 == 1] if (middle % 2).any() else middle)
    start = np.log([max(miss.sum(), error.sum() * 1e-6) / (2 * time.sum())])
    best, _ = minimise(
        lambda p: float(_costs(math.exp(p[0]), miss, time, error).sum()), start, tolerance=1e-4
    )
    return math.exp(best[0])


def _moving_variance(path: _Path, overall: float, window: int) -> Floats:
    """σ² by step: the mean of its ends' estimates, each from the window about that fix."""
    parts = _left_out(path, np.arange(1, len(path.time) - 1))
    usable = path.bridged[1:] & path.bridged[:-1]
    size = max(window - 2, 3)
    best, least = np.full(len(usable), overall), np.full(len(usable), np.inf)
    for motion in overall * np.geomspace(1e-4, 1e3, 120):
        cost = uniform_filter1d(_costs(motion, *parts) * usable, size)
        best[cost < least] = motion
        least = np.minimum(cost, least)
    best[uniform_filter1d(usable.astype(float), size) < 1.5 / size] = overall
    by_fix = np.pad(best, 1, mode="edge")
    return np.asarray((by_fix[1:] + by_fix[:-1]) / 2)


def _check(options: Estimating) -> None:
    if "variance_window" in options.changed and not options.dynamic:
        raise InputError("--variance-window is for a dynamic bridge. Add `--dynamic`.")
    if options.variance_window < 5:
        raise InputError("A motion variance needs five fixes. Use `--variance-window 5` or more.")


def _describe(options: Estimating, ranges: Sequence[HomeRange]) -> Iterator[str]:
    error = fitted_span(ranges, "location_error_m", length_text)
    moving = f" in a moving window of {options.variance_window} fixes"
    moving += " (after Kranstauber et al. 2012)"
    yield (
        "of the occurrence distribution with Brownian bridges (Horne et al. 2007), with a "
        f"location error of {error} and the motion variance fitted by maximum likelihood"
        f"{moving * options.dynamic}."
    )
    if gapped := [each for each in ranges if each.fitted["time_bridged"] < 1 - 1e-9]:
        yield f"Gaps longer than {fitted_span(gapped, 'max_gap_s', span_text)} were not bridged."


ESTIMATOR = Estimator(
    method="bridge",
    chosen_by={"method": "bridge"},
    estimate=estimate,
    options=("max_gap", "dynamic", "variance_window", "cell_size"),
    check=_check,
    describe=_describe,
    caution="This is an occurrence distribution: where the animal went while it was tracked. "
    "It is not a home range, and it shrinks as fixes come closer in time.",
    title="Occurrence distributions",
    quantity="occurrence",
    notes=("A bridge gives an occurrence distribution: where the animal went, not its range.",),
    follows_path=True,
)
