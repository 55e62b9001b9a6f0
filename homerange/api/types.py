"""The kinds of value that the public calls take."""

from collections.abc import Sequence
from datetime import timedelta
from os import PathLike
from typing import Protocol

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray
from pyproj import CRS


class Trajectories(Protocol):
    """A movingpandas trajectory, or a collection of them."""

    def to_point_gdf(self) -> object: ...


class Dataset(Protocol):
    """A kloppy dataset."""

    @property
    def records(self) -> object: ...

    @property
    def metadata(self) -> object: ...


File = str | PathLike[str]
Table = File | pd.DataFrame
Relocations = Table | pd.Series | Trajectories
Layers = File | pd.DataFrame | pd.Series | Sequence[File | pd.DataFrame | pd.Series]
Polygons = Table | pd.Series | shapely.Geometry | Sequence[shapely.Geometry]
CRSLike = CRS | str | int
Names = str | Sequence[str]
Levels = float | Sequence[float] | NDArray[np.number]
Duration = str | timedelta
