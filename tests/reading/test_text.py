import numpy as np
import pytest

from homerange.core.errors import InputError
from homerange.reading.columns.names import Vocabulary
from homerange.reading.columns.times import read_times
from homerange.reading.columns.vocabulary import TIME_ROLES
from homerange.reading.loading import load_table
from homerange.reading.parse.dates import Notation

ROW = "2020-01-31 10:00:00"


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(",", ", "),
        lambda text: text.replace("\n", ",\n"),
        lambda text: text.replace("\n", ",\n").replace(",\n", "\n", 1),
        lambda text: "sep=,\n" + text + ",,,\n \n",
        lambda text: "Export; made today\nLatitude,Longitude\n1,2\n" + "key,value\n" * 20 + text,
        lambda text: text.replace("\n", "\n,UTC,degrees,degrees\n", 1),
        lambda text: text.replace("\n7,", "\nanimal,timestamp,lon,lat\n7,", 1),
        lambda text: text + "Total,,-84,1248\n",
        lambda text: text.replace("-3.", "−3."),
        lambda text: text.replace("lon,lat", '"LONGITUDE,N,12,7",Lat1(N)', 1),
        lambda text: (
            text.replace("\n", "\n#,", 24).replace("#", "{}").format(*range(1, 25))
        ),  # R's row names
    ],
)
def test_untidy_text_reads_as_clean(typed, sample, assert_same, change):
    assert_same(typed(change(sample.to_csv(index=False, lineterminator="\n"))), sample)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]
)
def test_encodings(tmp_path, read, sample, assert_same, encoding):
    sample["animal"] = np.repeat(["Bär", "Björn", "Léa"], 8)
    sample.to_csv(tmp_path / "a.csv", index=False, encoding=encoding)
    assert_same(read(tmp_path / "a.csv"), sample)


@pytest.mark.parametrize("names", [["Hélène", "Peña"], ["Zoë"], ["Søren", "João"], ["Chloé"]])
def test_western_accents_in_a_windows_file(tmp_path, read, names):
    rows = "".join(f"{name},1,2\n" for name in names)
    (tmp_path / "a.csv").write_text("animal,lon,lat\n" + rows, encoding="cp1252")
    fixes = read(tmp_path / "a.csv")
    assert list(fixes.id) == names
    assert "--encoding" in fixes.notes[-1]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Żaneta", "Windows-1250"), ("Миша", "cp1251"), ("太郎", "shift_jis"), ("Bär", "utf-16-le")],
)
def test_a_named_encoding(tmp_path, read, name, encoding):
    (tmp_path / "a.csv").write_text(f"animal,lon,lat\n{name},1,2\n", encoding=encoding)
    assert list(read(tmp_path / "a.csv", encoding=encoding).id) == [name]


@pytest.mark.parametrize(("encoding", "message"), [("utf-8", "not text in utf-8"), ("x", "cp1250")])
def test_a_wrong_encoding_is_named(tmp_path, read, encoding, message):
    (tmp_path / "a.csv").write_text("animal,lon,lat\nBär,1,2\n", encoding="cp1252")
    with pytest.raises(InputError, match=message):
        read(tmp_path / "a.csv", encoding=encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_deep_in_a_large_file(tmp_path, read, encoding):
    lines = ["id,lon,lat,note", *["a,1,2," + "x" * 200] * 8000, "Zoë,1,2,"]
    (tmp_path / "a.csv").write_text("\n".join(lines), encoding=encoding)
    assert read(tmp_path / "a.csv").id[-1] == "Zoë"


@pytest.mark.parametrize("note", ["one line", '"two\nlines"'])
def test_rows_are_line_numbers(typed, note):
    fixes = typed("title", "lon,lat,note", "1,2,", "", f"1,3,{note}", "1,4,")
    extra = note.count("\n")
    assert fixes.row.tolist() == [3, 5 + extra, 6 + extra]


def test_a_failed_first_fix_is_no_row_of_units(typed, reasons):
    assert reasons(typed("id,lon,lat", "Bob,No fix,No fix", "Bob,1,2")) == {0: "no_position"}


def test_a_bad_line_costs_one_row(typed, reasons):
    fixes = typed("id,lon,lat", "a,1,2", "a,oops,2", "a,1,5,2", "a,1,3", ",1,4", "a,1")
    assert reasons(fixes) == {1: "no_position", 2: "extra_values", 4: "no_id", 5: "no_position"}


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ("500.123,5", "5.300.123,5"),
        ("500,123.5", "5,300,123.5"),
        ("500 123,5", "5\xa0300\xa0123,5"),
        ("500'123.5", "5.3001235E6"),
    ],
)
def test_thousands_marks(typed, x, y):
    fixes = typed("x;y", f"{x};{y}", crs=32632)
    assert (fixes.x[0], fixes.y[0]) == (500_123.5, 5_300_123.5)


def test_one_column_settles_anothers_thousands(typed):
    assert typed("x;y", "500.123;5.300.123", crs=32632).x[0] == 500_123
    with pytest.raises(InputError, match="decimals or thousands"):
        typed("x,y", '"412,345","287,654"', crs=27700)


def test_other_columns_have_natural_types(typed):
    lines = ("lon;lat;Dwell Time;code;herd", "1;2;1,5;007;north", "1;3;;012;south")
    columns = typed(*lines).columns
    np.testing.assert_array_equal(columns["Dwell Time"], [1.5, np.nan])
    assert columns.code.tolist() == ["007", "012"]
    assert list(typed(*lines, keep=["dwell_time"]).columns) == ["dwell_time"]
    with pytest.raises(InputError, match=r"no column 'sex'.*'herd'"):
        typed(*lines, keep=["sex"])


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([""], "No column for x and y"),
        (["lon,lat"], "no rows"),
        (["a,b", "1,2"], "'a', 'b'.*with `x` and `y`"),
        (["lon,lat,note", '1,2,"open', "1,3,b", "1,4,c"], "Line 2 opens a quote"),
        (["lon,lat", "3,5,52,1", "3,6,52,2"], "more values than the header"),
        (["animal,lon,lat", "a,1,2", ",1,3", ",1,4", "b,1,5", ",1,6"], "Fill it down"),
    ],
)
def test_refusals_name_the_cause(typed, lines, message):
    with pytest.raises(InputError, match=f"typed.csv: .*{message}"):
        typed(*lines)


def test_a_callers_own_vocabulary(tmp_path):
    (tmp_path / "a.csv").write_text(f"Match\nFrom;Start X;Start Y;Time\n07;0,45;0,3;{ROW}\n")
    roles = {"x": ["start_x"], "y": ["start_y"], "player": ["from"]}
    table = load_table(tmp_path / "a.csv", Vocabulary(roles | TIME_ROLES))
    assert table.numbers(table.first("x")).tolist() == [0.45]
    assert list(table.labels(table.first("player"))) == ["07"]
    assert read_times(table, Notation()).utc[0] == np.datetime64(ROW)
