"""Several tables of fixes as one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from homerange.core.arrays import Times
from homerange.core.errors import InputError
from homerange.core.fixes import Fixes
from homerange.geometry.projection import transform
from homerange.reading.columns.evidence import Evidence, taking_turns
from homerange.reading.columns.names import listed
from homerange.reading.columns.positions import Positions
from homerange.reading.parse.dates import NO_TIME
from homerange.reading.parse.labels import from_codes, joined, replaced, uniform
from homerange.reading.walks import Walk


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
        id_kind=parts[0].id_kind,
        taken=parts[0].taken,
        study=_studies(parts),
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


def _studies(parts: Sequence[Fixes]) -> pd.Categorical | None:
    if all(part.study is None for part in parts):
        return None
    return _union([uniform(len(p), "") if p.study is None else p.study for p in parts])


def apart_by_study(fixes: Fixes) -> Fixes:
    """Add the study to each name that several studies use: Movebank's are unique only in one."""
    if fixes.study is None or len(fixes.study.categories) < 2:
        return fixes
    named = np.asarray((fixes.study != "") & (fixes.id != ""))
    pairs = pd.DataFrame({"id": fixes.id[named], "study": fixes.study[named]}).drop_duplicates()
    shared = sorted(set(pairs["id"][pairs["id"].duplicated()]))
    if not shared:
        return fixes
    ids = replaced(
        fixes.id, named & fixes.id.isin(shared), joined(fixes.id, fixes.study, "{} ({})")
    )
    note = f"These names occur in several studies, and are one animal in each: {listed(shared)}."
    return replace(fixes, id=ids, notes=(*fixes.notes, note))


def refuse_jumbled_files(fixes: Fixes) -> None:
    """Files may each hold a sound track, under an id that they use for different animals."""
    if fixes.time is None or fixes.pooled or len(fixes.file.categories) < 2:
        return
    rows = np.flatnonzero(fixes.usable)
    ids, files = fixes.id.codes[rows], fixes.file.codes[rows]
    last_file = np.zeros(len(fixes.id.categories), dtype=files.dtype)
    last_file[ids] = files
    rows = rows[np.isin(ids, np.unique(ids[files != last_file[ids]]))]
    if not len(rows):
        return
    positions = Positions(fixes.x, fixes.y, crs=fixes.crs)
    walk = Walk.of(positions, rows, fixes.id.codes[rows], fixes.time[rows].view(np.int64) / 1e6)
    if taking_turns(walk, fixes.file, herds=False, like_ids=False) > Evidence.POSSIBLE:
        for row in walk.rows[walk.jumbled()[0][:1]]:
            names = fixes.file[fixes.id == fixes.id[row]].unique()
            raise InputError(
                f"The files {listed(names)} put {fixes.id[row]!r} in different places over the "
                "same time, so it seems to be several animals. Give each its own id, or name the "
                "animals after their files with `--id none`."
            )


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
