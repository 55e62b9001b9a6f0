"""Distance and high-speed distance from simulated 10 Hz tracking with jitter.

python -m benchmarks.running [FIRST_SEED [KIND...]]
"""

import sys

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import homerange as hr

STEP, FRAMES, JITTER, FAST = 0.1, 27_000, 0.3, 5.5
TIME = np.arange(FRAMES) * STEP


def lagged(values, seconds):
    kept = np.exp(-STEP / seconds)
    return lfilter([1 - kept], [1, -kept], values)


def noise(rng, seconds):
    """Smooth, with unit variance."""
    values = lagged(lagged(rng.normal(size=FRAMES), seconds), 0.4)
    return values / values.std()


def bouts(rng, shares):
    """Standing, walking, jogging, running and sprinting, each for a few seconds."""
    gait = rng.choice(5, FRAMES // 10, p=shares)
    speed = np.array([0, 1.3, 3, 4.7, 7.3])[gait] * rng.uniform(0.85, 1.15, len(gait))
    frames = (np.array([70, 70, 50, 35, 30])[gait] * rng.uniform(0.5, 1.5, len(gait))).astype(int)
    velocity = np.repeat(speed * np.exp(1j * np.cumsum(rng.normal(0, 1.2, len(gait)))), frames)
    return lagged(lagged(velocity[:FRAMES], 0.7), 0.25)


def wandering(rng):
    return 2.2 * (noise(rng, 4) + 1j * noise(rng, 4))


def shuttles(rng):
    """Out and back over about 20 m, with rests."""
    period = rng.uniform(8, 10)
    return (
        rng.uniform(6.5, 7.5) * np.sin(2 * np.pi * TIME / period) * (TIME // period % 3 == 0) + 0j
    )


def laps(rng):
    speed = 4 + 2.8 * np.sin(2 * np.pi * TIME / rng.uniform(20, 40))
    return speed * np.exp(1j * np.cumsum(speed) * STEP / rng.uniform(8, 20))


def bursts(rng):
    """Four-second sprints from a walk, which start and stop within half a second."""
    speed = np.where(TIME % rng.uniform(25, 40) < 4, 7.5, 1.2)
    return lagged(speed, 0.3) * np.exp(1j * np.cumsum(noise(rng, 3)) * STEP * 0.3)


def court(rng):
    """From end to end, with shuffling at each."""
    period = rng.uniform(18, 26)
    phase, way = TIME % period, (-1) ** (TIME // period)
    run = (
        np.sin(np.pi * np.minimum(phase / 5, 1))
        * rng.uniform(5, 8, 200)[(TIME // period).astype(int)]
    )
    return way * run + 0.6 * (noise(rng, 1) + 1j * noise(rng, 1))


def cutting(rng):
    """Runs with a turn of 60 degrees every two seconds, and walks between."""
    speed = lagged(np.where(TIME % rng.uniform(28, 36) < 8, rng.uniform(6.5, 7.5), 1), 0.8)
    return speed * np.exp(1j * (lagged(np.pi / 3 * (TIME // 2 % 2), 0.3) + TIME / 100))


def ambling(rng):
    """Very slow walking, and a long run now and then."""
    run = 7.5 * np.exp(-(((TIME % rng.uniform(100, 140) - 50) / 4) ** 2))
    return (np.abs(0.5 * noise(rng, 8)) + run) * np.exp(0.2j * np.cumsum(noise(rng, 3)) * STEP)


KINDS = {
    "outfield": lambda rng: bouts(rng, [0.2, 0.4, 0.25, 0.1, 0.05]),
    "wandering": wandering,
    "keeper": lambda rng: bouts(rng, [0.6, 0.3, 0.06, 0.02, 0.02]),
    "shuttles": shuttles,
    "laps": laps,
    "bursts": bursts,
    # These three played no part in choosing the smoothing.
    "court": court,
    "cutting": cutting,
    "ambling": ambling,
}


def errors(velocity, rng):
    """Of the distance, and of that above 5.5 m/s, in percent."""
    path, speed = np.cumsum(velocity) * STEP, np.abs(velocity)
    x, y = (
        axis - axis.min() + 10 + rng.normal(0, JITTER, FRAMES) for axis in (path.real, path.imag)
    )
    # The course is not steered, so it gets a pitch that holds it.
    options = {"pitch": (2000, 2000), "cell_size": 20, "bandwidth": 50, "progress": False}
    frames = pd.DataFrame({"time": TIME, "x": x, "y": y})
    found = [
        hr.heatmap(frames, speed=band, **options)["player"].extras["distance_m"]
        for band in ((), FAST)
    ]
    return 100 * (np.array(found) / (speed.sum() * STEP, speed[speed >= FAST].sum() * STEP) - 1)


def main(first="1000", *kinds):
    print("kind        distance (%)    above 5.5 m/s (%)")
    for kind in kinds or KINDS:
        generators = map(np.random.default_rng, range(int(first), int(first) + 20))
        found = np.array([errors(KINDS[kind](rng), rng) for rng in generators])
        low, high = found.min(axis=0), found.max(axis=0)
        print(f"{kind:10} {low[0]:+.1f} to {high[0]:+.1f}    {low[1]:+.1f} to {high[1]:+.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
