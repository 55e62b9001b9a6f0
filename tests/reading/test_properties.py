import csv
from datetime import datetime

import geopandas
import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from homerange.core.errors import InputError

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)

ROWS = st.tuples(
    st.sampled_from(["007", "7", "NA", "a b", "x,y;z", 'Big "Al"', "1.0"]),
    st.datetimes(datetime(1990, 1, 1), datetime(2040, 1, 1)).map(
        lambda t: t.replace(microsecond=0)
    ),
    st.integers(-179_999_999, 179_999_999).map(lambda n: n / 1e6),
    st.integers(-89_999_999, 89_999_999).map(lambda n: n / 1e6),
)
TIME_FORMS = [
    "%Y-%m-%dT%H:%M:%SZ",
    "%d/%m/%Y %H:%M:%S",
    "%m/%d/%y %I:%M:%S %p",
    "%d.%m.%Y %H:%M:%S",
    "%H:%M:%S %d-%b-%Y",
    "%Y%m%d%H%M%S",
]


@seeded
@given(
    rows=st.lists(ROWS, max_size=8),
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    time_form=st.sampled_from(TIME_FORMS),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.sampled_from(["", "Collar export, 2020; v2\n\n"]),
    order=st.permutations(range(4)),
    case=st.sampled_from([str.upper, str.title, str.lower]),
)
def test_any_table_reads_back(
    tmp_path, read, assert_same, rows, separator, decimal, time_form, encoding, ending, quoting,
    title, order, case,
):  # fmt: skip
    settles_the_order = ("7", datetime(1999, 3, 25, 1), 1.5, 2.5)
    table = pd.DataFrame([*rows, settles_the_order], columns=["animal", "timestamp", "lon", "lat"])
    written = table.assign(timestamp=table.timestamp.dt.strftime(time_form)).iloc[:, order]
    text = written.rename(columns=case).to_csv(
        index=False, sep=separator, decimal=decimal, quoting=quoting, lineterminator="\n"
    )
    (tmp_path / "a.csv").write_text(title + text, encoding=encoding, newline=ending)
    assert_same(read(tmp_path / "a.csv"), table)


def assert_read_or_refused(read, path):
    try:
        fixes = read(path)
    except InputError as error:
        assert path.name in str(error)
    else:
        assert np.isfinite(fixes.x[fixes.usable] + fixes.y[fixes.usable]).all()
        assert fixes.time is None or not np.isnat(fixes.time[fixes.usable]).any()


@pytest.mark.parametrize("suffix", [".csv", ".csv.gz", ".zip", ".xlsx", ".parquet", ".geojson"])
def test_damaged_files_get_our_error(tmp_path, read, sample, suffix):
    path = tmp_path / f"a{suffix}"
    located = geopandas.GeoDataFrame(
        sample, geometry=geopandas.points_from_xy(sample.lon, sample.lat), crs=4326
    )
    writers = {".xlsx": sample.to_excel, ".parquet": sample.to_parquet, ".geojson": located.to_file}
    writers.get(suffix, sample.to_csv)(path)
    whole, random = path.read_bytes(), np.random.default_rng(1)
    for _ in range(25):
        start, length = random.integers(len(whole)), random.integers(1, 9)
        rest = whole[start + length :] if random.random() < 0.7 else b""
        path.write_bytes(whole[:start] + random.bytes(length) + rest)
        assert_read_or_refused(read, path)


CELLS = st.one_of(
    st.text('0123456789-+.,:/ "eETZNW°', max_size=20),
    st.text(max_size=4),
    st.sampled_from(["", "1.5", "2", "1e400", "2020-01-31", "16:30", "9999-12-31 23:59:59"]),
)
NAMES = "id date time year month day hour julian dop lc visible geometry n/s location_error"


@seeded
@given(
    names=st.lists(st.sampled_from(NAMES.split()), max_size=5),
    rows=st.lists(st.lists(CELLS, min_size=7, max_size=7), min_size=1, max_size=4),
)
def test_nonsense_in_any_cell_gets_our_error(tmp_path, read, names, rows):
    lines = [["lon", "lat", *names], *(row[: 2 + len(names)] for row in rows), ["1.5", "2.5"]]
    (tmp_path / "a.csv").write_text("\n".join(map(";".join, lines)), encoding="utf-8")
    assert_read_or_refused(read, tmp_path / "a.csv")
