"""Write simulated_deer.csv and simulated_lake.geojson. Nothing in them was observed.

python data/make_deer.py
"""

from pathlib import Path

import geopandas
import numpy as np
import pandas as pd
import shapely

import homerange as hr

HERE = Path(__file__).parent
CRS = "EPSG:32633"
# id, sex, centre, covariance in km², and the time to cross the range
ANIMALS = [
    ("F1", "female", (420_000, 5_420_000), [[0.36, 0.12], [0.12, 0.25]], "30h"),
    ("F2", "female", (421_900, 5_421_300), [[0.20, -0.05], [-0.05, 0.42]], "24h"),
    ("M1", "male", (421_000, 5_418_600), [[1.10, -0.30], [-0.30, 0.60]], "48h"),
    ("M2", "male", (418_000, 5_421_800), [[0.55, 0.20], [0.20, 0.90]], "40h"),
]


def deer():
    tracks = []
    for seed, (id, sex, centre, sigma, crossing) in enumerate(ANIMALS):
        track = hr.simulate(
            720,
            interval="3h",
            start="2024-04-01",
            tau_position=crossing,
            tau_velocity="1.5h",
            sigma=np.array(sigma) * 1e6,
            centre=centre,
            crs=CRS,
            seed=seed,
        ).to_crs(4326)
        columns = {
            "id": id,
            "sex": sex,
            "time": track["time"].dt.strftime("%Y-%m-%d %H:%M"),
            "longitude": track.geometry.x.round(5),
            "latitude": track.geometry.y.round(5),
        }
        tracks.append(pd.DataFrame(columns))
    return pd.concat(tracks)


def lake():
    shore = shapely.LineString([(423_100, 5_422_900), (423_400, 5_421_000), (423_900, 5_419_900)])
    shape = shore.buffer(420, quad_segs=4)
    return geopandas.GeoDataFrame({"name": ["Simulated lake"]}, geometry=[shape], crs=CRS)


if __name__ == "__main__":
    deer().to_csv(HERE / "simulated_deer.csv", index=False)
    lake().to_file(HERE / "simulated_lake.geojson", RFC7946="YES", COORDINATE_PRECISION=5)
