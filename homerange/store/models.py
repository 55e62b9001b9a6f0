"""The fitted movement models as a table."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from homerange.movement.model import Model
from homerange.results import HomeRange


def model_table(ranges: Iterable[HomeRange]) -> pd.DataFrame:
    """One row per id and model tried. The chosen one, first, has its time scales in seconds."""
    return pd.DataFrame(
        {"id": each.id, **row} for each in ranges if each.model for row in _rows(each.model)
    )


def _rows(model: Model) -> list[dict[str, Any]]:
    best = model.aicc[model.name]
    rows = [
        {"model": name, "aicc": aicc, "delta_aicc": aicc - best}
        for name, aicc in model.aicc.items()
    ]
    for name in ("tau_position", "tau_velocity"):
        if tau := getattr(model, name):
            rows[0] |= {f"{name}_s": tau.estimate, f"{name}_low": tau.low, f"{name}_high": tau.high}
    return rows
