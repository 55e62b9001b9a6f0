"""How well central places and trips are found, on simulated tracks and on real ones.

python -m benchmarks.trips [FOLDER]

FOLDER holds the real data/ and reference/. A simulated track is (points, time), in metres and
seconds, with its centre at the origin.
"""

import sys
import timeit
from functools import partial
from itertools import pairwise
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import homerange as hr
from benchmarks.shapes import OTHER_SHAPES, SHAPES
from benchmarks.stays import as_track
from homerange.geometry.projection import EARTH_RADIUS
from homerange.tracks.thresholds import DAY, HOUR
from homerange.tracks.trips import central_place, colonies_among, find_centre

COLONY = (-5.73, -16.01)
TRACK2KBA = {"colony_radius": 3000, "min_trip": "1h"}


def wander(rng, count, per_crossing, smooth=0):
    """An OU track of unit variance, or an OUF one if it is smoothed over some fixes."""
    points = rng.standard_normal((count + int(5 * per_crossing), 2))
    for steps in filter(None, (per_crossing, smooth)):
        points = lfilter([1], [1, -np.exp(-1 / steps)], points, axis=0)
    a, b = np.exp(-1 / per_crossing), np.exp(-1 / smooth) if smooth else 0
    return points[-count:] * np.sqrt((1 - a * a) * (1 - b * b) * (1 - a * b) / (1 + a * b))


def observed(rng, pieces, step, noise=5):
    points = np.concatenate(pieces)
    return points + rng.normal(0, noise, points.shape), step * np.arange(len(points), dtype=float)


def resident(rng, crossings, smooth=0, shape=SHAPES["Gaussian"], size=1000, per=24, step=HOUR):
    u, v = wander(rng, crossings * per, per, smooth).T
    return observed(rng, [size * np.column_stack(shape(u, v))], step, noise=0)


def loop(rng, count, reach):
    """Out and back, with some meandering."""
    along = np.linspace(0, 1, count + 2)[1:-1, None]
    walk = rng.standard_normal((count, 2)).cumsum(axis=0) / np.sqrt(count)
    bearing = rng.uniform(0, 2 * np.pi)
    out = (1 - np.abs(2 * along - 1)) * [np.cos(bearing), np.sin(bearing)]
    return reach * (out + 0.4 * (walk - along * walk[-1]))


def forager(rng, trips=6, hours=8, share=0.6, reach=50e3, step=300, noise=5, off_within=0):
    wait = hours * HOUR / step * trips / (trips + 1) * share / (1 - share)
    pieces = [np.zeros((round(wait), 2))]
    for size in rng.uniform(0.6, 1.4, trips):
        pieces += [loop(rng, round(size * hours * HOUR / step), size * reach), pieces[0]]
    points, time = observed(rng, pieces, step, noise)
    on = np.hypot(*points.T) >= off_within
    return points[on], time[on]


def sparse_at_nest(rng):
    points, time = forager(rng)
    on = (np.hypot(*points.T) > 100) | (time % (3 * HOUR) == 0)
    return points[on], time[on]


def off_by_night(rng):
    points, time = resident(rng, 8, per=100, step=600)
    return points[time % DAY < DAY / 2], time[time % DAY < DAY / 2]


def commuter(rng):
    """Ten days of flying to one field and back."""
    way = np.linspace(0, 1, 6)[:, None] * [12e3, 0]
    days = [
        (np.zeros((80, 2)), way, way[-1] + 200 * wander(rng, 52, 3), way[::-1]) for _ in range(10)
    ]
    return observed(rng, sum(days, ()), 600)


def round_the_pole(rng):
    """Five days on the nest at 54°S, forty circling the pole, and five more."""
    turn = np.pad(np.linspace(0, 2 * np.pi, 960), 120, mode="edge")
    south = np.radians(54 + 4 * np.sin(5 * turn))
    unit = [np.cos(south) * np.cos(turn), np.cos(south) * np.sin(turn), -np.sin(south)]
    return observed(rng, [EARTH_RADIUS * np.column_stack(unit)], HOUR)


def hibernator(rng, days=150, winters=1, awake=120, per=24):
    """It sleeps where it happens to be, and later winters are in the same den."""
    pieces = [3000 * wander(rng, awake * 12, per)]
    for _ in range(winters):
        pieces += [np.tile(pieces[0][-1], (days * 12, 1)), 3000 * wander(rng, awake * 12, per)]
    return observed(rng, pieces, 2 * HOUR, noise=10)


def migrant(rng, size=300, distance=60e3, years=1, stay=1000, walk=40, step=2 * HOUR):
    way, pieces = np.linspace(0, 1, walk)[:, None] * [distance, 0], []
    for _ in range(years):
        home, far = (size * wander(rng, stay, 12) for _ in range(2))
        pieces += [home, way, far + way[-1], way[::-1]]
    return observed(rng, [*pieces, size * wander(rng, stay, 12)], step)


def foray(rng):
    home = 300 * wander(rng, 1000, 12)
    return observed(rng, [home[:500], home[500] + loop(rng, 60, 20e3), home[500:]], HOUR)


def rester(rng, sites=8):
    """Twenty days of resting by day at one of several sites, and hunting by night."""
    beds = rng.normal(0, 1000, (sites, 2))[rng.integers(sites, size=21)]
    along, pieces = np.linspace(0, 1, 60)[:, None], []
    for bed, following in pairwise(beds):
        pieces += [np.tile(bed, (84, 1)), bed + along * (following - bed) + loop(rng, 60, 1000)]
    return observed(rng, pieces, 600, noise=10)


