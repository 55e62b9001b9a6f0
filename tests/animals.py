"""Simulated animals whose true ranges are known. Times are hours, and lengths are metres.

Each kind takes a random generator and a `Scale`. Location error does not change with the size.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import homerange as hr

BELL = -2 * np.pi * np.log(0.05)
"""A round normal range's 95% area, over its variance."""


@dataclass(frozen=True)
class Scale:
    size: float = 1
    length: float = 1
    step: float = 1


@dataclass
class Animal:
    hours: np.ndarray
    xy: np.ndarray
    statuses: tuple
    """Those that are right."""
    area: float | None = None
    foreign: int = 0
    """How many of the fixes are not the animal's."""

    def frame(self, id="A"):
        time = pd.Timestamp("2023-04-01") + pd.to_timedelta(np.round(self.hours * 3600), unit="s")
        return pd.DataFrame({"id": id, "time": time, "x": self.xy[:, 0], "y": self.xy[:, 1]})

    def estimate(self, **options):
        (result,) = hr.estimate(self.frame(), crs="local", jobs=1, **options).values()
        return result


def wreck(animal):
    """What is wrong with the default's result, or nothing."""
    result, own = animal.estimate(), len(animal.xy) - animal.foreign
    if result.status not in animal.statuses:
        return result.status
    if animal.area and not 1 / 4 < (ratio := result.area() / animal.area) < 4:
        return f"area x{ratio:.2g}"
    if not 0.95 * own <= result.n <= own + 0.05 * animal.foreign:
        return f"{result.n} fixes of {own}"
    return ""


def wander(rng, count, per_crossing, sd):
    keep = np.exp(-1 / per_crossing)
    kicks = rng.normal(0, sd, (count, 2))
    kicks[1:] *= np.sqrt(1 - keep**2)
    return lfilter([1], [1, -keep], kicks, axis=0)


def _hours(scale, days, step):
    return np.arange(0, days * scale.length * 24, step * scale.step)


def _seen(rng, xy, noise):
    return xy + rng.normal(0, noise, xy.shape)


def resident(rng, scale, days=180, step=2, crossing=24, sd=800, noise=10):
    hours, sd = _hours(scale, days, step), sd * scale.size
    xy = wander(rng, len(hours), crossing / hours[1], sd)
    return Animal(hours, _seen(rng, xy, noise), ("ok",), BELL * sd**2)


def sleeper(rng, scale, days=(120, 150, 120), step=4, crossing=48, sd=3000):
    """Active, then in a den or on a nest, then active again."""
    hours, sd = _hours(scale, sum(days), step), sd * scale.size
    asleep, wakes = np.cumsum(days[:2]) * 24 * scale.length
    awake = (hours < asleep) | (hours > wakes)
    xy = wander(rng, awake.sum() + 1, crossing / hours[1], sd)[awake.cumsum()]
    return Animal(hours, _seen(rng, xy, 10), ("ok",), BELL * sd**2)


def snake(rng, scale):
    """It lies at one spot for about ten days, and then moves to another."""
    hours, sd = _hours(scale, 200, 24), 200 * scale.size
    spot = (rng.random(len(hours)) < hours[1] / 240).cumsum()
    xy = wander(rng, spot[-1] + 1, 2, sd)[spot]
    return Animal(hours, _seen(rng, xy, 5), ("ok", "unbounded"), BELL * sd**2)


def settler(rng, scale, days=(120, 60), step=4, sds=(400, 60), apart=5000, walk=36):
    """It ends its track alive and moving, in a much smaller range. The walk there takes hours."""
    hours, sds = _hours(scale, sum(days), step), np.multiply(sds, scale.size)
    arrives = days[0] * 24 * scale.length
    first = wander(rng, len(hours), 3 * step / hours[1], sds[0])
    last = wander(rng, len(hours), 1.5 * step / hours[1], sds[1]) + np.array(
        [apart * scale.size, 0]
    )
    there = np.interp(hours, [arrives - walk - 1e-6, arrives], [0, 1])[:, None]
    statuses = ("shifted",) if apart > 10 * sds[0] / scale.size else ("ok", "shifted")
    xy = (1 - there) * first + there * last
    return Animal(hours, _seen(rng, xy, 5), statuses, BELL * sds[0] ** 2)


