"""Write simulated_colony.csv. Nothing in it was observed.

python data/make_colony.py
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pyproj

PLANE = pyproj.Proj("+proj=laea +lon_0=-25 +lat_0=-12 +datum=WGS84")
"""About an island that does not exist."""
PER_HOUR, DAYS, NOISE = 10, 4, 6
FLIGHT = 40_000 / PER_HOUR
"""Metres between fixes."""
# id, and the bearing of its usual feeding ground; the last never leaves the nest
BIRDS = [("B1", 40), ("B2", 65), ("B3", 100), ("B4", 330), ("B5", None)]


def flight(rng, start, end):
    count = int(np.linalg.norm(end - start) / FLIGHT) + 2
    along = np.linspace(0, 1, count)[:, None]
    drift = rng.normal(0, FLIGHT / 4, (count, 2)).cumsum(axis=0)
    return (start + along * (end - start) + drift - along * drift[-1])[1:]


def trip(rng, bearing):
    """A flight out, a slow search, and a flight home, in metres from the nest."""
    angle, nest = np.radians(rng.normal(bearing, 20)), np.zeros(2)
    out = flight(rng, nest, rng.uniform(25_000, 70_000) * np.array([np.sin(angle), np.cos(angle)]))
    headings = angle + rng.normal(0, 0.7, rng.integers(3 * PER_HOUR, 6 * PER_HOUR)).cumsum()
    legs = rng.exponential(FLIGHT / 4, len(headings)) * [np.sin(headings), np.cos(headings)]
    search = out[-1] + legs.T.cumsum(axis=0)
    return np.concatenate([out, search, flight(rng, search[-1], nest)])


def bird(seed, id, bearing):
    rng, count = np.random.default_rng(seed), DAYS * 24 * PER_HOUR
    points = rng.normal(0, 40, 2) + rng.normal(0, NOISE, (count, 2))
    for day in range(0 if bearing is None else DAYS):
        first, path = int((24 * day + rng.uniform(7, 11)) * PER_HOUR), trip(rng, bearing)
        points[first : first + len(path)] += path
    time = pd.date_range("2024-11-04", periods=count, freq=f"{60 // PER_HOUR}min")
    longitude, latitude = PLANE(*points.T, inverse=True)
    columns = {
        "time": time.strftime("%Y-%m-%d %H:%M"),
        "longitude": longitude,
        "latitude": latitude,
    }
    return pd.DataFrame({"id": id, **columns})


if __name__ == "__main__":
    table = pd.concat(bird(seed, *each) for seed, each in enumerate(BIRDS))
    table.round(5).to_csv(Path(__file__).with_name("simulated_colony.csv"), index=False)
