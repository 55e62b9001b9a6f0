"""One form of movement model as a function of its parameters, and its maximum likelihood.

The parameters are logarithms: of s = √det Σ; of s/τp; of τv; and of the ratio of Σ's long axis
to s. A form has only those that it needs. A track fixes s/τp tightly
and s loosely, so in these terms the flat direction is the first axis alone.
"""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from homerange.core.arrays import Floats
from homerange.core.optimise import minimise
from homerange.movement.likelihood import STRETCHES, Likelihood, Singular, Sums
from homerange.movement.process import NAMES, Taus

SEARCHED_FIXES = 800
"""Fewer would be no quicker to evaluate, and this many fix a variance to 4%."""


@dataclass(frozen=True)
class Form:
    data: Likelihood
    order: int
    """The number of time scales."""
    elliptical: bool
    error: Literal["none", "known", "fitted"] = "none"
    noise: float = 0.0
    """A fitted error's variance. The shortest steps fix it so tightly that it is then held."""

    @property
    def name(self) -> str:
        shape = "elliptical" if self.elliptical else "round"
        return f"{NAMES[self.order]} {shape}" + ("" if self.error == "none" else " with error")

    def taus(self, p: Floats) -> Taus:
        size, *rest = p.tolist()
        return tuple(map(math.exp, [size - rest[0], *rest[1 : self.order]])) if self.order else ()

    def sums(self, p: Floats) -> Sums:
        """A fitted error is given the shape of Σ, which leaves Σ a closed form."""
        if self.error == "fitted":
            return self.data.with_nugget(self.taus(p), self.noise / math.exp(p[0]))
        return self.data.exact(self.taus(p))

    def cost(self, p: Floats, restricted: bool = False) -> float:
        """The negative log likelihood, up to a constant."""
        try:
            if self.error != "known":
                sums = self.sums(p)
                size = sums.size(self.elliptical) / math.exp(p[0])
                return float(
                    sums.penalty(restricted) + (self.data.count - restricted) * p[0] + size
                )
            long, short = self._axes(p)
        except (Singular, OverflowError, ValueError, ZeroDivisionError):
            return math.inf
        # The best angle takes the least eigenvalue of the difference between the two scatters.
        gap = math.hypot((long.xx - long.yy - short.xx + short.yy) / 2, long.xy - short.xy)
        scatter = long.size(False) + short.size(False) - gap
        return (long.penalty(restricted) + short.penalty(restricted) + scatter) / 2

    def moments(self, p: Floats) -> tuple[Floats, Floats]:
        """The mean and Σ. Without known error, Σ is the restricted estimate at these taus."""
        if self.error != "known":
            sums = self.sums(p)
            scatter = sums.scatter if self.elliptical else np.eye(2) * sums.size(False)
            return self.data.origin + sums.mean, scatter / (self.data.count - 1)
        long, short = self._axes(p)
        axes = np.linalg.eigh(long.scatter - short.scatter)[1]
        mean = axes @ [axes[:, 0] @ long.mean, axes[:, 1] @ short.mean]
        return self.data.origin + mean, axes * self._variances(p) @ axes.T

    def _variances(self, p: Floats) -> tuple[float, float]:
        stretch = p[1 + self.order] if self.elliptical else 0
        return math.exp(p[0] + stretch), math.exp(p[0] - stretch)

    def _axes(self, p: Floats) -> list[Sums]:
        return [self.data.noisy(self.taus(p), v) for v in self._variances(p)]


@dataclass(frozen=True)
class Candidate:
    """A form at its maximum likelihood."""

    form: Form
    parameters: Floats
    cost: float

    @property
    def taus(self) -> Taus:
        return self.form.taus(self.parameters)

    @property
    def noise_share(self) -> float:
        return self.form.noise / math.exp(self.parameters[0])

    @property
    def aicc(self) -> float:
        form = self.form
        free = 3 + form.order + 2 * form.elliptical + (form.error == "fitted")
        values = 2 * form.data.count
        if values <= free + 1:
            return math.inf
        return (
            2 * self.cost + values * math.log(2 * math.pi) + 2 * free * values / (values - free - 1)
        )


def exact_candidates(data: Likelihood, *, timed: bool) -> list[Candidate]:
    """Every form without location error."""
    plain = data.exact(())
    flat = plain.size(True) < 1e-5 * plain.size(False)
    found: list[Candidate] = []
    for order in range(3 if timed else 1):
        form = Form(data, order, elliptical=not flat)
        found.append(_fit_exact(form, _starts(data, order, found)))
        if not flat:
            best = found[-1].taus
            found.append(_fit_exact(replace(form, elliptical=False), [best]))
    return found


