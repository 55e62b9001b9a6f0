from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import homerange as hr
from homerange.core.errors import InputError
from tests.reading.tracks import together, track

MOVEBANK = "tag-id,animal-id,animal-sex,deploy-on-date,deploy-off-date"
REUSED = f"{MOVEBANK}\n101,A1,f,2023-05-14,2023-05-25\n101,A2,m,2023-06-12,\n"


@pytest.fixture
def tagged():
    frame = together(track(1, name="101"), track(2, name="101", east=8000, after="30D"))
    return frame.rename(columns={"id": "tag"})


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "on.csv").write_text(text, encoding="utf-8")
        return tmp_path / "on.csv"

    return write


def counts(fixes):
    return {id: len(rows) for id, rows in fixes.tracks().items()}


@pytest.mark.parametrize(
    "text",
    [
        REUSED,
        "tag,animal,start\n101,A1,2023-05-14\n101,A2,2023-06-12\n",
        "Emetteur;Bête;Sexe;Pose;Retrait\n101;A1;f;14/05/2023;25/05/2023\n101;A2;m;12/06/2023;\n",
    ],
)
def test_a_reused_tag(read, tagged, table, text):
    fixes = read(tagged, deployments=table(text))
    assert counts(fixes) == {"A1": 176, "A2": 200}
    assert set(fixes.excluded[:24]) == {"not_deployed"}


def test_dates_are_optional(read, tagged, table):
    path = table("collar,animal,sex\n101,A1,f\n")
    fixes = read(tagged, keep=["sex"], deployments=path, time="none")
    assert (counts(fixes), set(fixes.columns["sex"])) == ({"A1": 400}, {"f"})
    with pytest.raises(InputError, match="rows 2 and 3 put one tag on two animals"):
        read(tagged, deployments=table("tag,animal\n101,A1\n101,A2\n"))


def test_tags_and_animals_with_the_same_numbers(read, table):
    frame, path = together(track(1, name=1), track(2, 50, name=2)), table("animal,tag\n1,2\n2,1\n")
    assert counts(read(frame.rename(columns={"id": "tag"}), deployments=path)) == {
        "1": 50,
        "2": 200,
    }
    by_animal = frame.rename(columns={"id": "animal"})
    assert counts(read(by_animal, deployments=path)) == {"1": 200, "2": 50}


def test_one_column_whose_name_has_a_space(read, tagged, table):
    assert counts(read(tagged, deployments=table("Start date\n2023-05-14 06:00\n"))) == {"101": 370}


def test_columns_reach_workers_and_opened_results(tagged, table, tmp_path):
    paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
    tagged[:300].to_csv(paths[0], index=False)
    tagged[300:].to_csv(paths[1], index=False)
    options = {"deployments": table(REUSED), "method": "mcp", "progress": False}
    with ThreadPoolExecutor(1) as executor:
        ranges = hr.estimate(paths, by="sex", executor=executor, **options)
    assert {each.id: each.n for each in ranges.values()} == {"A1_f": 176, "A2_m": 200}
    ranges = hr.estimate(paths, carry="sex", **options)
    ranges.save(tmp_path / "out")
    np.testing.assert_array_equal(hr.open(tmp_path / "out")["A2"].track.x, ranges["A2"].track.x)


def test_names_are_unique_only_within_a_study(read):
    north, south = track(1, name="F1"), track(2, name="F1", east=30_000)
    parts = [north.assign(study_name="North"), south.assign(study_name="South")]
    parts += [track(3, name="M1").assign(study_name="South")]
    for source in (parts, pd.concat(parts)):
        assert counts(read(source)) == {"F1 (North)": 200, "F1 (South)": 200, "M1": 200}
