"""Coordinate systems: the plane in which each group's areas are true ground areas."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import shapely
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError
from scipy.sparse.csgraph import connected_components

from homerange.core.arrays import Floats, Ints
from homerange.core.errors import InputError
from homerange.geometry.offline import offline

DEGREES = CRS.from_epsg(4326)
LOCAL = CRS.from_wkt(
    'LOCAL_CS["Local metres",LOCAL_DATUM["Local",32767],UNIT["metre",1],'
    'AXIS["Easting",EAST],AXIS["Northing",NORTH]]'
)
EARTH_RADIUS = 6_371_008.8
MAX_AREA_DISTORTION = 0.005
# An equal-area map of the world keeps areas but bends distances, and so bandwidths.
MAX_SHAPE_DISTORTION = 0.05
NEIGHBOURS_WITHIN = 300_000.0
WIDEST_PLANE = 1_000_000.0


def parse_crs(value: Any) -> CRS:
    """A CRS from anything that pyproj takes, or `local` for local coordinates in metres."""
    if isinstance(value, CRS):
        return value
    if isinstance(value, str) and value.strip().lower() == "local":
        return LOCAL
    try:
        return CRS.from_user_input(value)
    except ProjError:
        raise InputError(
            f"{value!r} is not a known coordinate system. Give a code such as EPSG:32633, or the "
            "word local for local coordinates in metres."
        ) from None


def on_map(crs: CRS) -> bool:
    """Whether the coordinates name places on the Earth."""
    return bool(crs.is_geographic or crs.is_projected)


def transform(x: Floats, y: Floats, source: CRS, target: CRS) -> tuple[Floats, Floats]:
    """Move coordinates between systems. Those that have no place there become infinite."""
    if source.srs == target.srs:
        return x, y
    return offline(lambda: _transformed(x, y, source.srs, target.srs))


def _transformed(x: Floats, y: Floats, source: str, target: str) -> tuple[Floats, Floats]:
    transformer = _transformer(source, target)
    if transformer is None:
        return x, y
    if len(x) == 1:  # pyproj takes an array of one for a scalar
        east, north = transformer.transform(x[0], y[0])
        return np.array([east]), np.array([north])
    return transformer.transform(x, y)


def transform_shapes(shapes: Any, source: CRS, target: CRS) -> Any:
    """Move shapely geometries between systems, vertex by vertex."""
    return shapely.transform(
        shapes, lambda xy: np.column_stack(transform(xy[:, 0], xy[:, 1], source, target))
    )


@lru_cache(maxsize=64)
def _transformer(source: str, target: str) -> Transformer | None:
    mapped = on_map(CRS(source)), on_map(CRS(target))
    if not any(mapped):
        return None
    if not all(mapped):
        raise InputError(
            "Local coordinates have no known place on the Earth, so they can't be combined with "
            "data that do. Give their real coordinate system, as in `--crs EPSG:32633`."
        )
    try:
        return Transformer.from_crs(source, target, always_xy=True)
    except ProjError:
        raise InputError(
            f"Positions can't be converted from {CRS(source).name} to {CRS(target).name}. Choose "
            "a coordinate system of the Earth, such as EPSG:4326."
        ) from None


def unit_vectors(longitude: Floats, latitude: Floats) -> Floats:
    """Points on the unit sphere, shaped (n, 3): free of the seams at 180° and the poles."""
    east, north = np.radians(longitude), np.radians(latitude)
    ring = np.cos(north)
    return np.array([ring * np.cos(east), ring * np.sin(east), np.sin(north)]).T


def in_metres(x: Floats, y: Floats, crs: CRS, *, roughly: bool = False) -> Floats:
    """A row for each of three axes from the Earth's centre, or for two if `crs` is local.

    Fixes that lie close together may be left flat where distances are only needed `roughly`.
    """
    if not crs.is_geographic:
        flat = np.asarray(np.array([x, y]) * crs.axis_info[0].unit_conversion_factor)
        # A track as wide as the Earth may only be crossing the map's edge.
        if not crs.is_projected or (roughly and len(x) and np.ptp(flat[0]) < EARTH_RADIUS):
            return flat
    elif roughly and len(x) and max(np.ptp(x), np.ptp(y)) < 2:  # degrees
        return np.array([x * math.cos(math.radians(y[0])), y]) * math.radians(EARTH_RADIUS)
    with np.errstate(invalid="ignore"):
        axes = unit_vectors(*transform(x, y, crs, DEGREES)).T
    axes *= _ELLIPSOID.a / np.sqrt(1 - _ELLIPSOID.es * axes[2] ** 2)
    axes[2] *= 1 - _ELLIPSOID.es
    return axes


def place_in_metres(place: Sequence[float], crs: CRS) -> Floats:
    """One x and y, as `in_metres` gives them."""
    return in_metres(np.array(place[:1]), np.array(place[1:]), crs)[:, 0]


def from_metres(place: Floats, crs: CRS) -> tuple[float, float]:
    """The x and y in `crs` of one place that is measured as `in_metres` gives it."""
    if not on_map(crs):
        x, y = place / crs.axis_info[0].unit_conversion_factor
        return float(x), float(y)
    x, y, z = place[:, None]
    east, north = np.degrees(
        [np.arctan2(y, x), np.arctan2(z / (1 - _ELLIPSOID.es), np.hypot(x, y))]
    )
    east, north = transform(east, north, DEGREES, crs)
    return float(east[0]), float(north[0])


def along_ground(offsets: Floats) -> Floats:
    """The lengths of differences between places `in_metres`. On the globe they are arcs."""
    chord = np.sqrt(np.einsum("i...,i...", offsets, offsets))
    if len(offsets) == 2:
        return np.asarray(chord)
    return np.asarray(2 * EARTH_RADIUS * np.arcsin(np.minimum(chord / (2 * EARTH_RADIUS), 1)))


@dataclass(frozen=True)
class Site:
    """Where a group lies: enough to choose its plane without its fixes."""

    centre: Floats
    """A unit vector."""
    undistorted: bool
    """Whether the input's own CRS gives true areas there."""
    reach: float
    """Degrees of arc from the centre to about its furthest fix."""


