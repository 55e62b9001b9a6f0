import numpy as np
import pytest

from homerange.core.errors import InputError


@pytest.fixture
def times(typed):
    def read_times(*values, header="time", **options):
        fixes = typed(f"lon;lat;{header}", *(f"1;2;{value}" for value in values), **options)
        return np.datetime_as_string(fixes.time, unit="s").tolist()

    return read_times


@pytest.mark.parametrize(
    "written",
    [
        "2020-01-31T16:30:00Z",
        "2020-01-31 18:30:00+02:00",
        "2020-01-31 11:00:00 -0530",
        "2020-01-31 16:30:00.000 UTC",
        "2020/1/31 17:30 CET",
        "2020-02-01 02:30 AEST",
        "2020-02-01 02:00:00 (acst)",
        "11:30:00 31-Jan-2020 EST",
        "Fri Jan 31 2020 17:30:00 GMT+0100 (CET)",
        "16:30 Jan 31 2020",
        "31.01.2020 16:30 Uhr",
        "31/01/2020 16:30",
        "1/31/20 4:30:00 PM",
        "31.01.2020 16.30.00",
        "16:30:00 31-Jan-2020",
        "31-JAN-20 16:30",
        "Friday, January 31st, 2020 4:30 p.m.",
        "Fri Jan 31 16:30:00 UTC 2020",
        "31 janv. 2020 16:30",
        "20200131T163000Z",
        "202001311630",
        "20200131163000",
        "43861.6875",
        "43861,6875",
        "1580488200",
        "1580488200000",
    ],
)
def test_spellings_of_one_instant(times, written):
    assert times(written) == ["2020-01-31T16:30:00"]


@pytest.mark.parametrize(
    ("written", "first"),
    [
        (["01/02/2020", "13/02/2020"], "2020-02-01"),
        (["01/02/2020", "01/13/2020"], "2020-01-02"),
        (["01.02.2020", "02.02.2020"], "2020-02-01"),
        (["21-03-08", "21-03-25"], "2021-03-08"),
        (["08.03.21", "09.03.21"], "2021-03-08"),
        (["930701", "930703"], "1993-07-01"),
        (["2020-02-01", "25/02/2020", "03/03/2020"], "2020-02-01"),
    ],
)
def test_the_whole_column_settles_the_order(times, written, first):
    assert times(*written)[0] == f"{first}T00:00:00"


def test_an_ambiguous_column_is_named(times):
    with pytest.raises(InputError, match=r"'Date'.*01/02/2020.*time_format"):
        times("01/02/2020", "03/02/2020", header="Date")


def test_a_format_may_span_two_columns(times):
    read = times("01/02/2020;16:30", header="Date;Time", time_format="%d/%m/%Y %H:%M")
    assert read == ["2020-02-01T16:30:00"]


def test_a_column_half_converted_by_a_spreadsheet_is_refused(times):
    with pytest.raises(InputError, match="swapped their day and month"):
        times("2020-11-03", "2020-12-03", "13/03/2020", "14/03/2020")


@pytest.mark.parametrize("bad", ["soon", "2020-02-30 10:00", "2020-01-31 25:00", "7"])
def test_one_bad_value_costs_one_row(times, bad):
    read = times("2020-01-31 10:00", bad, "2020-01-31 12:00")
    assert read == ["2020-01-31T10:00:00", "NaT", "2020-01-31T12:00:00"]


def test_a_ruined_column_gives_way_or_is_refused(times, typed):
    assert times("30:00.0;2020-01-31 16:30", header="timestamp;date") == ["2020-01-31T16:30:00"]
    with pytest.raises(InputError, match=r"'timestamp'.*30:00\.0.*time=.none"):
        times("30:00.0", header="timestamp")
    assert typed("lon,lat,timestamp", "1,2,30:00.0", time="none").time is None


def test_decimal_clock_times_are_not_guessed(times):
    with pytest.raises(InputError, match="decimal hours"):
        times("2020-01-31;16.30", header="date;time")
    assert times("2020-01-31;16.30", header="date;time", time="date,none") == [
        "2020-01-31T00:00:00"
    ]


def test_local_times_through_the_repeated_hour(times):
    local = (f"2020-10-25 {clock}" for clock in ("01:45", "02:15", "02:45", "02:15", "02:45"))
    clocks = [time[11:16] for time in times(*local, timezone="europe/berlin")]
    assert clocks == ["23:45", "00:15", "00:45", "01:15", "01:45"]


def test_a_stated_zone_beats_the_option(times):
    expected = ["2020-01-31T16:30:00"]
    assert times("2020-01-31 16:30Z", timezone="+05:00") == expected
    assert times("2020-01-31 16:30", header="GMT Time", timezone="+05:00") == expected
    assert times("2020-01-31 18:30", header="Time (UTC+2)") == expected


