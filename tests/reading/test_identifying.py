import numpy as np
import pandas as pd
import pytest

from homerange.core.errors import InputError
from tests.reading.tracks import START, decoys, disguised, together, track

NAMES = [
    ("Erfassung", "Halsband"), ("Relevé", "Bête"), ("momento", "ejemplar"), ("Aika", "Eläin"),
    ("Время", "Особь"), ("日時", "個体"), ("czas", "osobnik"), ("qwop", "zib"),
    ("Tidspunkt", "Dyr"), ("rilievo", "capo"), ("Dato,Klokke", "Merke"), ("Jour,Instant", "Sujet"),
    ("dag,uur", "dier"), ("tarih,saat", "hayvan"), ("Date,Kellonaika", "Panta"), ("k1,k2", "k3"),
    ("Jahr,Monat,Tag,Stunde,Min.", "Sender"), ("a,b,c,d,e", "f"), ("idő", "egyed"),
    ("Collecting time", "BABOON_GROUP"),
]  # fmt: skip


def assert_as(fixes, frame):
    assert list(fixes.id) == list(frame["id"])
    np.testing.assert_array_equal(fixes.time, frame["time"].to_numpy())


def pair(east=8000, after="7min", **more):
    return together(track(1, **more), track(2, name="B", east=east, after=after, **more))


@pytest.mark.parametrize("seed", range(len(NAMES)))
def test_any_names_among_decoys(read, tmp_path, seed):
    clean = together(
        *(track(n, name=f"K{n}", east=1500 * n, after=f"{n * 7 * (seed % 2)}min") for n in range(4))
    )
    clean = clean.sort_values("time", ignore_index=True) if seed % 3 else clean
    times, id = NAMES[seed]
    disguised(clean, seed, times.split(","), id).to_csv(tmp_path / "a.csv", index=False)
    assert_as(read(tmp_path / "a.csv", keep=()), clean)


def commuter():
    frame = track(3, step="12h", crossing=1)
    return frame.assign(lon=frame["lon"] + np.arange(200) % 2 * 0.1)


def seabird():
    frame, phase = track(4, 600), np.arange(600) % 15
    out = np.where(phase < 6, np.sin((phase + 0.5) / 6 * np.pi), 0)
    heading = np.random.default_rng(4).normal(0, 0.4, 40).repeat(15)
    lon, lat = (
        frame["lon"] / 100 + out * np.cos(heading),
        frame["lat"] / 100 + out * np.sin(heading),
    )
    return frame.assign(lon=lon, lat=lat, where=np.where(out > 0, "sea", "land"))


def migrant():
    frame = track(5, 600, step="6h")
    frame["lat"] += np.clip(np.arange(600) - 300, 0, 20)
    return frame.drop(index=range(290, 310)).reset_index(drop=True)


def spiky():
    frame, random = track(6, 600), np.random.default_rng(6)
    bad = random.random(600) < 0.15
    return frame.assign(lon=frame["lon"] + bad * random.normal(0, 0.3, 600), q=np.where(bad, 3, 7))


@pytest.mark.parametrize("make", [lambda: track(0), commuter, seabird, migrant, spiky])
def test_one_animal_is_never_split(read, make):
    frame = make().assign(id="animal")
    assert_as(
        read(frame.assign(**decoys(frame, np.random.default_rng(0))).drop(columns="id")), frame
    )


def test_the_note_says_what_was_chosen(read):
    frame = pair().rename(columns={"time": "wann", "id": "wer"})
    note = read(frame.assign(timestamp=frame["wann"].dt.ceil("D") + pd.Timedelta("7min"))).notes[0]
    assert "wann (taken as UTC; chosen by its values, not timestamp)" in note
    assert "wer (chosen because it untangles" in note


def test_two_readings_of_the_time_are_both_named(read):
    frame = track(0).rename(columns={"time": "p"})
    with pytest.raises(InputError, match=r"'p'.*'q'.*time="):
        read(frame.assign(q=frame["p"] + pd.Timedelta("2h")))


