"""Several tables of fixes as one."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from homerange.core.arrays import Times
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.geometry.projection import transform
from homerange.reading.parse.dates import NO_TIME
from homerange.reading.parse.labels import from_codes


def combine(parts: Sequence[Fixes]) -> Fixes:
    """The rows of all the parts in order, in the coordinate system of the first."""
    parts = [part for part in parts if len(part)] or parts[:1]
    if len(parts) == 1:
        return parts[0]
    _refuse_namesakes(parts)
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
        pooled=next((part.pooled for part in parts if part.pooled), None),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
    )
    return fixes.exclude(~(np.isfinite(fixes.x) & np.isfinite(fixes.y)), "impossible_position")


def _refuse_namesakes(parts: Sequence[Fixes]) -> None:
    """Files of one name in different folders may be one animal or several."""
    named = Counter(
        part.file[0]
        for part in parts
        if len(part.id.categories) == 1 and str(part.file[0]).startswith(f"{part.id[0]}.")
    )
    for name, count in named.items():
        if count > 1:
            raise InputError(
                f"{count} files are called {name} and have no column of ids, so they could be one "
                "animal or several. Give each file a name of its own, or add a column called id."
            )


def _union(parts: list[pd.Categorical]) -> pd.Categorical:
    alike = [from_codes(part.codes, list(part.categories)) for part in parts]
    return union_categoricals(alike, sort_categories=True)


def _times(parts: Sequence[Fixes]) -> Times | None:
    timed = [part for part in parts if part.time is not None]
    if not timed:
        return None
    for part in parts:
        if part.time is None and part.usable.any():
            raise InputError(
                f"{timed[0].file[0]} has times and {part.file[0]} has none. "
                "Run them separately, or ignore all times with `--time none`."
            )
    return np.concatenate([np.full(len(p), NO_TIME) if p.time is None else p.time for p in parts])
