"""Change a table of edits or of stays, and write it as --edits or --stays reads it."""

from pathlib import Path
from typing import Any

import pandas as pd

from homerange.reading.edits import COLUMNS
from homerange.reading.stays import COLUMNS as STAY_COLUMNS
from homerange.store.tables import write_table


def no_edits() -> pd.DataFrame:
    return pd.DataFrame(columns=list(COLUMNS))


def with_fixes(edits: pd.DataFrame, action: str, fixes: pd.DataFrame) -> pd.DataFrame:
    """Exclude or restore these fixes, in place of what was said of them before."""
    both = _joined(edits, fixes.assign(action=action))
    return both[both["row"].isna() | ~both.duplicated(["file", "row", "x", "y"], keep="last")]


def with_window(edits: pd.DataFrame, id: str, start: str | None, end: str | None) -> pd.DataFrame:
    """Keep this time of one animal, in place of its earlier windows. With neither end, keep all."""
    edits = edits[~(_of_animal(edits, id) & (edits["action"] == "keep"))]
    ends = {"start": pd.to_datetime([start or ""]), "end": pd.to_datetime([end or ""])}
    return (
        _joined(edits, pd.DataFrame({"action": "keep", "id": id, **ends}))
        if start or end
        else edits
    )


def with_animals(edits: pd.DataFrame, ids: list[str], *, wanted: bool) -> pd.DataFrame:
    whole = (edits["action"] == "exclude") & edits["start"].isna() & edits["end"].isna()
    edits = edits[~(whole & _of_animal(edits, *ids))]
    return edits if wanted else _joined(edits, pd.DataFrame({"action": "exclude", "id": ids}))


def no_stays() -> pd.DataFrame:
    return pd.DataFrame(columns=list(STAY_COLUMNS))


def with_stays(stays: pd.DataFrame, id: str, own: list[dict[str, Any]] | None) -> pd.DataFrame:
    """Give one animal these stays. With none it has one range, and with None they are found."""
    others = stays[~stays["id"].isin([id, f"'{id}"])]
    if own is None:
        return others
    rows = pd.DataFrame(own or [{"stay": 1, "kind": "range", "start": None, "end": None}])
    rows = rows.assign(id=id, **{name: pd.to_datetime(rows[name]) for name in ("start", "end")})
    return pd.concat([others, rows] if len(others) else [rows])[list(STAY_COLUMNS)]


def write_dated(edits: pd.DataFrame, path: Path) -> None:
    """It states its encoding and its times' zone, so that the input's options don't change it."""
    times = {
        name: ["" if pd.isna(time) else f"{time.isoformat()}Z" for time in edits[name]]
        for name in ("start", "end")
    }
    write_table(edits.assign(**times), path, "utf-8-sig")


def _of_animal(edits: pd.DataFrame, *ids: str) -> pd.Series:
    return edits["row"].isna() & edits["id"].isin([*ids, *(f"'{id}" for id in ids)])


def _joined(edits: pd.DataFrame, more: pd.DataFrame) -> pd.DataFrame:
    parts = [edits, more] if len(edits) else [more]
    return pd.concat(parts, ignore_index=True).reindex(columns=list(COLUMNS))