def small_range(rng, size, crossing, step=300):
    return observed(rng, [size * wander(rng, int(5 * DAY / step), crossing / step)], step, noise=3)


FORAGERS = {
    "on the nest 60% of the time": forager,
    "a third of the time": partial(forager, share=1 / 3),
    "hourly fixes": partial(forager, step=HOUR),
    "two trips": partial(forager, trips=2),
    "one short trip": partial(forager, trips=1, hours=4, share=0.9),
    "one long trip": partial(forager, trips=1, hours=340, share=0.15, reach=2e6, step=HOUR),
    "logger sparse at the nest": sparse_at_nest,
    "logger off within 500 m": partial(forager, off_within=500),
    "trips of 2 km": partial(forager, reach=2000, hours=2, step=60),
    "1 km of unstated error": partial(forager, hours=120, reach=5e5, step=HOUR, noise=1000),
    "commuter": commuter,
    "round the pole": round_the_pole,
}
OTHERS = {
    **{
        f"{name}, {crossings} crossings": partial(resident, crossings=crossings, smooth=smooth)
        for name, smooth in (("OU", 0), ("OUF", 4))
        for crossings in (4, 8, 16, 32, 128)
    },
    **{
        f"{name}, {crossings} crossings": partial(
            resident, crossings=crossings, shape=shape, per=12
        )
        for name, shape in (SHAPES | OTHER_SHAPES).items()
        for crossings in (8, 32, 128)
    },
    "logger off by night": off_by_night,
    "hibernator": hibernator,
    "hibernator, three winters": partial(hibernator, winters=3),
    "a month in a den": partial(hibernator, days=30, awake=30),
    "migrant": migrant,
    "migrant, range of 30 m": partial(migrant, size=30, distance=5000, stay=300),
    "migrant, three years": partial(migrant, years=3),
    "migrant, three short stays": partial(migrant, years=3, stay=240, walk=10, step=HOUR),
    "migrant, slow journeys": partial(migrant, stay=240, walk=120),
    "resident with a foray": foray,
    "eight resting sites": rester,
    "mouse": partial(small_range, size=10, crossing=HOUR),
    "tortoise": partial(small_range, size=10, crossing=2 * DAY),
}


def find_central_place(points, time):
    """The circle of an animal that is studied alone, if it is a central-place forager."""
    track = as_track(points, time)
    own = find_centre(track)
    return own and central_place(track, own, colonies_among([own]))


def recognised(simulate, runs):
    """What is found in each of some seeded tracks."""
    return [find_central_place(*simulate(np.random.default_rng(n))) for n in range(runs)]


def against_track2kba(shared, **options):
    """Our furthest distance over each reference trip's (NaN if missed), and our other trips'."""
    theirs = pd.read_csv(shared / "reference" / "track2kba_trips.csv", dtype={"ID": str})
    left, back = (pd.to_datetime(theirs[name], utc=True) for name in ("departure", "return"))
    ratios, extra = pd.Series(np.nan, theirs.index), []
    boobies = shared / "data" / "animals" / "masked_boobies.csv.gz"
    for trip in hr.estimate(boobies, progress=False, **options).trips().itertuples():
        both = back.clip(upper=trip.end) - left.clip(lower=trip.start)
        either = back.clip(lower=trip.end) - left.clip(upper=trip.start)
        same = (theirs["ID"] == trip.id) & (both > either / 2)
        ratios[same] = trip.max_distance_m / 1000 / theirs["max_dist"]
        extra += [] if same.any() else [trip.max_distance_m]
    return ratios, np.array(extra)


def other_statuses(animals):
    """Those of real animals that make no trips."""
    names = ["buffalo.csv", "fisher.csv", "movebank_barnacle_geese.csv", "movebank_caribou.xlsx"]
    names += ["vectronic_api.csv", "wc_locations_bearded_seal.csv", "spotted_seal_dateline.parquet"]
    studies = {name: {} for name in names} | {
        "maned_wolves.csv.gz": {"crs": "local"},
        "roe_deer": {"deployments": animals / "roe_deer_deployments.csv"},
    }
    for name, options in studies.items():
        for each in hr.estimate(animals / name, progress=False, **options).values():
            yield each.status


def print_real(shared):
    for options in ({"colony": COLONY, **TRACK2KBA}, TRACK2KBA, {}):
        ratios, extra = against_track2kba(shared, **options)
        off = (ratios - 1).abs()
        print(
            f"{options}: {ratios.count()} of {len(ratios)} matched, {(off <= 0.02).sum()} within "
            f"2%, worst {off.max():.1%}; {len(extra)} extra, {(extra > 10e3).sum()} beyond 10 km"
        )
    found = pd.Series(other_statuses(shared / "data" / "animals"))
    central = found.isin(["central_place", "never_left"]).sum()
    print(f"Other real animals: {central} of {len(found)} called central")


def print_times():
    rng = np.random.default_rng(0)
    tracks = [resident(rng, 1, per=10), *(resident(rng, n, per=25) for n in (140, 4000, 40_000))]
    tracks += [forager(rng, trips=n) for n in (420, 4200)]
    for points, time in tracks:
        call = partial(find_central_place, points, time)
        taken = min(timeit.repeat(call, timer=process_time, number=1, repeat=5))
        print(
            f"{len(time):>9,} fixes, {'forager' if call() else 'resident'}: {1000 * taken:.2f} ms"
        )


if __name__ == "__main__":
    for name, simulate in (FORAGERS | OTHERS).items():
        print(f"{name:32} central in {np.mean(list(map(bool, recognised(simulate, 200)))):.1%}")
    print_times()
    if sys.argv[1:]:
        print_real(Path(sys.argv[1]))
