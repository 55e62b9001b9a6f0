"""CSV files that a spreadsheet opens without running anything."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import pandas as pd

FORMULA = re.compile(r"[\t\r]|\s*[=+@-](?!\d+\.?\d*$)|\s*[=@]")


def write_table(table: pd.DataFrame, path: Path, encoding: str = "utf-8") -> None:
    table = table.copy(deep=False)
    for name, column in table.items():
        if column.dtype.kind == "O":
            risky = {value: _as_text(value) for value in column.unique() if _is_formula(value)}
            table[name] = column.astype(object).replace(risky) if risky else column
    table.rename(columns=_as_text).to_csv(path, index=False, lineterminator="\n", encoding=encoding)


def read_table(path: Path, text: Collection[str]) -> pd.DataFrame:
    """A table as `write_table` was given it. The columns in `text` are never numbers or null."""
    table = pd.read_csv(path, dtype=dict.fromkeys(text, str), keep_default_na=False, na_values=[""])
    for name in table.columns.intersection(list(text)):
        table[name] = table[name].fillna("").map(_as_given).astype(str)
    return table.rename(columns=_as_given)


def _as_given(value: str) -> str:
    return value[1:] if value.startswith("'") and _is_formula(value[1:]) else value


def _is_formula(value: Any) -> bool:
    return isinstance(value, str) and bool(FORMULA.match(value))


def _as_text(value: Any) -> Any:
    return "'" + value if _is_formula(value) else value
