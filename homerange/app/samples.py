"""Simulated files to try the app on."""

import numpy as np
import pandas as pd

from homerange.api.simulating import simulate

HOMES = {"F1": (0, 0, 450), "F2": (1900, 500, 350), "M1": (700, -900, 700)}
"""Each deer's centre in metres from the first's, and its spread."""
FORMATION = [(8, 34), (30, 10), (26, 26), (26, 42), (30, 58), (48, 22), (44, 34), (48, 46)]
FORMATION += [(70, 12), (78, 34), (70, 56)]
LENGTH, WIDTH = 105, 68


def deer() -> pd.DataFrame:
    """Three months of three deer, with one spike for screening to find."""
    parts = []
    for seed, (name, (east, north, sigma)) in enumerate(HOMES.items()):
        track = simulate(
            720,
            interval="3h",
            tau_position="1d",
            sigma=sigma,
            centre=(385_000 + east, 5_420_000 + north),
            crs="EPSG:32633",
            start="2024-03-01",
            seed=seed,
        ).to_crs(4326)
        positions = {"longitude": track.geometry.x.round(6), "latitude": track.geometry.y.round(6)}
        parts.append(
            pd.DataFrame({"animal": name, "sex": name[0], "time": track["time"], **positions})
        )
    table = pd.concat(parts, ignore_index=True)
    table["latitude"] += 0.2 * (table.index == 300)
    return table


def match() -> pd.DataFrame:
    """Two teams that change ends at half time, with a position every five seconds."""
    seconds = np.arange(0, 5400, 5)
    period = 1 + (seconds >= 2700)
    parts = []
    for side, team in enumerate(("Home", "Away")):
        for number, place in enumerate(FORMATION, 1):
            walk = simulate(
                len(seconds),
                interval="5s",
                tau_position="60s",
                tau_velocity="8s",
                sigma=1,
                seed=11 * side + number,
            ).get_coordinates()
            spread = (3, 3) if number == 1 else (12, 7)
            xy = ((walk - walk.mean()).to_numpy() * spread + place).clip(
                0.5, (LENGTH - 0.5, WIDTH - 0.5)
            )
            x, y = np.where((period != side + 1)[:, None], (LENGTH, WIDTH) - xy, xy).round(1).T
            columns = {"period": period, "seconds": seconds, "x": x, "y": y}
            parts.append(pd.DataFrame({"player": f"{team} {number}", "team": team, **columns}))
    return pd.concat(parts, ignore_index=True)


SAMPLES = {"deer": deer, "match": match}
