"""A pitch at a real site, from its corners."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import shapely
from pyproj import CRS

from homerange.core.arrays import Floats
from homerange.core.errors import InputError, MissingColumn
from homerange.geometry.projection import DEGREES, equal_area, transform
from homerange.reading.columns.names import Vocabulary
from homerange.reading.columns.positions import read_positions
from homerange.reading.columns.vocabulary import ROLES
from homerange.reading.formats.files import blamed_on
from homerange.reading.loading import load_table
from homerange.reading.polygons import read_polygons

COMPASS = {"north": 0, "east": 90, "south": 180, "west": 270}
_CORNERS = Vocabulary({role: ROLES[role] for role in ("x", "y", "geometry")}, temporal=())


@dataclass(frozen=True)
class Venue:
    """The centre spot, the pitch's size, and the bearing of its x axis in degrees from north."""

    longitude: float
    latitude: float
    length: float
    width: float
    bearing: float

    def turned(self) -> Self:
        return replace(self, bearing=(self.bearing + 180) % 360)

    def side(self, way: str) -> str:
        """`right` or `left`, for one of those or a point of the compass."""
        if way not in COMPASS:
            return way
        along = math.cos(math.radians(COMPASS[way] - self.bearing))
        if abs(along) < 0.3:
            others = ("north", "south") if way in ("east", "west") else ("east", "west")
            raise InputError(
                f"Neither goal of this pitch lies to the {way}. Give "
                f"`--attacking {others[0]}` or `--attacking {others[1]}`."
            )
        return "right" if along > 0 else "left"

    @property
    def crs(self) -> CRS:
        """A map projection whose coordinates are the pitch's own frame."""
        # Only the angle between the two lines turns the plane, and PROJ fails at some azimuths.
        azimuth = 45
        grid_angle = (azimuth + 90 - self.bearing) % 360
        return CRS.from_wkt(
            f'PROJCS["Pitch",{DEGREES.to_wkt("WKT1_GDAL")},'
            'PROJECTION["Hotine_Oblique_Mercator_Azimuth_Center"],'
            f'PARAMETER["latitude_of_center",{self.latitude}],'
            f'PARAMETER["longitude_of_center",{self.longitude}],'
            f'PARAMETER["azimuth",{azimuth}],PARAMETER["rectified_grid_angle",{grid_angle}],'
            f'PARAMETER["scale_factor",1],PARAMETER["false_easting",{self.length / 2}],'
            f'PARAMETER["false_northing",{self.width / 2}],UNIT["metre",1]]'
        )


def read_venue(source: Any, crs: Any = None) -> Venue:
    """The rectangle nearest to four corners in any order. Its x axis points east, not west."""
    longitude, latitude = _degrees(source, crs)
    with blamed_on("--corners"):
        distinct = np.unique(np.column_stack([longitude, latitude]), axis=0)
        if (bad := np.flatnonzero(~(np.isfinite(longitude) & (np.abs(latitude) <= 90)))).size:
            raise InputError(f"Corner {bad[0] + 1} lacks a longitude or a latitude. Correct it.")
        if len(distinct) != 4:
            raise InputError(
                f"It holds {len(distinct)} different positions. Give the pitch's 4 corners."
            )
        plane = equal_area(*distinct[0].tolist())
        east, north = transform(distinct[:, 0], distinct[:, 1], DEGREES, plane)
        centre, along, length, width = _rectangle(east + 1j * north)
    x, y = transform(np.array([centre.real]), np.array([centre.imag]), plane, DEGREES)
    bearing = math.degrees(math.atan2(along.real, along.imag)) % 180
    return Venue(float(x[0]), float(y[0]), round(length, 2), round(width, 2), bearing)


def _degrees(source: Any, crs: Any) -> tuple[Floats, Floats]:
    if isinstance(source, list | tuple | np.ndarray):
        pairs = pd.DataFrame(source)
        if pairs.shape[1] != 2:
            raise InputError("Give each of the corners as (longitude, latitude).")
        source = pairs.set_axis(["x", "y"] if crs else ["longitude", "latitude"], axis=1)
    if not isinstance(source, shapely.Geometry):
        try:
            table = load_table(source, _CORNERS)
        except MissingColumn:  # whose own message names --x and --y, which are for the fixes
            advice = "The corners need two columns. Call them longitude and latitude."
            return _outline(source, InputError(advice))
        except InputError as error:
            return _outline(source, error)
        with blamed_on(table.file):
            found = read_positions(table, crs=crs)
        return transform(found.x, found.y, found.crs, DEGREES)
    return _outline(source, InputError("The corners must be four points or a polygon."))


def _outline(source: Any, otherwise: InputError) -> tuple[Floats, Floats]:
    """The vertices of a pitch that was drawn as a polygon."""
    try:
        frame = read_polygons(source, DEGREES)
    except InputError:
        raise otherwise from None
    x, y = shapely.get_coordinates(frame.geometry.array).T
    return transform(x, y, frame.crs, DEGREES)


def _rectangle(corners: Any) -> tuple[complex, complex, float, float]:
    """The centre, the long axis, the length and the width, for corners as complex numbers."""
    centre = corners.mean()
    a, b, c, d = sorted(corners - centre, key=np.angle)
    across, along = sorted([(b - a + c - d) / 2, (c - b + d - a) / 2], key=abs)
    length = float(abs(along))
    local = (corners - centre) * length / along
    width = float(abs((across * length / along).imag))
    misfit = np.hypot(np.abs(local.real) - length / 2, np.abs(local.imag) - width / 2).max()
    if not misfit <= max(2.0, width / 15):
        raise InputError(
            f"The corners are {misfit:,.1f} m from being a rectangle. Check each corner, and that "
            "longitude and latitude are the right way round. For another shape, give its outline, "
            "as in `--pitch outline.geojson`."
        )
    return centre, along, length, width
