"""Write simulated_match.csv: two teams that follow a wandering ball, and change ends at half-time.

Positions are metres from a corner of a 105 × 68 m pitch, one frame every 10 seconds.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter

LENGTH, WIDTH, STEP, FRAMES = 105, 68, 10, 270
# By shirt number: the usual place when attacking to the right, and how far the player roams.
PLACES = {
    1: (7, 34, 0.22),
    2: (41, 10, 1.0),
    3: (44, 58, 1.05),
    4: (32, 25, 0.75),
    5: (32, 43, 0.75),
    6: (44, 34, 0.9),
    7: (68, 11, 1.0),
    8: (53, 24, 1.1),
    9: (72, 34, 0.9),
    10: (59, 43, 1.1),
    11: (68, 57, 1.0),
}


def wander(random, memory):
    """A path in x and y with unit variance, which forgets its past in `memory` seconds."""
    kept = np.exp(-STEP / memory)
    return lfilter([np.sqrt(1 - kept**2)], [1, -kept], random.normal(size=(2, FRAMES)))


def half(random, period):
    ball = np.tanh(wander(random, 30)) * [[24], [11]]
    time = (period - 1) * FRAMES * STEP + np.arange(FRAMES) * STEP
    size = np.array([[LENGTH], [WIDTH]])
    for team in ("Home", "Away"):
        rightward = (team == "Home") == (period == 1)
        for number, (x, y, roaming) in PLACES.items():
            if (team, number, period) == ("Home", 7, 2):  # the winger comes inside
                x, y = 70, 27
            place = np.array([[x], [y]]) if rightward else size - [[x], [y]]
            path = place + roaming * (ball + wander(random, 15) * [[7], [5]])
            x, y = np.round(size - np.abs(size - np.abs(path)), 1)
            labels = {"team": team, "player": f"{team} {number}", "period": period}
            yield pd.DataFrame(labels | {"time": time, "x": x, "y": y})


if __name__ == "__main__":
    random = np.random.default_rng(2024)
    match = pd.concat([part for period in (1, 2) for part in half(random, period)])
    path = Path(__file__).with_name("simulated_match.csv")
    match.sort_values("time", kind="stable").to_csv(path, index=False, lineterminator="\n")
