"""A column of weights for the fixes."""

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes


def weighted(fixes: Fixes, column: str | None) -> tuple[Fixes, Floats | None]:
    """A column's numbers, and the table with the rows that have none excluded."""
    if column is None:
        return fixes, None
    weights = pd.to_numeric(fixes.columns[column], errors="coerce").to_numpy(float, na_value=np.nan)
    if (weights < 0).any() or not np.isfinite(weights).any():
        raise InputError(
            f"The weights in {column!r} must be numbers, and none may be negative. "
            "Correct them, or name another column with --weights."
        )
    return fixes.exclude(~np.isfinite(weights), "missing_weight"), weights
