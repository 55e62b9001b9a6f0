"""Players' positions to heat maps: a home range on a fixed grid, walled in by the pitch."""

from homerange.sport.pitch import Pitch
from homerange.sport.plan import SETS
from homerange.sport.study import heatmap_study

__all__ = ["SETS", "Pitch", "heatmap_study"]
