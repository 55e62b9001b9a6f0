"""Simulated tracks, and columns that could be mistaken for their times and ids."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

START = pd.Timestamp("2023-05-13")


def track(seed, n=200, *, name="A", east=0, step="1h", after="0h", crossing=12):
    """A range with a standard deviation of 500 m, crossed in `crossing` steps."""
    random, keep = np.random.default_rng(seed), np.exp(-1 / crossing)
    noise = random.normal(0, 500 * np.sqrt(1 - keep**2), (2, n + 100))
    x, y = lfilter([1], [1, -keep], noise)[:, 100:]
    return pd.DataFrame(
        {
            "id": name,
            "time": pd.date_range(START + pd.Timedelta(after), periods=n, freq=step),
            "lon": (11.3 + (x + east) / 75_000).round(6),
            "lat": (47.6 + y / 111_200).round(6),
        }
    )


def together(*tracks):
    return pd.concat(tracks, ignore_index=True)


def decoys(frame, random):
    """By their English names."""
    n, time, animal = len(frame), frame["time"], pd.factorize(frame["id"])[0]
    day = (time - time.min()).dt.days
    return {
        "row": np.arange(n) + 1,
        "event": np.arange(n) + 1_234_567_890,
        "upload": time.dt.ceil("D") + pd.to_timedelta(animal * 60 + 420, "s"),
        "received": time + pd.to_timedelta(random.integers(30, 1500, n), "s"),
        "download": time.max().ceil("D") + pd.Timedelta("100h"),
        "capture": (time.min() - pd.to_timedelta(animal + 2, "D")).strftime("%d/%m/%Y"),
        "sex": np.array(["f", "m"])[animal % 2],
        "species": "Capreolus capreolus",
        "satellites": random.integers(3, 12, n),
        "status": random.choice(["3D", "2D"], n, p=[0.8, 0.2]),
        "temperature": (12 + 6 * np.sin(time.dt.hour / 4) + random.normal(0, 1, n)).round(),
        "time to fix": [f"00:0{s // 60}:{s % 60:02}" for s in random.integers(5, 180, n)],
        "trip": day // 3 + 1,
        "month": time.dt.month,
        "light": np.where(time.dt.hour.between(6, 18), "day", "night"),
        "habitat": np.where(frame["lat"] > frame["lat"].median(), "wood", "field"),
        "voltage": (3.6 - day / 400).round(2),
    }


def disguised(frame, seed, time_names, id_name):
    """The frame under other names, with some decoys that have meaningless ones."""
    random, time = np.random.default_rng(seed), frame["time"]
    forms = {
        1: [[form] for form in ("%Y-%m-%d %H:%M:%S", "%d.%m.%Y %H:%M", "%Y%m%d%H%M%S", None)],
        2: [["%d/%m/%Y", "%H:%M:%S"], ["%d-%b-%y", "%I:%M %p"], ["%Y%m%d", "%H%M"]],
        5: [["%Y", "%m", "%d", "%H", "%M"], ["%d", "%m", "%Y", "%H", "%M"]],
    }[len(time_names)]
    unix = (time - pd.Timestamp(0)) // pd.Timedelta("1s")
    times = {
        name: time.dt.strftime(form) if form else unix
        for name, form in zip(time_names, forms[random.integers(len(forms))], strict=True)
    }
    others = list(decoys(frame, random).values())
    blocks = [times, {id_name: frame["id"]}, {"lon": frame["lon"], "lat": frame["lat"]}]
    blocks += [{f"v{at}": others[at]} for at in random.choice(len(others), 7, replace=False)]
    order = random.permutation(len(blocks))
    return pd.DataFrame({name: column for at in order for name, column in blocks[at].items()})
