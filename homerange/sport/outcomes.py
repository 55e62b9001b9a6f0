"""Which attempts succeeded: shots that scored, or else such events as completed passes."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from homerange.core.arrays import Mask
from homerange.options.fields import items
from homerange.run.grouping import text_labels
from homerange.sport.match import Match, key
from homerange.sport.setup import Setup

SHOTS = (
    *("shot", "shots", "goal", "miss", "post", "attempt saved", "shot on post", "shot on goal"),
    *("made shot", "missed shot", "missed shots", "saved shot", "blocked shot"),
    *("shot freekick", "shot penalty"),
)
"""Types of event. Some sources have one for each outcome."""
SUCCESS = re.compile(r"(.*target)?goal|made(shot)?|scored|success(ful)?|completed?|true|yes|y|1")


def with_successes(match: Match, setup: Setup) -> Match:
    """Among events of several types, only the shots are attempts, unless others were chosen."""
    shots, chosen = match.doing(*SHOTS) | match.only_shots, setup.selecting.events
    shooting = bool((shots & match.doing(*chosen) if chosen else shots).any())
    typed = {key(word) for word in items((setup.smoothing.outcome or "").partition("=")[2])}
    found = match
    for outcomes in _columns(match, setup, shooting=shooting):
        attempts: Mask = shots if shooting else np.asarray(outcomes.codes >= 0)
        counted = [
            name
            for name in outcomes[attempts].dropna().unique()
            if (key(name) in typed if typed else SUCCESS.fullmatch(key(name)))
        ]
        successes = np.where(attempts, outcomes.isin(counted), np.nan)
        found = replace(match, successes=successes, success_is=" or ".join(sorted(counted)))
        if 0 < successes[attempts].sum() < attempts.sum():
            break  # else it may be a column such as Opta's, which calls every shot a success
    return found


def _columns(match: Match, setup: Setup, *, shooting: bool) -> Iterator[pd.Categorical]:
    """Those that may hold the outcome, best first."""
    if setup.outcome_column:
        yield text_labels(match.fixes.columns[setup.outcome_column])
        return
    names = ("outcome", "detail", "event") if shooting else ("outcome",)
    yield from (match.labels[name] for name in names if name in match.labels)
