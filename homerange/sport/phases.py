"""Open play, touches and ball in play, under the names that each provider gives them."""

import re

import numpy as np
import pandas as pd

from homerange.core.arrays import Mask
from homerange.core.errors import InputError
from homerange.sport.match import Match, key

_SET_PIECE = re.compile(
    "corner|freekick|throwin|goalkick|kickoff|penalty(?!area|box)|setpiece|faceoff|freethrow"
)
_TOUCH = re.compile(
    "pass(?!ed|ive)|cross|shot(?!faced)|^goal$|takeon|dribble$|acceleration|receipt|"
    "reception|recovery|interception|clearance|block|tackle$|miscontrol|touch|dispossessed|"
    "balllost|save|^goalkeeper$|claim|punch|pickup|freekick|corner$|throwin|goalkick|^play$|"
    "ontheball|otherballaction|takeaway|giveaway|^ballout$"
)
_ALIVE = ("alive", "live", "in play", "in", "true", "yes", "1", "1.0")


def plainly_named(match: Match, name: str, *, tracking: bool) -> Mask:
    """The rows that one of the plain names stands for."""
    if name.endswith("possession"):
        return match.having("possession", name.split()[0])
    if name == "ball in play":
        return _ball_in_play(match, tracking=tracking)
    if name == "touches" and "touch" in match.labels:
        return match.having("touch", "true", "1", "1.0")
    if tracking or not match.kinds or (name == "touches" and "event" not in match.labels):
        raise InputError(
            f"Choosing {name} needs events with their types, and these rows have none. Add a "
            "column called event, or for tracking give `--where 'ball in play'`."
        )
    if name == "touches":
        return _fitting(match.labels["event"], _TOUCH)
    return set_pieces(match) ^ (name == "open play")


def set_pieces(match: Match) -> Mask:
    found = np.zeros(len(match.fixes), dtype=bool)
    for kind in match.kinds:
        found |= _fitting(kind, _SET_PIECE)
    # Metrica announces a set piece in a row with no position, and gives the kick as a plain pass.
    announced = found & np.isnan(match.fixes.x)
    if match.clock is not None and announced.any():
        groups = [match.labels[name].codes for name in ("match", "period") if name in match.labels]
        moments = pd.MultiIndex.from_arrays([match.clock.ticks, match.fixes.id.codes, *groups])
        found |= moments.isin(moments[announced & np.isfinite(match.clock.ticks)])
    return found | (match.from_corner_flag & match.doing("pass", "cross"))


def set_piece_note(match: Match) -> list[str]:
    """Corners and goal kicks pile up on one spot, which can outshine all of a player's play."""
    rows = set_pieces(match)[match.fixes.usable] if match.kinds else np.zeros(0, dtype=bool)
    note = "Set pieces are mapped too. To leave them out, give --where 'open play'."
    return [note] if rows.any() and not rows.all() else []


def _fitting(values: pd.Categorical, pattern: re.Pattern[str]) -> Mask:
    fits = [bool(pattern.search(key(name))) for name in values.categories]
    return np.asarray(np.array([*fits, False])[values.codes])


def _ball_in_play(match: Match, *, tracking: bool) -> Mask:
    if "ball_state" in match.labels:
        return match.having("ball_state", *_ALIVE)
    if tracking:
        raise InputError(
            "The data don't say when the ball is in play. Add a column called ball_state that "
            "holds alive or dead, or leave out --where."
        )
    return ~match.doing("ball out", "out", "card", "interruption", "stoppage", "corner awarded")