def with_known_error(exact: list[Candidate]) -> list[Candidate]:
    """Refit the forms with the errors that the fixes state. Each starts from a simpler one."""
    found: list[Candidate] = []
    for each in sorted(exact, key=lambda each: (each.form.order, each.form.elliptical)):
        form = replace(each.form, error="known")
        if form.elliptical:
            starts = [_stretched(found[-1], each)]
        else:
            starts = _round_starts(each, found)
            # On a long track, the way from a poor start is found on a sample, and finished on all.
            if (count := form.data.count // STRETCHES) >= SEARCHED_FIXES:
                rough = _searched(replace(form, data=form.data.sample(count)), starts)
                starts = [np.append(each.parameters[0], rough.parameters[1:])]
        found.append(_searched(form, starts))
    return found


def _stretched(twin: Candidate, exact: Candidate) -> Floats:
    """A round fit's parameters, given the exact fit's shape and the same total variance."""
    long, short = np.linalg.eigvalsh(exact.form.moments(exact.parameters)[1])[::-1]
    stretch, parameters = math.log(long / short) / 2, twin.parameters.copy()
    parameters[:2] -= math.log(math.cosh(stretch))
    return np.append(parameters, stretch)


def _round_starts(exact: Candidate, simpler: list[Candidate]) -> list[Floats]:
    """Error taken for movement makes a track look faster and rougher than it is."""
    data, size = exact.form.data, exact.parameters[0]
    if exact.form.order < 2:
        slower = (0, 1.5, 3, 5) if exact.form.order else (0,)
        return [np.append(size, exact.parameters[1:] - each) for each in slower]
    # The likelihood is flat where τv is far below a step, so a search that starts there stays.
    size = simpler[-1].parameters[0]
    starts = [_parameters(size, np.log(taus)) for taus in _smooth(data, *simpler[-1].taus)]
    return starts + [exact.parameters] * (min(exact.taus) > data.usual_step / 2)


def _searched(form: Form, starts: list[Floats]) -> Candidate:
    return Candidate(form, *minimise(form.cost, min(starts, key=form.cost), tolerance=0.1))


def with_unstated_error(exact: Candidate) -> list[Candidate]:
    """Refit with an error of unknown size: as OUF, and as OU if velocity fades within a step."""
    data, elliptical = exact.form.data, exact.form.elliptical
    # The error and τv show in a few steps, so the search is made on a sample and finished on all.
    sample = data.sample(SEARCHED_FIXES)
    rough, whole = (partial(_noisy_cost, each, elliptical) for each in (sample, data))
    # Noise taken for movement makes a track look rougher, and so slower to cross its range.
    slow, step = exact.taus[0], data.usual_step
    share = float(np.quantile(data.schedule.recursion(exact.taus).variance, 0.1)) / 8
    starts = [
        np.log([share, slow / faster, step * smoother])
        for faster, smoother in ((1, 0.3), (1, 1), (3, 3), (10, 10))
    ]
    found = [minimise(rough, min(starts, key=rough), tolerance=0.3)[0]]
    if min(found[0][1:]) < math.log(step / 2):
        found.append(minimise(rough, np.array([found[0][0], max(found[0][1:])]), tolerance=0.3)[0])
    if sample is not data:
        found = [minimise(whole, logs, tolerance=2)[0] for logs in found]
    return [_noisy(data, elliptical, logs) for logs in found]


def _noisy(data: Likelihood, elliptical: bool, logs: Floats) -> Candidate:
    """At the logarithms of the error's share of Σ, and of the time scales."""
    share, *taus = np.exp(logs).tolist()
    size = math.log(data.with_nugget(tuple(taus), share).size(elliptical) / data.count)
    form = Form(data, len(taus), elliptical, "fitted", share * math.exp(size))
    parameters = _parameters(size, np.sort(logs[1:])[::-1])
    return Candidate(form, parameters, form.cost(parameters))


def _noisy_cost(data: Likelihood, elliptical: bool, logs: Floats) -> float:
    try:
        return _noisy(data, elliptical, logs).cost
    except (Singular, ValueError):
        return math.inf


def _parameters(size: float, logs: Floats) -> Floats:
    """From the logarithms of s and of the time scales."""
    return np.array([size, *(size - logs[:1]), *logs[1:]])


def _starts(data: Likelihood, order: int, simpler: list[Candidate]) -> list[Taus]:
    if order == 0:
        return [()]
    steps = data.schedule.steps
    if order == 1:
        longest = steps[-1] * data.count
        return [(tau,) for tau in np.geomspace(steps[0] / 3, longest, 10)]
    (tau,) = simpler[-1].taus
    velocities = steps[0] / 4, data.usual_step / 6
    return [*((tau, min(velocity, tau / 2)) for velocity in velocities), *_smooth(data, tau)]


def _smooth(data: Likelihood, tau: float) -> list[Taus]:
    """Smooth movement looks slow to OU, so its τp comes down as τv goes up."""
    step = data.usual_step
    return [
        (max(tau / (1 + 2 * ratio), 1.5 * ratio * step), ratio * step) for ratio in (0.5, 2, 8, 40)
    ]


def _fit_exact(form: Form, starts: list[Taus]) -> Candidate:
    count = form.data.count

    def cost(logs: Floats) -> float:
        """`form.cost` at the size that is best for these time scales."""
        try:
            sums = form.data.exact(tuple(map(math.exp, logs.tolist())))
            return sums.log_determinant + count * (math.log(sums.size(form.elliptical) / count) + 1)
        except (Singular, OverflowError, ValueError):
            return math.inf

    logs, least = minimise(cost, min((np.log(start) for start in starts), key=cost), tolerance=0.05)
    size = math.log(form.data.exact(tuple(np.exp(logs))).size(form.elliptical) / count)
    return Candidate(form, _parameters(size, np.sort(logs)[::-1]), least)
