import shutil
from pathlib import Path

import numpy as np
import pytest

import homerange as hr

kloppy = pytest.importorskip("kloppy")
SAMPLES = Path(kloppy.__file__).parent / "tests" / "files"
sampled = pytest.mark.skipif(not SAMPLES.is_dir(), reason="this kloppy has no sample files")


@pytest.fixture
def sport(shared):
    return shared / "data" / "sport"


# Each with a keeper, who must come out by the goal at x = 0.
@sampled
@pytest.mark.parametrize(
    ("provider", "data", "meta", "keeper"),
    [
        ("datafactory", "datafactory_events.json", "", "Daniel Bold"),
        ("impect", "impect_events.json", "impect_players.json impect_lineups.json", "Ronald Clark"),
        ("metrica", "metrica_away.csv metrica_home.csv", "", "away_25"),
        ("opta", "opta_f24.xml", "opta_f7.xml", "Jesse Joronen"),
        (
            "signality",
            "signality_p1_raw_data_subset.json signality_p2_raw_data_subset.json",
            "signality_meta_data.json signality_venue_information.json",
            "Home Team Player 10",
        ),
        ("sportec", "sportec_events.xml", "sportec_meta.xml", "A. Schwolow"),
        ("statsbomb", "statsbomb_event.json", "statsbomb_lineup.json", "Marc-André ter Stegen"),
        ("statsperform", "statsperform_event_ma3.xml", "statsperform_event_ma1.xml", "P. Drewes"),
        (
            "statsperform",
            "statsperform_tracking_ma25.txt",
            "statsperform_tracking_ma1.json",
            "B. Lecomte",
        ),
        ("tracab", "tracab_raw.dat", "tracab_meta.xml", "Away Player One"),
    ],
)
def test_providers_files_face_one_way(provider, data, meta, keeper, means):
    data, meta = ([SAMPLES / name for name in names.split()] for names in (data, meta))
    maps = hr.heatmap(data, provider=provider, meta=meta)
    assert means(maps)[keeper][0] < 16
    assert sum(each.n for each in maps.values()) + len(maps.excluded()) == maps.run.rows_read


@sampled
@pytest.mark.parametrize("orientation", ["STATIC_AWAY_HOME", "HOME_AWAY", "BALL_OWNING_TEAM"])
def test_a_dataset_in_any_orientation_is_turned_once(orientation, same):
    from kloppy import tracab

    dataset = tracab.load(SAMPLES / "tracab_meta.xml", SAMPLES / "tracab_raw.dat")
    other = dataset.transform(to_orientation=orientation, to_coordinate_system="tracab")
    same(hr.heatmap(other), hr.heatmap(dataset))


@sampled
def test_shots_are_weighted_by_the_providers_xg():
    from kloppy import statsbomb

    files = SAMPLES / "statsbomb_event.json", SAMPLES / "statsbomb_lineup.json"
    dataset = statsbomb.load(*files, event_types=["shot"])
    maps = hr.heatmap(dataset, weights="xG", by="team")
    with_xg = [event for event in dataset.events if event.statistics]
    assert sum(each.n for each in maps.values()) == len(with_xg) == 28
    assert maps["Barcelona"].extras["att_third"] == 1


@sampled
def test_names_are_only_ever_local_files(tmp_path):
    odd = shutil.copy(SAMPLES / "opta_f24.xml", tmp_path / "{a}[1].xml")
    assert len(hr.heatmap(odd, provider="opta", meta=SAMPLES / "opta_f7.xml")) == 14
    for data, meta, message in (
        ("http://127.0.0.1:9/f24.xml", SAMPLES / "opta_f7.xml", "is a web address"),
        (odd, (), "the F7 file with `meta`"),
        (odd, SAMPLES / "tracab_meta.json", "can't be read"),
    ):
        with pytest.raises(hr.InputError, match=message):
            hr.heatmap(data, provider="opta", meta=meta)


