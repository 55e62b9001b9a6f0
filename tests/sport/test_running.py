import numpy as np
import pandas as pd
import pytest

import homerange as hr

TIME = np.arange(6000) / 10


def circling(speed, jitter=0.0, radius=25):
    """Simulated frames at 10 Hz, round the centre spot at these speeds."""
    path = radius * np.exp(1j * np.cumsum(np.broadcast_to(speed, TIME.shape)) / 10 / radius)
    x, y = np.random.default_rng(0).normal((path.real + 52.5, path.imag + 34), jitter)
    return pd.DataFrame({"player": "Kit", "time": TIME, "x": x, "y": y})


def distance(frames, **options):
    return hr.heatmap(frames, **options)["Kit"].extras["distance_m"]


SPRINTS = np.interp(TIME % 60, [0, 30, 33, 37, 40, 41, 60], [0, 0, 8, 8, 1.5, 1.5, 1.5])


@pytest.mark.parametrize(
    "written",
    [
        lambda frames: frames,
        lambda frames: frames.sample(frac=0.9, random_state=0),
        lambda frames: pd.concat([frames, frames]),
    ],
)
def test_jitter_adds_no_distance(written):
    frames = written(circling(SPRINTS, jitter=0.3))
    assert distance(frames) == pytest.approx(SPRINTS.sum() / 10, rel=0.03)
    assert distance(frames, speed=5.5) == pytest.approx(SPRINTS[SPRINTS > 5.5].sum() / 10, rel=0.1)


def test_a_standing_player_covers_next_to_nothing():
    assert distance(circling(0, jitter=0.3)) < 15


def test_gaps_and_jumps_add_no_distance():
    frames = circling(2.0).drop(range(1000, 1400))
    frames.loc[3000:, "x"] += 20
    assert distance(frames) == pytest.approx(2 * 560, rel=0.005)


@pytest.mark.parametrize(
    ("column", "factor"), [("Speed (km/h)", 3.6), ("Velocity", 3.6), ("speed", 1)]
)
def test_the_devices_speeds_come_first(column, factor):
    assert distance(circling(2.0).assign(**{column: 2.2 * factor})) == pytest.approx(1320, rel=1e-3)


def test_bands_share_out_the_distance():
    frames = circling(SPRINTS)
    maps = hr.heatmap(frames, by="speed")
    assert set(maps) == {"walking", "jogging", "running", "high-speed", "sprint"}
    assert sum(m.extras["distance_m"] for m in maps.values()) == pytest.approx(distance(frames))
    assert distance(frames, speed="25.2km/h") == distance(frames, speed="sprint")


@pytest.mark.parametrize(
    ("speed", "message"),
    [("25", "km/h"), ("7..5", "lower"), ("fast", "sprint"), ("2..5,4", "overlap")],
)
def test_bad_bands(speed, message):
    with pytest.raises(hr.InputError, match=message):
        hr.heatmap(circling(2.0), speed=speed)


def test_events_have_no_speed():
    events = circling(2.0).assign(type="Pass")
    assert np.isnan(distance(events))
    with pytest.raises(hr.InputError, match="need tracking"):
        distance(events, speed="sprint")


@pytest.mark.parametrize("beside", [2, 12])
def test_the_bench_is_not_play(beside, reasons):
    frames = circling(2.0)
    frames.loc[1200:4199, ["x", "y"]] = np.random.default_rng(0).normal(
        (45, -beside), 0.5, (3000, 2)
    )
    frames.loc[5000:5200, ["x", "y"]] = 80, -1  # a throw-in
    maps = hr.heatmap(frames)
    assert reasons(maps) == {"on_bench": 3000}
    assert [maps["Kit"].extras[name] for name in ("minutes", "seen")] == pytest.approx([5, 1])
    if beside == 2:
        assert hr.heatmap(frames, substitutions="none")["Kit"].n == 6000


def test_running_about_off_the_pitch_is_no_bench():
    with pytest.raises(hr.InputError, match="off the pitch"):
        hr.heatmap(circling(2.0).eval("y = y - 45"), coordinates="metres")
    keeper = circling(0.5, radius=2).assign(x=np.where(TIME < 300, -47, 47), y=1)
    with pytest.raises(hr.InputError, match="system is unknown"):
        hr.heatmap(keeper)


def test_a_table_of_substitutions(tmp_path):
    circling(2.0).assign(player="Kit Soren").to_csv(tmp_path / "a.csv")
    (table := tmp_path / "subs.csv").write_text("Player,On,Off\nSoren,,2\nSoren,7:30,\n")
    hr.heatmap(tmp_path / "a.csv", substitutions=table).save(tmp_path / "out", pictures=False)
    kit = hr.open(tmp_path / "out")["Kit Soren"]
    assert (len(kit.track), kit.extras["distance_m"]) == (2700, pytest.approx(540, rel=0.005))
    for text, message in (("Sorenson,1,", "not in the data"), ("Soren,HT,", "Row 2")):
        table.write_text("player,on,off\n" + text)
        with pytest.raises(hr.InputError, match=message):
            hr.heatmap(tmp_path / "a.csv", substitutions=table)


def test_a_providers_substitutions():
    kloppy = pytest.importorskip("kloppy")
    from datetime import timedelta

    from kloppy import statsperform
    from kloppy.domain import Time

    files = f"{kloppy.__path__[0]}/tests/files/statsperform_tracking_"
    dataset = statsperform.load_tracking(
        files + "ma1.json", files + "ma25.txt", pitch_length=105, pitch_width=68
    )
    player = next(iter(dataset.records[0].players_data))
    player.set_position(Time(dataset.metadata.periods[1], timedelta(0)), None)
    first_half = sum(frame.period.id == 1 for frame in dataset.records)
    assert hr.heatmap(dataset)[str(player)].n == first_half < len(dataset.records)


def test_a_small_sided_game_is_cropped(maps, tmp_path):
    game = pd.concat(circling(2.0, radius=8 + n).assign(player=f"P{n}") for n in range(4))
    hr.heatmap(game, players="P0").save(tmp_path / "out", pictures=False)
    assert hr.open(tmp_path / "out").run.pitch.crop == (37, 19, 68, 49)
    whole = maps, hr.heatmap(game, crop=False), hr.heatmap(game.query("player == 'P0'"))
    assert [each.run.pitch.crop for each in whole] == [None] * 3
