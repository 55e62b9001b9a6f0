"""Several tables of fixes as one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from homerange.arrays import Times
from homerange.errors import InputError
from homerange.fixes import Fixes
from homerange.projection import transform
from homerange.reading.dates import NO_TIME


def combine(parts: Sequence[Fixes]) -> Fixes:
    """The rows of all the parts in order, in the coordinate system of the first."""
    parts = [part for part in parts if len(part)] or parts[:1]
    if len(parts) == 1:
        return parts[0]
    crs = next((part for part in parts if part.usable.any()), parts[0]).crs
    moved = [
        transform(part.x, part.y, part.crs, crs) if np.isfinite(part.x).any() else (part.x, part.y)
        for part in parts
    ]
    errors = [np.zeros(len(part)) if part.error is None else part.error for part in parts]
    fixes = Fixes(
        x=np.concatenate([x for x, _ in moved]),
        y=np.concatenate([y for _, y in moved]),
        crs=crs,
        id=_union([part.id for part in parts]),
        time=_times(parts),
        error=np.concatenate(errors) if any(part.error is not None for part in parts) else None,
        excluded=_union([part.excluded for part in parts]),
        file=_union([part.file for part in parts]),
        row=np.concatenate([part.row for part in parts]),
        columns=pd.concat([part.columns for part in parts], ignore_index=True),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
    )
    return fixes.exclude(~(np.isfinite(fixes.x) & np.isfinite(fixes.y)), "impossible_position")


def _union(parts: list[pd.Categorical]) -> pd.Categorical:
    alike = [part.rename_categories(part.categories.astype(str)) for part in parts]
    return union_categoricals(alike, sort_categories=True)


def _times(parts: Sequence[Fixes]) -> Times | None:
    timed = [part for part in parts if part.time is not None]
    if not timed:
        return None
    for part in parts:
        if part.time is None and part.usable.any():
            raise InputError(
                f"{timed[0].file[0]} has times and {part.file[0]} has none. "
                "Run them apart, or give --time none."
            )
    return np.concatenate([np.full(len(p), NO_TIME) if p.time is None else p.time for p in parts])
