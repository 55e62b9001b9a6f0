"""Which columns are the position, and in which coordinate system."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc
from pyproj import CRS
from pyproj.crs import ProjectedCRS
from pyproj.crs.coordinate_operation import UTMConversion

from homerange.core.arrays import Floats, Mask
from homerange.core.errors import InputError
from homerange.geometry.projection import DEGREES, on_map, parse_crs, transform
from homerange.reading.columns.names import spellings
from homerange.reading.columns.vocabulary import LATITUDES, LONGITUDES
from homerange.reading.parse.numbers import coordinates, floats, number_pairs
from homerange.reading.parse.text import matches, text
from homerange.reading.table import Table

_ANGLES = {spellings(name)[0] for name in LONGITUDES + LATITUDES}
_WKT_POINT = r"(?i)(?:point *z?m?|^c) *\( *(?P<x>[^ ,()]+)[ ,]+(?P<y>[^ ,()]+)"
_WEST_OR_SOUTH = re.compile(r"[(\[]\W*(deg(rees)?\W*)?(w|s|west|south)[)\]]", re.IGNORECASE)
_FARTHEST = 1e9


@dataclass(frozen=True)
class Positions:
    """A table's coordinates."""

    x: Floats
    y: Floats
    columns: tuple[str, ...] = ()
    """Empty for geometry."""
    crs: CRS = DEGREES
    notes: tuple[str, ...] = ()
    system: str = ""
    """What the file's coordinates were, in words, if they have been converted to `crs`."""

    @property
    def named_as_degrees(self) -> bool:
        return len(self.columns) == 2 and all(map(_names_an_angle, self.columns))

    def sample(self) -> tuple[Floats, Floats]:
        """Some of the real positions, from all through the table."""
        step = max(1, len(self.x) // 500)
        for x, y in ((self.x[::step], self.y[::step]), (self.x, self.y)):
            real = np.isfinite(x) & np.isfinite(y) & ((x != 0) | (y != 0))
            if real.sum() >= 20:
                break
        return x[real], y[real]


def read_positions(
    table: Table, *, crs: object = None, by_name: bool = False, degrees_win: bool = False
) -> Positions:
    """Positions from the geometry, unless `by_name`, or else from the best pair of columns.

    With `degrees_win`, longitudes and latitudes are degrees even if `crs` is on no map.
    """
    given = None if crs is None else parse_crs(crs)
    if table.points is not None and not by_name:
        found, stated = Positions(*table.points), table.crs
    else:
        found, stated = _best_pair(table, given), None
    if degrees_win and found.named_as_degrees and _fit_degrees(*found.sample()):
        stated = DEGREES
    found = _with_crs(found, table, stated, given)
    if not found.crs.is_geographic:
        return _in_one_zone(found, table) if found.columns else found
    if (beyond := found.x > 180).any():
        found = replace(found, x=np.where(beyond & (found.x <= 360), found.x - 360, found.x))
    return found


def faults(x: Floats, y: Floats, crs: CRS) -> list[tuple[Mask, str]]:
    """The rows whose position can't be used, with the reasons."""
    east, north = (180, 90) if crs.is_geographic else (_FARTHEST, _FARTHEST)
    found = []
    possible = (x >= -east) & (x <= east) & (y >= -north) & (y <= north)
    if not possible.all():
        found += [(np.isnan(x) | np.isnan(y), "no_position"), (~possible, "impossible_position")]
    if (zero := (x == 0) & (y == 0)).any() and on_map(crs):
        found.append((zero, "zero_position"))
    return found


def _names_an_angle(name: str) -> bool:
    return any(key in _ANGLES or re.search("longitud|latitud", key) for key in spellings(name))


def _best_pair(table: Table, given: CRS | None) -> Positions:
    pairs = [
        (x, y)
        for angles in (True, False)
        for x, y in zip(
            *([n for n in table.candidates(axis) if _names_an_angle(n) == angles] for axis in "xy"),
            strict=False,
        )
    ] or list(zip(table.candidates("x"), table.candidates("y"), strict=False))
    if given is not None and not given.is_geographic and "utm_zone" not in table.roles:
        pairs.sort(key=lambda pair: _names_an_angle(pair[0]))
    found = None
    for x, y in pairs:
        found = _pair(table, x, y)
        if len(found.sample()[0]):
            return found
    for name in table.candidates("geometry")[:1]:
        found = Positions(*number_pairs(table.cells[name], _WKT_POINT), (name,))
    if found is None:
        raise InputError("Only one column of coordinates was found. Name both, with --x and --y.")
    return found


def _pair(table: Table, x: str, y: str) -> Positions:
    east, north = _axis(table, x), _axis(table, y)
    letters = table.first("east_west"), table.first("north_south")
    if letters[0] and letters[1] and _names_an_angle(x):
        east, north = np.abs(east), np.abs(north)
        if 2 * (np.maximum(east / 4, north) > 90).sum() > (north > 0).sum():
            # NMEA's 5207.5 is 52° 7.5'.
            east, north = (angle // 100 + angle % 100 / 60 for angle in (east, north))
        east, north = (
            np.where(matches(text(table.cells[name]), "(?i)^[sw]"), -angle, angle)
            for name, angle in ((letters[0], east), (letters[1], north))
        )
    return Positions(east, north, (x, y))


def _axis(table: Table, name: str) -> Floats:
    angle = _names_an_angle(name)
    values = coordinates(table.cells[name], decimal=table.decimal, small=angle)
    return -values if angle and _WEST_OR_SOUTH.search(name) and not (values < 0).any() else values


def _fit_degrees(x: Floats, y: Floats) -> bool:
    return bool(np.count_nonzero((x >= -180) & (x <= 360) & (np.abs(y) <= 90)) * 2 >= len(x))


def _with_crs(found: Positions, table: Table, stated: CRS | None, given: CRS | None) -> Positions:
    """The file's own word counts first, then the user's, then the look of the numbers."""
    x, y = found.sample()
    fit = _fit_degrees(x, y)
    angles = found.named_as_degrees and (given is None or on_map(given))
    geographic = next((crs for crs in (stated, given) if crs and crs.is_geographic), None)
    if not fit and (angles or geographic) and _fit_degrees(y, x):
        note = "Longitude and latitude were the wrong way round, and have been swapped."
        found, fit = replace(found, x=found.y, y=found.x, notes=(note,)), True
    if stated is None and angles and fit:
        stated = geographic or DEGREES
    if stated is not None and (fit or not stated.is_geographic):
        if given is not None and given != stated and len(x):
            note = f"The file's positions are in {stated.name}, so --crs was not applied to them."
            found = replace(found, notes=(*found.notes, note))
        return replace(found, crs=stated)
    if given is not None and (fit or not given.is_geographic):
        return replace(found, crs=given)
    if not len(x) or (fit and len(found.columns) < 2 and _plainly_degrees(found, table)):
        note = "The file states no coordinate system, so WGS 84 longitude and latitude is assumed."
        return replace(found, notes=(note,))
    where = " and ".join(map(repr, found.columns)) or "the geometry"
    raise InputError(
        f"The positions in {where}, such as {x[0]:.10g}, {y[0]:.10g}, "
        f"{'may or may not be' if fit else 'are not'} longitude and latitude, so their coordinate "
        "system is needed. Give its code, as in `--crs EPSG:32633`, "
        f"{'or `--crs EPSG:4326` for longitude and latitude, ' if fit else ''}"
        "or `--crs local` for local coordinates in metres."
    )


def _plainly_degrees(found: Positions, table: Table) -> bool:
    """Whether bare points match a column of longitudes, or huddle far from the origin."""
    for name in filter(_names_an_angle, table.candidates("x")):
        if (np.abs(_axis(table, name) - found.x) < 1e-3).mean() > 0.5:
            return True
    low, middle, high = np.percentile(found.sample(), [25, 50, 75], axis=1)
    spread = np.hypot(*(high - low))
    return bool(spread < 2 and np.hypot(*middle) > max(3, 20 * spread) and (middle % 1).any())


def _in_one_zone(found: Positions, table: Table) -> Positions:
    """Put right UTM columns that are swapped, or that run over several zones."""
    own = found.crs.utm_zone
    x, y = found.sample()
    if not own or not len(x):
        return found
    if np.median(x) > 1e6 > np.median(y) > 1e5:
        note = "Easting and northing were the wrong way round, and have been swapped."
        found = replace(found, x=found.y, y=found.x, notes=(*found.notes, note))
    if (name := table.first("utm_zone")) is None:
        return found
    zones = floats(pc.replace_substring_regex(text(table.cells[name]), r"\pL| ", ""))
    x, y = found.x.copy(), found.y.copy()
    for zone in set(np.unique(zones)) & set(range(1, 61)) - {int(own[:-1])}:
        conversion = UTMConversion(str(int(zone)), own[-1])
        source = ProjectedCRS(conversion, geodetic_crs=found.crs.geodetic_crs)
        rows = (zones == zone) & np.isfinite(x) & (x != 0)
        x[rows], y[rows] = transform(x[rows], y[rows], source, found.crs)
    return replace(found, x=x, y=y)
