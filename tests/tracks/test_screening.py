import numpy as np
import pandas as pd
import pytest

from homerange.core.errors import InputError


def wander(count=600, *, seed=1, name="a"):
    """Hourly fixes in a range about 4 km wide."""
    steps = np.random.default_rng(seed).normal(0, 250, (count, 2))
    for row in range(1, count):
        steps[row] += 0.95 * steps[row - 1]
    times = pd.date_range("2020-01-01", periods=count, freq="h")
    return pd.DataFrame({"id": name, "time": times, "x": steps[:, 0], "y": steps[:, 1]})


@pytest.fixture
def screened(read, reasons):
    return lambda frame, **options: reasons(read(frame, crs="local", **options))


def test_a_spike_goes_unless_screening_is_off(screened):
    track = wander()
    track.loc[[100, 102, 400], "x"] += [20_000, -30_000, 900_000]
    assert screened(track) == dict.fromkeys([100, 102, 400], "spike")
    assert screened(track, screen=False) == {}


def test_two_wild_fixes_in_a_row(screened):
    track = wander()
    track.loc[[100, 101], "x"] += 900_000
    assert screened(track) == dict.fromkeys([100, 101], "spike")


def test_a_leap_within_location_error_stays(screened):
    track = wander()
    track.loc[100, "x"] += 20_000
    assert screened(track, location_error=5000) == {}


def test_a_spike_across_the_date_line(read, reasons):
    track = wander()
    track = track.assign(lon=(track.x / 1e5 + 360) % 360 - 180, lat=60 + track.y / 1e5)
    track.loc[100, "lat"] += 1
    assert reasons(read(track)) == {100: "spike"}


@pytest.mark.parametrize("rows", [range(90), range(510, 600), [0], [599], [0, 1, 598, 599]])
def test_a_collar_at_the_factory(screened, rows):
    track = wander()
    still = np.random.default_rng(2).normal(0, 15, (len(rows), 2))
    track.loc[rows, ["x", "y"]] = still + np.array([700_000, 0])
    assert screened(track) == dict.fromkeys(rows, "carried")


def test_factory_then_office(screened):
    track = wander()
    track.loc[:29, ["x", "y"]] = (700_000, 0)
    track.loc[30:39, ["x", "y"]] = (0, 90_000)
    assert screened(track) == dict.fromkeys(range(40), "carried")


def foray(track):
    track.loc[300:310, "x"] += 4000 * (5 - np.abs(np.arange(-5, 6)))


def migration(track):
    track.loc[570:, "x"] += 30_000 * np.arange(30)


def migration_during_a_gap(track):
    track.loc[550:, "x"] += 700_000
    track.loc[550:, "time"] += pd.Timedelta(days=30)


def den_visits(track):
    track.loc[10::24, ["x", "y"]] = (15_000, 0)


def years_of_silence(track):
    track.loc[3:, "time"] += pd.Timedelta(days=2000)


@pytest.mark.parametrize(
    "behaviour", [foray, migration, migration_during_a_gap, den_visits, years_of_silence]
)
def test_real_behaviour_stays(screened, behaviour):
    track = wander()
    behaviour(track)
    assert screened(track) == {}


def test_only_exact_repeats_go(screened):
    track = wander(20)
    moved = track.loc[[5]].assign(x=3.0)
    frame = pd.concat([track, moved, track.loc[[5]], track.loc[[19]].assign(id="b")])
    assert screened(frame) == {21: "repeat"}


def test_ids_are_judged_alone_in_any_order(screened):
    parts = [wander(60, seed=seed, name=str(seed)) for seed in range(8)]
    for seed, part in enumerate(parts):
        part["x"] += seed * 500_000
        part.loc[20 + seed, "y"] += 200_000
    frame = pd.concat(parts, ignore_index=True).sample(frac=1, random_state=1)
    assert sorted(frame.index[list(screened(frame))]) == [61 * seed + 20 for seed in range(8)]


def test_max_speed(screened):
    track = wander()
    track.loc[[0, 200, 201, 202], "x"] += 50_000
    expected = dict.fromkeys([0, 200, 201, 202], "max_speed")
    assert screened(track, screen=False, max_speed="3.6 km/h") == expected


def test_max_speed_is_on_the_ground(read):
    # At 60°N, Web Mercator doubles distances.
    track = wander(5).assign(x=np.arange(5) * 6000.0, y=8_400_000.0)
    assert read(track, crs=3857, max_speed=1).usable.all()
    assert not read(track, crs=3857, max_speed=0.7).usable.all()


def test_an_end_day_is_included_whole(screened):
    excluded = screened(wander(50), start="2020-01-01 02:00", end="2020-01-02", timezone="+01:00")
    assert excluded == {1: "before_start", 0: "before_start"} | dict.fromkeys([48, 49], "after_end")


def test_deployments(screened, read, tmp_path):
    path = tmp_path / "deployments.csv"
    path.write_text(
        "Animal;Deploy on;Deploy off\na;01/01/2020 02:00;01/01/2020\na;02/01/2020 01:00;\n"
        "b;13/01/2020;\n"
    )
    frame = pd.concat([wander(30), wander(5, name="unlisted")])
    assert screened(frame, deployments=path) == dict.fromkeys([0, 1, 24], "not_deployed")
    assert "'unlisted'" in read(frame, crs="local", deployments=path).notes[-1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": "01/02/2020"}, "year first"),
        ({"start": "2020-02-01", "end": "2020-01-01"}, "before `start`"),
        ({"start": "2020-02-01", "time": "none"}, "^`start` needs times"),
        ({"max_dop": 5}, "No column of DOP"),
        ({"timezone": "Mars"}, "Europe/Berlin"),
        ({"time_format": "%Q"}, "time_format"),
        ({"location_error": -1}, "negative"),
        ({"location_error": "sd"}, "no column 'sd'"),
    ],
)
def test_rules_that_cannot_apply(screened, options, message):
    with pytest.raises(InputError, match=message):
        screened(wander(9).astype({"time": str}), **options)
