"""What is drawn of an itinerary, in a picture and in the report alike."""

from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple, Self

import numpy as np

from homerange.core.arrays import Floats, Times
from homerange.core.errors import InputError
from homerange.plot.layers import COLOURS, MOST_FIXES
from homerange.results.home_range import HomeRange
from homerange.results.itinerary import Stay, Trip

STEPS = 400
"""Along the time axis. Each keeps its nearest and its furthest fix, so that no trip is lost."""
STOPOVER = "#9aa4ab"


class Band(NamedTuple):
    start: np.datetime64
    end: np.datetime64
    name: str
    colour: str


@dataclass(frozen=True)
class DisplacementChart:
    times: Times
    distances: Floats
    y_label: str
    bands: list[Band]

    @classmethod
    def of(cls, home_range: HomeRange) -> Self | None:
        """None for fixes with no times."""
        track, itinerary = home_range.track, home_range.itinerary
        if track.time is None or len(track) < 2:
            return None
        measured, start = track.in_metres(home_range.crs), "first fix"
        origin = measured.axes[:, 0]
        if itinerary.trips and (home := itinerary.trip_at(track.time) == 0).any():
            origin, start = measured.take(home).centre(), "central place"
        metres = measured.away(origin)
        parts = np.array_split(np.arange(len(metres)), min(STEPS, len(metres)))
        rows = np.unique([part[[metres[part].argmin(), metres[part].argmax()]] for part in parts])
        size, unit = (1000, "km") if metres.max() >= 2000 else (1, "m")
        label = f"From the {start}, {unit}"
        return cls(_dates(track.time[rows]), metres[rows] / size, label, _bands(home_range))


def _bands(home_range: HomeRange) -> list[Band]:
    itinerary = home_range.itinerary
    bands = [_band(trip, "Trip", COLOURS[0]) for trip in itinerary.trips]
    colours = dict(zip(dict.fromkeys(stay.stay for stay in itinerary.ranges), cycle(COLOURS)))
    for stay in itinerary.stays if itinerary.shifted else ():
        name = f"Stay {stay.stay}" if stay.stay in colours else "Stopover"
        bands.append(_band(stay, name, colours.get(stay.stay, STOPOVER)))
    return bands


def _band(span: Stay | Trip, name: str, colour: str) -> Band:
    start, end = _dates(np.array([span.start, span.end]))
    return Band(start, end, name, colour)


def _dates(seconds: Floats) -> Times:
    return seconds.astype("datetime64[s]")


def journey_lines(home_range: HomeRange, most: int = MOST_FIXES) -> Floats:
    """The x and the y of the journeys or trips, with NaN between. Empty if the fixes are gone."""
    lines = [np.zeros((2, 0))]
    if home_range.itinerary.trips or home_range.itinerary.journeys:
        try:
            track = home_range.track
        except InputError:
            return lines[0]
        journeys = [] if track.time is None else home_range.itinerary.travel_rows(track.time)
        step = sum(rows.stop - rows.start for rows in journeys) // most + 1
        for rows in journeys:
            kept = np.append(np.arange(rows.start, rows.stop, step), rows.stop - 1)
            lines += [np.array([track.x[kept], track.y[kept]]), np.full((2, 1), np.nan)]
    return np.hstack(lines)
