"""American football, whose direction of play is that of the offence in each play."""

from dataclasses import replace

import numpy as np
import pandas as pd

from homerange.core.arrays import Mask
from homerange.reading.table import Table
from homerange.sport.match import Match
from homerange.sport.possession import as_possession


def with_defences_turned(match: Match, table: Table) -> Match:
    """A defence faces the other way. The match must still hold the ball's rows."""
    if (offence := match.leftward) is None or not (play := table.first("play")):
        return match
    possession = match.labels.get("possession")
    if possession is not None and list(possession.categories) == ["in", "out"]:
        return replace(match, leftward=offence != (possession.codes == 1))
    if "team" not in match.labels or match.clock is None:
        return match
    leftward, known = _lined_up_on_the_right(match, table.labels(play))
    possession = as_possession(leftward == offence, known)
    if not known.all():
        match = match.noting(
            "Some plays hold one team and no ball, so that team is taken to be the offence. Add a "
            "column called possession_team if it is not."
        )
    return replace(
        match,
        leftward=np.where(known, leftward, offence),
        labels=match.labels | {"possession": possession},
    )


def _lined_up_on_the_right(match: Match, play: pd.Categorical) -> tuple[Mask, Mask]:
    """Whether each row's team began the play to the right of all else, and whether that shows."""
    assert match.clock is not None
    game = match.labels["match"].codes if "match" in match.labels else 0
    rows = pd.DataFrame({"game": game, "play": play.codes, "team": match.labels["team"].codes})
    rows["time"] = match.clock.ticks
    rows["snap"] = rows["time"].where(match.doing("ball_snap", "snap_direct"))
    plays = rows.groupby(["game", "play"])
    start = plays["snap"].transform("min").fillna(plays["time"].transform("min"))
    rows["x"] = np.where(rows["time"] == start, match.fixes.x, np.nan)
    own = rows.groupby(["game", "play", "team"])["x"].transform("mean")
    ahead = (own - rows.groupby(["game", "play"])["x"].transform("mean")).to_numpy()
    return ahead > 0, (np.abs(ahead) > 1e-9) | (rows["team"] < 0).to_numpy()