def test_real_skillcorner(sport, means):
    data, meta = (sport / f"skillcorner_2417_{n}.json" for n in ("tracking_0.5hz", "match_data"))
    maps = hr.heatmap(data, provider="skillcorner", meta=meta)
    names = ["Manuel Neuer", "Alphonso Davies", "Benjamin Pavard", "Roman Bürki"]
    expected = np.array([(7.7, 34.7), (49.9, 54.3), (47.1, 13.1), (5.3, 34.3)])
    assert np.array([means(maps)[name] for name in names]) == pytest.approx(expected, abs=1)
    davies = maps["Alphonso Davies"]
    assert davies.extras["minutes"] == pytest.approx(davies.n * 2 / 60)


def test_real_wyscout(sport, means, reasons):
    maps = hr.heatmap(sport / "wyscout_2499943_liverpool_mancity.json", provider="wyscout")
    assert means(maps)["Andrew Robertson"] == pytest.approx((37.5, 54.8), abs=2)
    assert means(maps)["Kyle Walker"] == pytest.approx((45.0, 9.4), abs=2)
    assert means(maps)["Ederson Santana de Moraes"][0] < 16
    assert reasons(maps)["placeholder"] == 34


def test_real_metrica(sport, means):
    maps = hr.heatmap(sport / "metrica_game1_events.csv", coordinates="metrica")
    assert means(maps)["Player11"][0] == pytest.approx(5.6, abs=1)


def test_real_vest(sport):
    maps = hr.heatmap(sport / "catapult_U18_ID1.csv", corners=sport / "catapult_pitch_corners.csv")
    pitch = maps.run.pitch
    assert (pitch.length, pitch.width) == pytest.approx((98.8, 54.5), abs=0.1)
    assert maps["catapult_U18_ID1"].n == 35_128
    assert maps["catapult_U18_ID1"].extras["minutes"] == pytest.approx(35_128 / 600, rel=1e-3)


@sampled
@pytest.mark.parametrize(
    ("provider", "data", "meta", "id"),
    [
        ("pff", "pff_3812.jsonl", "pff_metadata_3812.json pff_rosters_3812.json", "3812"),
        ("sportec", "sportec_events.xml", "sportec_meta.xml", "003BN1"),
        ("statsperform", "statsperform_event_ma3.json", "statsperform_event_ma1.xml", "71pif9"),
        ("statsperform", "statsperform_event_ma3.xml", "statsperform_event_ma1.json", "71pif9"),
    ],
)
def test_another_matchs_metadata_is_refused(provider, data, meta, id, tmp_path):
    for name in meta.split():
        (tmp_path / name).write_bytes((SAMPLES / name).read_bytes().replace(id.encode(), b"77"))
    with pytest.raises(hr.InputError, match=rf"of match \S*{id}.* the same match"):
        hr.heatmap(SAMPLES / data, provider=provider, meta=sorted(tmp_path.iterdir()))


@sampled
def test_optas_two_files_must_name_one_match(tmp_path):
    def named(name, tag, id):
        text = (SAMPLES / name).read_text("utf-8").replace(f"<{tag}>", f"<{tag} {id}>")
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    events = named("opta_f24.xml", "Game", 'id="991" away_team_id="592"')
    own = named("opta_f7.xml", "SoccerDocument", 'Type="Result" uID="f991"')
    assert "Jesse Joronen" in hr.heatmap(events, provider="opta", meta=own)
    with pytest.raises(hr.InputError, match="of match 991"):
        hr.heatmap(events, provider="opta", meta=named(own.name, "SoccerDocument", 'uID="f9912"'))


@sampled
def test_another_matchs_line_ups_are_refused():
    with pytest.raises(hr.InputError, match="the same match"):
        hr.heatmap(
            SAMPLES / "statsbomb_3788741_event.json",
            provider="statsbomb",
            meta=SAMPLES / "statsbomb_lineup.json",
        )
