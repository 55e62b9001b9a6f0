"""--edits: time windows, animals left out, and single fixes."""

import numpy as np
import pandas as pd
import pytest

import homerange as hr

HEADER = "action,id,start,end,file,row,x,y\n"


@pytest.fixture
def herd(tmp_path):
    """Two animals. Line 22 is a spike, and the file marks line 32 as bad."""
    frame = hr.simulate(60, animals=2, tau_position="6h", start="2024-03-01", seed=4).to_crs(4326)
    table = pd.DataFrame(frame[["id", "time"]]).assign(lon=frame.geometry.x, lat=frame.geometry.y)
    table["id"] = np.repeat(["=A", "B"], 60)
    table.loc[20, "lon"] += 2
    table.assign(visible=np.arange(120) != 30).to_csv(tmp_path / "herd.csv", index=False)
    return tmp_path / "herd.csv"


def edits(herd, *lines, header=HEADER):
    path = herd.with_name("edits.csv")
    path.write_text(header + "\n".join(lines) + "\n")
    return path


def reasons(herd, *lines, **options):
    found = hr.read(herd, edits=edits(herd, *lines), **options)["excluded"].dropna()
    return {row + 2: reason for row, reason in found.items()}


def test_single_fixes_overrule_screening_and_the_files_marks(herd):
    assert reasons(herd) == {22: "spike", 32: "marked_bad"}
    lines = "restore,,,,herd.csv,22", "Restore,,,,herd.csv,32", "exclude,,,,herd.csv,5"
    assert reasons(herd, *lines) == {5: "by_hand"}
    assert reasons(herd, *lines, "restore,,,,herd.csv,5") == {}


def test_a_window_is_start_and_end_for_one_animal(herd):
    window = {"start": "2024-03-01 06:00", "end": "2024-03-02"}
    trimmed = hr.estimate(herd, edits=edits(herd, "keep,B,2024-03-01 06:00,2024-03-02"))
    assert trimmed["B"].n == 42
    assert trimmed["B"].area(95) == pytest.approx(hr.estimate(herd, **window)["B"].area(95), 1e-3)
    assert trimmed["=A"].n == 58


def test_a_restored_fix_stays_out_of_a_window_that_excludes_it(herd):
    found = reasons(herd, "exclude,'=A,2024-03-02,2024-03-02", "restore,,,,herd.csv,32")
    assert found == {22: "spike"} | dict.fromkeys(range(26, 50), "trimmed")


def test_an_animal_that_is_left_out_has_no_result_and_the_folder_opens(herd, tmp_path):
    ranges = hr.estimate(herd, edits=edits(herd, "exclude,=A", "exclude,,,,herd.csv,70"))
    assert list(ranges) == ["B"]
    assert ranges.excluded()["reason"].value_counts()["animal_left_out"] == 60
    ranges.save(tmp_path / "out", pictures=False)
    assert len(hr.open(tmp_path / "out")["B"].track) == 59


def test_a_table_that_a_spreadsheet_saved_gives_the_same(herd):
    fix = pd.read_csv(herd).iloc[3]
    line = f"EXCLUDE;;;;renamed.csv;5;{fix.lon:.7f};{fix.lat:.7f}".replace(".", ",")
    header = "My edits\n" + HEADER.title().replace(",", ";")
    path = edits(herd, line, ";;;;;;;", "Keep;B;;02.03.2024 23:00;;;;", header=header)
    found = hr.read(herd, edits=path)["excluded"]
    assert found[3] == "by_hand"
    assert (found == "trimmed").sum() == 12


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("action,animal,from,to", "exclude,B,2024-03-02,2024-03-02 05:00"),
        ("action,id,start_date,end_date,why", "exclude,B,20240302000000,20240302050000,ill"),
        ("action,id,start,end", "exclude,B,02.03.2024 00.00,02.03.2024 05.00"),
        ('"",' + HEADER.strip(), '"1","exclude","B",2024-03-02,2024-03-02 05:00,NA,NA,NA,NA'),
    ],
)
def test_a_window_may_be_written_in_other_ways(herd, header, line):
    found = hr.read(herd, edits=edits(herd, line, header=header + "\n"))["excluded"]
    assert list(found.index[found == "trimmed"]) == list(range(84, 90))


@pytest.mark.parametrize(("name", "value"), [("time", "2024-03-02 03:00"), ("fix", "70")])
def test_a_column_that_is_not_read_never_costs_a_whole_animal(herd, name, value):
    with pytest.raises(hr.InputError, match=f"Line 2 would leave out .* '{name}' is not read"):
        hr.read(herd, edits=edits(herd, f"exclude,B,{value}", header=f"action,id,{name}\n"))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["exclude,,,,herd.csv,5,1.0,2.0"], "row 5 of herd.csv, and that fix is not there"),
        (["exclude,,,,other.csv,5"], "row 5 of other.csv"),
        (["exclude,C"], "'C', which is not among"),
        (["exclude,B,,,herd.csv,five"], "row is no number"),
        (["exclude,B,,,herd.csv"], "Line 2 is not an edit"),
        (["keep,B"], "Line 2 is not an edit"),
        (["trim,B"], "'trim' is not an action"),
        (["exclude,B,2024-03-02,,herd.csv,70"], "Line 2 is not an edit"),
        (["exclude,B,,,,,,48.1"], "Line 2 is not an edit"),
        (["exclude,=A", "exclude,B"], "every animal"),
    ],
)
def test_edits_that_do_not_fit_are_refused(herd, lines, message):
    with pytest.raises(hr.InputError, match=message):
        hr.estimate(herd, edits=edits(herd, *lines))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1250"])
def test_edits_are_in_unicode_or_in_the_inputs_encoding(herd, encoding):
    herd.write_text(herd.read_text().replace("B,", "Žofie č,"), encoding="cp1250")
    (path := herd.with_name("edits.csv")).write_text(f"{HEADER}exclude,Žofie č\n", encoding)
    assert (
        hr.read(herd, edits=path, encoding="cp1250")["excluded"] == "animal_left_out"
    ).sum() == 60
