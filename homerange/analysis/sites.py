"""The ground that animals have in common: how many use each piece, and what one more would add."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import geopandas
import numpy as np
import pandas as pd
import shapely
from pyproj import CRS

from homerange.analysis.combining import on_one_plane
from homerange.analysis.means import animal_of
from homerange.core.arrays import Ints
from homerange.geometry.polygons import polygonal
from homerange.geometry.reprojection import reprojected
from homerange.results.home_range import HomeRange


def bounded(ranges: Sequence[HomeRange]) -> list[HomeRange]:
    """Those that belong on a map of the population. An unbounded range is only a wide ellipse."""
    return [each for each in ranges if each.has_area and each.status != "unbounded"]


@dataclass(frozen=True)
class Overlay:
    """The pieces into which the animals' isopleths cut the plane."""

    pieces: np.ndarray
    depths: Ints
    """How many animals use each."""
    animals: int
    level: float
    plane: CRS

    @classmethod
    def of(cls, ranges: Sequence[HomeRange], level: float) -> Self:
        ranges, parts = on_one_plane(ranges, [level]), defaultdict(list)
        for each in ranges:
            parts[animal_of(each)].append(each.shapes([level])[level])
        shapes = np.array([shapely.union_all(own) for own in parts.values()])
        lines = shapely.get_parts(shapely.union_all(shapely.boundary(shapes)))
        pieces = shapely.get_parts(shapely.polygonize(lines))
        inside = shapely.STRtree(shapely.point_on_surface(pieces)).query(shapes, "contains")[1]
        depths = np.bincount(inside, minlength=len(pieces))
        return cls(pieces, depths, len(shapes), level, ranges[0].crs)

    def sites(self, shares: Sequence[float], crs: CRS) -> geopandas.GeoDataFrame:
        """For each share, in percent, the ground that at least so many of the animals use."""
        rows = []
        for share in shares:
            least = math.ceil(share * self.animals / 100 - 1e-9)
            shape = polygonal(shapely.coverage_union_all(self.pieces[self.depths >= least]))
            drawn = None if shape.is_empty else reprojected(shape, self.plane, crs)
            rows.append((share, least, self.level, shape.area, drawn))
        columns = ["share", "animals", "level", "area_m2", "geometry"]
        return geopandas.GeoDataFrame(rows, columns=columns, crs=crs)

    def curve(self) -> pd.DataFrame:
        """The ground that k of the animals cover, as a mean over every choice of them."""
        ground = np.bincount(self.depths, shapely.area(self.pieces), self.animals + 1)
        counts, depths = np.arange(1, self.animals + 1), np.arange(self.animals + 1)
        # The chance that each animal drawn in turn is none of those that use a piece.
        misses = np.maximum(1 - depths / counts[::-1, None], 0)
        areas = (1 - misses.cumprod(axis=0)) @ ground
        added = np.diff(areas, prepend=0) / areas
        return pd.DataFrame(
            {"animals": counts, "level": self.level, "area_m2": areas, "added_share": added}
        )
