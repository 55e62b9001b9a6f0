"""Draw front.png from the simulated samples."""

from pathlib import Path

import matplotlib.pyplot as plt

import homerange as hr

HERE = Path(__file__).parent
DATA = HERE.parents[1] / "data"

figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.9), width_ratios=(1, 1.6))
deer = hr.estimate(DATA / "simulated_deer.csv", barrier=DATA / "simulated_lake.geojson")
deer.plot(left, ids="F2")
hr.heatmap(DATA / "simulated_match.csv", bandwidth=3).plot(right, ids="Home 3")
figure.savefig(HERE / "front.png", dpi=110, bbox_inches="tight")
