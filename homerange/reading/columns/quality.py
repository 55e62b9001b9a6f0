"""What the source says about each fix: whether it is bad, and how far off it may be."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats, Mask
from homerange.core.errors import InputError
from homerange.reading.columns.names import spellings
from homerange.reading.columns.vocabulary import ARGOS_RADII, IGOTU, MARKS, VOUCHED
from homerange.reading.table import Table
from homerange.tracks.thresholds import GPS_ERROR, POOR_GPS_ERROR

# The circle that holds 68% of a round normal distribution, in standard deviations.
_RADIUS_68 = 1.51


def marks(table: Table) -> Iterator[tuple[Mask, str]]:
    """The rows that the source condemns, with the reasons."""
    vouched = np.zeros(len(table), dtype=bool)
    for name in table.candidates("vouched"):
        vouched |= _is_one_of(table, name, VOUCHED)
    for role, values, reason in MARKS:
        for name in _argos_classes(table) if role == "argos_class" else table.candidates(role):
            yield _is_one_of(table, name, values) & ~vouched, reason


def above_dop(table: Table, limit: float) -> Mask:
    """The rows whose DOP is over the limit."""
    name = table.first("dop")
    if name is None:
        raise InputError(
            "No column of DOP or HDOP (dilution of precision) was found. Call that column hdop, or "
            "leave out --max-dop."
        )
    return table.numbers(name) > limit


def location_error(table: Table, ids: pd.Categorical) -> tuple[Floats | None, list[str]]:
    """Metres per axis for each row from its best evidence, and the columns that gave any."""
    error, used = None, []
    for estimate, names in _estimates(table):
        known = np.isfinite(estimate) & (estimate > 0)
        error = np.full(len(table), np.nan) if error is None else error
        if (new := known & np.isnan(error)).any():
            error[new] = estimate[new]
            used += names
    if error is None or not used:
        return None, []
    # Among an animal's Argos fixes, one with no class came from GPS or from whoever tagged it.
    for name in _argos_classes(table):
        classed = np.isfinite(_look_up(table, name, ARGOS_RADII, np.nan))
        error[np.isnan(error) & np.isin(ids.codes, ids.codes[classed])] = POOR_GPS_ERROR
    return with_gaps_filled(error, ids), used


def with_gaps_filled(error: Floats, ids: pd.Categorical) -> Floats:
    """Give rows with no error the median of their own animal's, or zero if it has none."""
    known = np.isfinite(error) & (error >= 0)
    if known.all():
        return error
    medians = pd.Series(np.where(known, error, np.nan)).groupby(ids.codes).transform("median")
    return np.where(known, error, medians.fillna(0.0))


def _estimates(table: Table) -> Iterator[tuple[Floats, list[str]]]:
    major, minor = table.first("major"), table.first("minor")
    if major and minor:  # each axis is √2 standard deviations
        yield np.hypot(table.numbers(major), table.numbers(minor)) / 2, [major, minor]
    for name in table.candidates("radius"):
        in_centimetres = table.has_any(IGOTU) and spellings(name)[0] == "ehpe"
        yield table.numbers(name) / (100 if in_centimetres else 1) / np.sqrt(2), [name]
    for name in _argos_classes(table):
        yield _look_up(table, name, ARGOS_RADII, np.nan) / _RADIUS_68, [name]
    for name in table.candidates("dop"):
        yield table.numbers(name) * (GPS_ERROR / np.sqrt(2)), [name]


def _argos_classes(table: Table) -> list[str]:
    """Columns of Argos classes. One with a vague name must show both letters and digits."""
    names = list(table.candidates("argos_class"))
    for name in table.candidates("any_class"):
        seen = {label.lower() for label in table.labels(name).categories}
        if seen & set("abz") and (seen & set("0123") or "radius" in table.roles):
            names.append(name)
    return names


def _is_one_of(table: Table, name: str, values: Collection[str]) -> Mask:
    return np.asarray(_look_up(table, name, dict.fromkeys(values, True), False))


def _look_up(table: Table, name: str, values: Mapping[str, float], otherwise: float) -> Any:
    labels = table.labels(name)
    keys = (spellings(label.removesuffix(".0"))[0] for label in labels.categories)
    return np.array([*(values.get(key, otherwise) for key in keys), otherwise])[labels.codes]