def locate(x: Floats, y: Floats, groups: Sequence[Ints], crs: CRS) -> list[Site]:
    """Summarise the positions in each group of rows. They must be on the map."""
    if not groups:
        return []
    picks = np.linspace(0, 1, 33)
    rows = np.concatenate([group[(picks * (len(group) - 1)).astype(int)] for group in groups])
    samples = unit_vectors(*transform(x[rows], y[rows], crs, DEGREES)).reshape(len(groups), -1, 3)
    centres = np.median(samples, axis=1)
    # For a group spread round the globe, any of its fixes is as good a centre.
    centres = np.where(np.linalg.norm(centres, axis=1)[:, None] < 0.1, samples[:, 0], centres)
    centres /= np.linalg.norm(centres, axis=1)[:, None]
    rows = np.concatenate([group[_extremes(x[group], y[group])] for group in groups])
    edges = unit_vectors(*transform(x[rows], y[rows], crs, DEGREES)).reshape(len(groups), -1, 3)
    nearness = (np.hstack([samples, edges]) * centres[:, None]).sum(axis=2).min(axis=1)
    reaches = np.degrees(np.arccos(nearness.clip(-1, 1)))
    return [
        Site(centre, crs.is_projected and is_undistorted(x[group], y[group], crs), float(reach))
        for centre, group, reach in zip(centres, groups, reaches, strict=True)
    ]


def _extremes(x: Floats, y: Floats) -> Ints:
    return np.array([x.argmin(), x.argmax(), y.argmin(), y.argmax()])


def is_undistorted(x: Floats, y: Floats, crs: CRS) -> bool:
    """Whether `crs` is in metres and keeps areas and shapes true at these positions."""
    if not crs.is_projected or crs.axis_info[0].unit_conversion_factor != 1:
        return False
    # Measured on the ellipsoid: PROJ's own factors take Web Mercator's sphere at its word.
    probes = np.array([0, len(x) // 2, *_extremes(x, y)])
    east = x[probes] + np.array([[0.0], [10.0], [0.0]])
    north = y[probes] + np.array([[0.0], [0.0], [10.0]])
    lon, lat = (a.reshape(3, -1) for a in transform(east.ravel(), north.ravel(), crs, DEGREES))
    bearing, _, metres = _ELLIPSOID.inv(lon[[0, 0]], lat[[0, 0]], lon[1:], lat[1:])
    square = np.abs(np.sin(np.radians(bearing[0] - bearing[1])))
    area = metres[0] * metres[1] * square / 100
    shape = (metres[0] ** 2 + metres[1] ** 2) / 200
    return bool(
        np.all(np.abs(area - 1) < MAX_AREA_DISTORTION)
        and np.all(np.abs(shape - area) < 2 * MAX_SHAPE_DISTORTION**2)
    )


def working_planes(sites: Sequence[Site], crs: CRS) -> list[CRS]:
    """A plane for each site. Neighbours share one, so that their surfaces combine."""
    planes = [crs] * len(sites)
    centres = np.array([site.centre for site in sites]).reshape(-1, 3)
    for members in _neighbourhoods(centres):
        if not all(sites[member].undistorted for member in members):
            x, y, z = centres[members].mean(axis=0)
            longitude, latitude = np.degrees([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))])
            plane = equal_area(round(float(longitude), 2), round(float(latitude), 2))
            for member in members:
                planes[member] = plane
    return planes


def shared_plane(planes: Sequence[CRS]) -> CRS:
    """The one plane that all have, or else degrees, to show them together."""
    return planes[0] if len({plane.srs for plane in planes}) == 1 else DEGREES


def _neighbourhoods(centres: Floats) -> list[Ints]:
    if len(centres) < 2:
        return [np.arange(1)] * len(centres)
    # Sites are pooled in 50 km boxes first, so that the pairs stay few however many they are.
    metres = centres * EARTH_RADIUS
    boxes, box = np.unique(np.round(metres / 50_000), axis=0, return_inverse=True)
    near = np.array([np.linalg.norm(boxes - b, axis=1) < NEIGHBOURS_WITHIN / 50_000 for b in boxes])
    labels = connected_components(near, directed=False)[1][box.ravel()]
    pending = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    done: list[Ints] = []
    while pending:
        members = pending.pop()
        offsets = metres[members] - metres[members].mean(axis=0)
        if np.linalg.norm(offsets, axis=1).max() <= WIDEST_PLANE:
            done.append(members)
        else:
            side = offsets[:, np.ptp(offsets, axis=0).argmax()] > 0
            pending += [members[side], members[~side]]
    return done


@lru_cache(maxsize=256)
def equal_area(longitude: float, latitude: float) -> CRS:
    """Lambert's azimuthal equal-area plane about a point, with a name that a GIS shows."""
    return CRS.from_wkt(
        f'PROJCS["Equal area at {latitude:g} {longitude:g}",{_DEGREES_WKT},'
        'PROJECTION["Lambert_Azimuthal_Equal_Area"],'
        f'PARAMETER["latitude_of_center",{latitude}],PARAMETER["longitude_of_center",{longitude}],'
        'PARAMETER["false_easting",0],PARAMETER["false_northing",0],UNIT["metre",1]]'
    )


_ELLIPSOID: Any = DEGREES.get_geod()
_DEGREES_WKT = DEGREES.to_wkt("WKT1_GDAL")