def test_decoys_alone_are_no_times(read):
    frame = pair()
    others = decoys(frame, np.random.default_rng(0))
    kept = {
        f"v{n}": v for n, (k, v) in enumerate(others.items()) if k not in ("upload", "received")
    }
    assert read(frame.drop(columns="time").assign(**kept)).time is None


def test_animals_that_no_column_tells_apart(read):
    frame = pair().drop(columns="id").assign(sats=np.arange(400) % 7)
    with pytest.raises(InputError, match=r"several animals.*'sats'.*id=.none"):
        read(frame)
    assert read(frame, id="none").usable.all()


def test_columns_that_divide_differently_are_named(read):
    frame = together(*(track(n, name=n, east=8000 * n) for n in range(4)))
    with pytest.raises(InputError, match="'p', 'q'"):
        read(frame.assign(p=frame["id"] // 2, q=frame["id"] % 2).drop(columns="id"))


def test_animals_numbered_within_a_herd(read):
    frame = together(*(track(n, name=n, east=8000 * n) for n in range(4)))
    fixes = read(frame.assign(id=frame["id"] // 2, nr=frame["id"] % 2))
    assert list(fixes.tracks()) == ["0_0", "0_1", "1_0", "1_1"]


def test_a_group_that_the_user_names_is_pooled(read):
    assert read(pair().rename(columns={"id": "wer"}).assign(g="x"), id="g").pooled == "wer"


@pytest.mark.parametrize(
    "frame",
    [
        pair(after="30D").replace({"A": "K7", "B": "K3"}),
        pair(after="0h", step="1D").replace({"A": "150.111", "B": "150.222"}),
        pair(east=0, after="0h", crossing=0.1),
    ],
    ids=["one after another", "dates alone", "one range at the same times"],
)
def test_arrangements(read, frame):
    assert_as(read(frame.rename(columns={"id": "wer"})), frame)


def test_a_succession_that_could_be_trips_is_named(read):
    with pytest.raises(InputError, match=r"id=.wer"):
        read(pair(after="30D").replace({"A": "1", "B": "2"}).rename(columns={"id": "wer"}))


def test_sightings_stay_one_set_of_points(read):
    random = np.random.default_rng(0)
    site = random.integers(0, 4, 300)
    frame = pd.DataFrame(
        {
            "date": START + pd.to_timedelta(random.integers(0, 200 * 1440, 300), "min"),
            "lon": 11 + site / 10 + random.normal(0, 0.005, 300),
            "lat": random.normal(47, 0.005, 300),
            "site": site,
            "who": random.choice(["p", "q", "r"], 300),
        }
    )
    assert list(read(frame).tracks()) == ["animal"]


def test_files_that_use_one_id_for_two_animals(read, tmp_path):
    for name, part in pair().groupby("id"):
        part.assign(id=1).to_csv(tmp_path / f"{name}.csv", index=False)
    with pytest.raises(InputError, match=r"'A\.csv', 'B\.csv'.*several animals"):
        read(tmp_path)
    assert list(read(tmp_path, id="none").tracks()) == ["A", "B"]


@pytest.mark.parametrize("hours", [1, -5.5, 9])
def test_a_shifted_copy_is_left_out(read, hours):
    frame = track(0).drop(columns="id").assign(v="x")
    copy = frame.assign(time=frame["time"] + pd.Timedelta(hours=hours), v="y")
    fixes = read(together(frame, copy))
    assert list(fixes.tracks()["animal"]) == list(range(200))
    assert set(fixes.excluded[200:]) == {"shifted_copy"}


def test_places_that_recur_are_no_copy(read):
    assert read(track(0, 2000).round({"lon": 3, "lat": 3})).usable.all()


def test_a_large_table_is_judged_by_a_sample(read):
    frame = pair(n=20_000)
    assert_as(read(frame.rename(columns={"id": "wer"})), frame)


def test_a_row_of_totals_is_no_animal(read):
    frame = together(pair(), pd.DataFrame({"id": ["Total"], "lon": [4540.0], "lat": [19040.0]}))
    assert [id for id in read(frame.rename(columns={"id": "wer"})).tracks() if id] == ["A", "B"]
