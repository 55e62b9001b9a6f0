"""Heat maps, and boundaries."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import shapely
from mplsoccer import Pitch
from scipy.ndimage import gaussian_filter

import homerange as hr
from benchmarks.timing import best, dearer, faster, span

FRAMES = 135_000
ORIGIN = np.array([500_000, 5_300_000])


def match(players):
    """Simulated tracking at 25 Hz, a frame at a time, with a change of ends."""
    moves = hr.simulate(
        FRAMES, interval=0.04, tau_position=60, tau_velocity=3, sigma=1, animals=players, seed=0
    )
    moves = moves.get_coordinates().to_numpy().reshape(players, FRAMES, 2) - ORIGIN
    shirt, away = np.arange(players) % 11, np.arange(players) // 11
    homes = np.column_stack(
        [np.where(shirt, 25 + 5 * shirt, 6), np.where(shirt, 14 + shirt * 17 % 40, 34)]
    )
    xy = homes[:, None] + moves * np.where(shirt[:, None, None], (14, 8), 2)
    period = 1 + (np.arange(FRAMES) >= FRAMES // 2)
    turned = (away[:, None] + period) % 2 == 0
    xy = np.where(turned[..., None] & (players > 1), (105, 68) - xy, xy).clip(-1, (106, 69))
    teams = np.array(["Home", "Away"])[away]
    return pd.DataFrame(
        {
            "time": np.repeat(np.arange(FRAMES) / 25, players),
            "period": np.repeat(period, players),
            "team": np.tile(teams, FRAMES),
            "player": np.tile([f"{t} {n + 1}" for t, n in zip(teams, shirt, strict=True)], FRAMES),
            "x": xy[..., 0].T.ravel(),
            "y": xy[..., 1].T.ravel(),
        }
    )


def one_player(bench):
    table = (
        match(2).query("player == 'Home 2'")[["player", "time", "x", "y"]].reset_index(drop=True)
    )
    pitch = Pitch(pitch_type="custom", pitch_length=105, pitch_width=68)
    rows, columns = hr.heatmap(table)["Home 2"].surface.values.shape

    def binned():
        counts = pitch.bin_statistic(table["x"], table["y"], bins=(columns, rows))["statistic"]
        return gaussian_filter(counts, 2)

    ours, ax = best(lambda: hr.heatmap(table)["Home 2"].surface), plt.subplots()[1]
    theirs = best(lambda: pitch.kdeplot(table["x"], table["y"], ax=ax, fill=True), fewest=1)
    yield faster("mplsoccer's kdeplot, 135,000 frames", ours, theirs, 1000)
    yield faster("bin_statistic and gaussian_filter, the same", ours, best(binned), 2)


def whole_match(bench):
    path = bench.scratch / "match.parquet"
    match(22).to_parquet(path)
    ours, base = best(lambda: hr.heatmap(path).summary()), best(lambda: pd.read_parquet(path))
    yield dearer("read_parquet, 22 players at 25 Hz to areas", ours, base, 3)
    maps, folder = hr.heatmap(path), bench.scratch / "match"
    times = [
        best(lambda p=p: maps.save(folder, pictures=p, overwrite=True), fewest=1)
        for p in (False, True)
    ]
    yield "The same: its pictures and report", span(times[1] - times[0]), "", "", ""


def shoreline(bench):
    angles = np.linspace(0, 2 * np.pi, 3000, endpoint=False)
    radius = 2200 + 500 * np.sin(3 * angles) + 250 * np.sin(17 * angles) + 40 * np.sin(211 * angles)
    lake = shapely.Polygon((radius * [np.cos(angles), np.sin(angles)]).T + ORIGIN)
    fixes = hr.simulate(24_000, tau_position="2d", tau_velocity="1h", seed=0)
    fixes = fixes[fixes.within(lake)][:20_000]
    for rule in ("auto", "href"):
        times = [
            best(lambda b=b, r=rule: hr.estimate(fixes, bandwidth=r, boundary=b))
            for b in (lake, None)
        ]
        yield dearer(f"No boundary: a 3,000-vertex shore, 20,000 fixes, {rule}", *times, 10)


CASES = [one_player, whole_match, shoreline]
