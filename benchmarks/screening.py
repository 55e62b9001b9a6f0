"""Whether screening leaves out what is not the animal, and nothing else, on simulated tracks.

python -m benchmarks.screening [RUNS]
"""

import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import homerange as hr

HOUR, DAY = 3600, 86_400


@dataclass
class Story:
    """A true path, told part by part, with whether each fix is the animal's."""

    random: np.random.Generator
    interval: float
    noise: float

    def __post_init__(self):
        self.xy, self.real, self.steps = np.zeros((0, 2)), [], []

    @property
    def here(self):
        return self.xy[-1] if len(self.xy) else np.zeros(2)

    def count(self, seconds):
        return max(1, round(seconds / self.interval))

    def add(self, xy, real):
        self.xy = np.vstack([self.xy, xy])
        self.real += [real] * len(xy)
        self.steps += [self.interval] * len(xy)
        return self

    def roam(self, seconds, sigma=1000, tau=DAY):
        memory = np.exp(-self.interval / tau)
        kicks = self.random.normal(0, sigma * np.sqrt(1 - memory**2), (self.count(seconds), 2))
        return self.add(self.here + lfilter([1], [1, -memory], kicks, axis=0), True)

    def stay(self, seconds, real, at=None):
        return self.add(np.tile(self.here if at is None else at, (self.count(seconds), 1)), real)

    def go(self, to, speed, real):
        legs = int(np.ceil(np.linalg.norm(to - self.here) / speed / self.interval))
        return self.add(np.linspace(self.here, to, legs + 1)[1:], real)

    def silence(self, seconds):
        self.steps[-1] += seconds
        return self

    def somewhere(self, nearest, farthest):
        angle, distance = self.random.uniform((0, nearest), (2 * np.pi, farthest))
        return self.here + distance * np.array([np.cos(angle), np.sin(angle)])

    def backwards(self):
        self.xy, self.real = self.xy[::-1], self.real[::-1]
        self.steps = [*self.steps[-2::-1], self.interval]
        return self

    def frame(self):
        """The fixes, with GPS noise that is twenty times as large in one of fifty."""
        wild = np.where(self.random.random((len(self.xy), 1)) < 0.02, 20, 1)
        x, y = (self.xy + self.random.normal(0, self.noise, self.xy.shape) * wild).T
        seconds = np.cumsum([0, *self.steps[:-1]])
        time = pd.Timestamp("2024-01-01") + pd.to_timedelta(seconds, unit="s")
        return pd.DataFrame({"id": "a", "time": time, "x": x, "y": y, "real": self.real}).assign(
            wild=wild[:, 0] > 1
        )


def still_tail(s, span):
    share = s.random.uniform(0.05, 0.6)
    return s.roam(span).stay(max(span * share / (1 - share), 1.1 * DAY), False)


def office_last(s, span):
    return s.roam(span).stay(DAY, False, at=s.somewhere(10e3, 100e3) - s.here)


def office_first(s, span):
    return office_last(s, span).backwards()


def drive_then_office(s, span):
    return s.roam(span).go(s.somewhere(10e3, 100e3), 20, False).stay(DAY, False)


def office_then_drive(s, span):
    return drive_then_office(s, span).backwards()


def dropped_then_fetched(s, span):
    s.roam(span).stay(span / 3, False).go(s.somewhere(500, 2000), 1, False)
    return s.go(s.somewhere(10e3, 100e3), 20, False).stay(2 * DAY, False)


def trial_then_gap(s, span):
    s.roam(span).silence(20 * DAY)
    return s.stay(max(6 * HOUR, 4 * s.interval), False, at=s.somewhere(2e3, 20e3)).backwards()


def den_then_dropped(s, span):
    return s.roam(span / 2).stay(span / 2, True).roam(span / 2).stay(span / 4, False)


def den(s, span):
    return s.roam(span).stay(span, True).roam(max(2 * DAY, 6 * s.interval))


def den_first(s, span):
    return s.stay(span / 2, True).roam(span)


def last_sleep(s, span):
    return s.roam(span).stay(14 * HOUR, True)


def dispersal(s, span):
    return s.roam(span).go(s.somewhere(10e3, 100e3), 0.4, True).roam(span / 10)


def dispersal_then_sleep(s, span):
    return s.roam(span).go(s.somewhere(30e3, 100e3), 0.3, True).stay(8 * HOUR, True)


def tortoise(s, span):
    return s.roam(span, sigma=s.random.uniform(20, 200), tau=20 * DAY)


def forager(s, span):
    while sum(s.steps) < span:
        s.stay(s.random.uniform(0.3, 2) * DAY, True).go(s.somewhere(10e3, 80e3), 12, True)
        s.roam(4 * HOUR, tau=HOUR).go(np.zeros(2), 12, True)
    return s.stay(5 * DAY, True)


FAULTS = [
    *(still_tail, office_last, office_first, drive_then_office, office_then_drive),
    *(dropped_then_fetched, trial_then_gap, den_then_dropped),
]
BEHAVIOURS = [den, den_first, last_sleep, dispersal, dispersal_then_sleep, tortoise, forager]
SCHEDULES = {10: 6 * DAY, 300: 30 * DAY, HOUR: 80 * DAY, 4 * HOUR: 200 * DAY, DAY: 400 * DAY}


def screened(tell, seed, interval=HOUR, noise=None):
    """A story's fixes as they are read, with a column for whether each is the animal's."""
    random = np.random.default_rng(seed)
    noise = random.choice([0, 3, 10, 25, 50]) if noise is None else noise
    frame = tell(Story(random, interval, noise), SCHEDULES[interval]).frame()
    return hr.read(frame, crs="local", progress=False)


def is_right(fixes):
    """Whether the cut is within 2 fixes, or a fiftieth of what should go, of the right one.

    A real fix may go as an outlier only if it was simulated with a wild error.
    """
    kept = fixes["excluded"].isna()
    outlier = fixes["excluded"].isin(["spike", "far_from_track"]) & fixes["wild"]
    lost = ~kept & fixes["real"] & ~outlier
    if fixes["real"].all():
        return not lost.any()
    return lost.sum() + (kept & ~fixes["real"]).sum() <= max(2, (~fixes["real"]).sum() / 50)


def area_errors(tell, seed):
    """The 50% and 95% areas against those of the animal's own fixes."""
    fixes = screened(tell, seed)
    clean = hr.read(fixes[fixes["real"]].drop(columns="excluded"), progress=False)
    found, right = (hr.estimate(each, progress=False).summary() for each in (fixes, clean))
    return np.abs(found["area_m2"].to_numpy() / right["area_m2"].to_numpy() - 1)


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 40
    right = {
        f"{interval} s": {
            tell.__name__: sum(is_right(screened(tell, seed, interval)) for seed in range(runs))
            for tell in FAULTS + BEHAVIOURS
        }
        for interval in SCHEDULES
    }
    print(f"Tracks cut in the right place, or left whole, of {runs}")
    print(pd.DataFrame(right).to_string(), flush=True)
    print("\nLargest error in the 50% and 95% areas of hourly tracks, %")
    for tell in FAULTS[:3]:
        worst = np.max([area_errors(tell, seed) for seed in range(runs)], axis=0)
        print(tell.__name__, (100 * worst).round(1))
