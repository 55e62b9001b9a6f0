"""CSV files that a spreadsheet opens without running anything."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

FORMULA = re.compile(r"[\t\r]|\s*[=+@-](?!\d+\.?\d*$)|\s*[=@]")


def write_table(table: pd.DataFrame, path: Path) -> None:
    table = table.copy(deep=False)
    for name, column in table.items():
        if column.dtype.kind == "O":
            risky = {value: _as_text(value) for value in column.unique() if _is_formula(value)}
            table[name] = column.astype(object).replace(risky) if risky else column
    table.rename(columns=_as_text).to_csv(path, index=False, lineterminator="\n")


def _is_formula(value: Any) -> bool:
    return isinstance(value, str) and bool(FORMULA.match(value))


def _as_text(value: Any) -> Any:
    return "'" + value if _is_formula(value) else value
