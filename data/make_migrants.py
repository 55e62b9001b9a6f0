"""Write simulated_migrants.csv. Nothing in it was observed.

python data/make_migrants.py
"""

from pathlib import Path

import geopandas
import numpy as np
import pandas as pd

import homerange as hr

CRS, ORIGIN = "EPSG:32612", (600_000, 4_700_000)
PER_DAY, DAYS, KM_A_DAY = 4, 330, 7
VALLEY = [(2, 8), (9, 16), (10, 26)]
"""The part of the route that all share, in km from the origin. They stop over at its head."""
# id, winter range, the way on from the valley to the summer range, and the days of setting out
ANIMALS = [
    ("D1", (-1.5, 0.5), [(3, 34), (-4, 42)], (100, 255)),
    ("D2", (1.0, -1.0), [(12, 40), (8, 52), (11, 64)], (106, 248)),
    ("D3", (2.0, 1.5), [(12, 40), (22, 50)], (95, 262)),
    ("D4", (-0.5, -2.0), [(19, 30), (30, 33)], (112, 251)),
]


def itinerary(winter, onward, departures):
    """The day on which the deer is at each turn of its way, and where that is."""
    way = np.array([winter, *VALLEY, *onward])
    days, places = [], []
    for start, turns, rest in zip(departures, (way, way[::-1]), (7, 4), strict=True):
        stop = np.flatnonzero((turns == VALLEY[-1]).all(axis=1))[0]
        turns = np.insert(turns, stop, turns[stop], axis=0)
        legs = np.hypot(*np.diff(turns, axis=0).T) / KM_A_DAY
        legs[stop] = rest
        days.append(start + np.append(0, legs.cumsum()))
        places.append(turns)
    return np.concatenate(days), np.concatenate(places)


def deer(seed, id, *plan):
    track = hr.simulate(
        DAYS * PER_DAY,
        interval=f"{24 // PER_DAY}h",
        start="2024-01-05",
        tau_position="30h",
        tau_velocity="2h",
        sigma=500,
        centre=ORIGIN,
        crs=CRS,
        seed=seed,
    )
    days, places = itinerary(*plan)
    centre = [np.interp(np.arange(len(track)) / PER_DAY, days, axis) for axis in places.T]
    x, y = track.get_coordinates().to_numpy().T + 1000 * np.array(centre)
    degrees = geopandas.points_from_xy(x, y, crs=CRS).to_crs(4326)
    time = track["time"].dt.strftime("%Y-%m-%d %H:%M")
    return pd.DataFrame({"id": id, "time": time, "longitude": degrees.x, "latitude": degrees.y})


if __name__ == "__main__":
    table = pd.concat(deer(seed, *animal) for seed, animal in enumerate(ANIMALS))
    table.round(5).to_csv(Path(__file__).with_name("simulated_migrants.csv"), index=False)