@pytest.mark.parametrize(
    ("header", "written"),
    [
        ("time", "2020-07-31 17:30 {}"),
        ("time", "Fri Jul 31 17:30:00 {} 2020"),
        ("date;time", "2020-07-31;5:30 PM {}"),
        ("Time ({})", "2020-07-31 17:30"),
        ("date;Time [{}]", "31/07/2020;17:30"),
    ],
)
def test_zones_wherever_they_are_stated(times, header, written):
    def read(zone, **options):
        return times(written.format(zone), header=header.format(zone), **options)

    assert read("AEST") == read("AEST", timezone="Europe/London") == ["2020-07-31T07:30:00"]
    assert read("BST", timezone="Europe/London") == ["2020-07-31T16:30:00"]
    for zone in ("BST", "CST", "IST", "XYZT", "Europe/London"):
        with pytest.raises(InputError, match=f"'{zone}'.*timezone="):
            read(zone)


def test_a_zone_may_end_a_columns_name(times):
    assert times("2020-01-31 11:30", header="timestamp_EST") == ["2020-01-31T16:30:00"]


def test_a_format_may_end_in_a_zone(times):
    written, codes = ("01/02/2020 16:30 GMT", "01/07/2020 17:30 BST"), "%d/%m/%Y %H:%M %Z"
    read = times(*written, time_format=codes, timezone="Europe/London")
    assert read == ["2020-02-01T16:30:00", "2020-07-01T16:30:00"]
    with pytest.raises(InputError, match="'BST'"):
        times(*written, time_format=codes)


def test_standard_time_stays_standard_in_summer(times):
    written = ("2020-07-31 10:30 CST", "2020-07-31 11:30 CDT")
    assert times(*written, timezone="America/Chicago") == ["2020-07-31T16:30:00"] * 2
    with pytest.raises(InputError, match="America/Chicago"):
        times(*written, timezone="-06:00")


@pytest.mark.parametrize(
    ("header", "written"), [("start", "2020-07-31 11:00 {}"), ("start ({})", "2020-07-31 11:00")]
)
def test_zones_in_deployments(typed, reasons, tmp_path, header, written):
    def left_out(zone, **options):
        (tmp_path / "on.csv").write_text(f"{header},end\n{written},\n".replace("{}", zone))
        rows = [f"1,2,2020-07-31T{hour}:30Z" for hour in ("00", "09", "10")]
        return list(
            reasons(typed("lon,lat,time", *rows, deployments=tmp_path / "on.csv", **options))
        )

    assert left_out("AEST") == [0]
    assert left_out("BST", timezone="Europe/London") == [0, 1]
    with pytest.raises(InputError, match=r"on\.csv.*'BST'"):
        left_out("BST")


@pytest.mark.parametrize("form", ["5.{}.23", "05/0{}/2023", "0{}/05/2023", "{}.5.2023"])
def test_the_schedule_settles_the_order(times, form):
    written = [f"{form.format(day)} {hour}:00" for day in (2, 3, 4) for hour in range(0, 24, 4)]
    assert times(*written)[::17] == ["2023-05-02T00:00:00", "2023-05-04T20:00:00"]


def test_monthly_visits_are_not_taken_for_days_in_a_row(times):
    with pytest.raises(InputError, match="day or the month first"):
        times(*(f"01/0{month}/2023 {hour}:00" for month in (2, 3, 4) for hour in range(9, 15)))


@pytest.mark.parametrize("zone", ["Europe/Berlin", "CEST", "+02:00", "2", "UTC+2"])
def test_a_column_of_zones(times, zone):
    read = times(f"2020-07-31 18:30;{zone}", "2020-07-31 16:30;UTC", header="time;Time zone")
    assert read == ["2020-07-31T16:30:00"] * 2


def test_a_column_of_zones_that_is_unclear_or_something_else(times):
    with pytest.raises(InputError, match="'CST'"):
        times("2020-07-31 18:30;CST", header="time;tz")
    assert times("2020-07-31 18:30;12", header="time;zone") == ["2020-07-31T18:30:00"]


def test_movebank_is_in_utc_whatever_the_option(typed):
    lines = ("timestamp,location-long,location-lat", "2020-01-31 16:30:00.000,1,2")
    assert typed(*lines, timezone="Asia/Tokyo").time[0] == np.datetime64("2020-01-31T16:30")


@pytest.mark.parametrize("written", ["01/02/2020 16:30:00", "1-2-20 4:30 PM", "01/02/2020 16:30"])
def test_the_order_alone_settles_any_spelling(times, written):
    (day_first,), (month_first,) = (times(written, time_format=order) for order in ("DMY", "mdy"))
    assert (day_first[:16], month_first[:16]) == ("2020-02-01T16:30", "2020-01-02T16:30")