def fox(rng, scale, home=0.7):
    """Found by radio once a week, mostly at its den."""
    hours, sd = _hours(scale, 350, 168), 600 * scale.size
    xy = rng.normal(0, sd, (len(hours), 2)) * (rng.random((len(hours), 1)) > home)
    area = np.pi * sd**2 * -2 * np.log(0.05 / (1 - home))
    hours = hours + rng.uniform(6, 18, len(hours))
    return Animal(hours, _seen(rng, xy, 5), ("ok", "central_place"), area)


def wader(rng, scale, flights=((13, 10, 900e3), (40, 5, 350e3))):
    """A resident that sets out on long flights and turns back: on a day, for days, to metres."""
    hours, sd = _hours(scale, 167, 8), 900 * scale.size
    xy = wander(rng, len(hours), 5 / hours[1], sd)
    for day, days, far in flights:
        along = (hours / 24 - day) / days
        xy[:, 1] += far * scale.size * np.sin(np.pi * along.clip(0, 1))
    return Animal(hours, _seen(rng, xy, 10), ("ok", "shifted"), BELL * sd**2)


def migrant(rng, scale, years=2):
    """Three ranges a year, with journeys of one and two months between them."""
    hours, sd = _hours(scale, 365 * years, 24), 8000 * scale.size
    xy = wander(rng, len(hours), 72 / hours[1], sd)
    stage = np.interp(hours / 24 % 365, [120, 150, 210, 240, 300, 365], [0, 1, 1, 2, 2, 0])
    xy[:, 1] -= 2500e3 * scale.size * stage
    ranges = 1 + np.count_nonzero(hours[-1] / 24 > np.array([180, 270]))
    statuses = ("shifted",) if ranges > 1 else ("ok", "shifted")
    return Animal(hours, _seen(rng, xy, 10), statuses, ranges * BELL * sd**2)


def bat(rng, scale):
    """It leaves its roost for six hours each night, for a new place."""
    hours, sd = _hours(scale, 30, 0.25), 3000 * scale.size
    through = (hours % 24 - 17) / 6
    reach = np.clip(np.minimum(through, 1 - through) * 6, 0, 1)[:, None]
    goals = rng.normal(0, sd, (int(hours[-1] / 24) + 1, 2))[(hours // 24).astype(int)]
    xy = reach * (goals + wander(rng, len(hours), 1 / hours[1], sd / 5))
    return Animal(hours, _seen(rng, xy, 10), ("central_place",))


def walker(rng, scale):
    hours = _hours(scale, 167, 4)
    xy = rng.normal(0, 150 * scale.size * np.sqrt(hours[1]), (len(hours), 2)).cumsum(axis=0)
    return Animal(hours, _seen(rng, xy, 10), ("ok", "unbounded"))


def with_still_end(rng, scale, days, office=None):
    """A resident whose tag dropped off, or lay first in an office that many metres away."""
    animal = resident(rng, scale, noise=0)
    still = len(_hours(scale, days, 2))
    if office:
        xy = np.vstack([np.tile([office * scale.size, 0], (still, 1)), animal.xy])
    else:
        xy = np.vstack([animal.xy, np.tile(animal.xy[-1], (still, 1))])
    hours = np.arange(len(xy)) * animal.hours[1]
    return Animal(hours, _seen(rng, xy, 10), ("ok",), animal.area, foreign=still)


KINDS = {
    "resident": resident,
    "vole": partial(resident, days=4, step=1 / 6, crossing=0.25, sd=12, noise=1),
    "weekly radio fixes": partial(resident, days=140, step=168, crossing=1, sd=600),
    "bear": sleeper,
    "bear for a year": partial(sleeper, days=(150, 150, 65)),
    "hen": partial(sleeper, days=(40, 28, 40), step=1, crossing=12, sd=500),
    "snake": snake,
    "deer in a winter yard": settler,
    "deer that leaps to its yard": partial(settler, walk=0),
    "doe with a fawn": partial(settler, days=(90, 21), step=2, sds=(400, 50), apart=300, walk=18),
    "fox found at its den": fox,
    "wader that turns back": wader,
    "migrant, 1 year": partial(migrant, years=1),
    "migrant, 2 years": migrant,
    "migrant, 8 years": partial(migrant, years=8),
    "bat": bat,
    "random walk": walker,
    "dropped collar": partial(with_still_end, days=58),
    "collar in an office": partial(with_still_end, days=2.5, office=12e3),
}
