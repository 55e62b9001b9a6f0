"""Labels for fixes by their time: years, months, weeks, seasons, and day or night."""

from collections.abc import Sequence
from datetime import tzinfo

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats, Ints, Times
from homerange.core.errors import InputError

UNITS = ("year", "month", "calendar_month", "week")
SUNRISE = -0.833
"""The sun's elevation, in degrees, when its edge touches the horizon."""

Seasons = Sequence[tuple[str, str]]


def local_days(time: Times, zone: tzinfo | None) -> tuple[Ints, pd.DatetimeIndex]:
    """Each fix's calendar day, as a code into the distinct days. No time has the code -1."""
    if zone is not None:
        time = pd.DatetimeIndex(time, tz="UTC").tz_convert(zone).tz_localize(None).to_numpy()
    codes, days = pd.factorize(time.astype("datetime64[D]").astype("datetime64[s]"), sort=True)
    return codes, pd.DatetimeIndex(days)


def day_labels(days: pd.DatetimeIndex, unit: str, seasons: Seasons) -> list[str | None]:
    """With seasons, a year is that in which the season began, so that a winter stays whole."""
    if unit == "season" or (unit == "year" and seasons):
        table = _season_table(seasons)
        found = [table.get(day) for day in days.strftime("%m-%d")]
        if unit == "season":
            return [season and season[0] for season in found]
        return [
            season and str(day.year - (f"{day:%m-%d}" < season[1]))
            for day, season in zip(days, found, strict=True)
        ]
    formats = {"year": "%Y", "month": "%Y-%m", "calendar_month": "%m", "week": "%G-W%V"}
    return list(days.strftime(formats[unit]))


def _season_table(seasons: Seasons) -> dict[str, tuple[str, str]]:
    """Each day of a leap year that is in a season, with that season's name and first day."""
    year = list(pd.date_range("2000-01-01", "2000-12-31").strftime("%m-%d"))
    firsts = sorted(year.index(span[:5]) for _, span in seasons)
    table: dict[str, tuple[str, str]] = {}
    for name, span in seasons:
        first = year.index(span[:5])
        following = next((day for day in firsts if day > first), firsts[0])
        last = year.index(span[-5:]) if ".." in span else following - 1
        for offset in range((last - first) % len(year) + 1):
            day = year[(first + offset) % len(year)]
            if day in table:
                raise InputError(
                    f"The seasons {table[day][0]} and {name} both include {day}. "
                    "Change --seasons so that no two overlap."
                )
            table[day] = name, span[:5]
    return table


def sun_elevation(time: Times, longitude: Floats, latitude: Floats) -> Floats:
    """Degrees, by the Astronomical Almanac's short formulas."""
    days = (time - np.datetime64("2000-01-01T12:00")) / np.timedelta64(1, "D")
    anomaly = np.radians(357.528 + 0.9856003 * days)
    ecliptic = np.radians(
        280.460 + 0.9856474 * days + 1.915 * np.sin(anomaly) + 0.020 * np.sin(2 * anomaly)
    )
    tilt = np.radians(23.439 - 4e-7 * days)
    declination = np.arcsin(np.sin(tilt) * np.sin(ecliptic))
    ascension = np.arctan2(np.cos(tilt) * np.sin(ecliptic), np.cos(ecliptic))
    hour = np.radians(280.46062 + 360.98564737 * days + longitude) - ascension
    north = np.radians(latitude)
    sine = np.sin(north) * np.sin(declination) + np.cos(north) * np.cos(declination) * np.cos(hour)
    return np.asarray(np.degrees(np.arcsin(sine)))
