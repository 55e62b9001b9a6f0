"""Whether each row's own team has the ball: `in` or `out` of possession."""

from dataclasses import replace

import numpy as np
import pandas as pd

from homerange.core.arrays import Mask
from homerange.core.errors import InputError
from homerange.reading.columns.vocabulary import words
from homerange.reading.parse.labels import from_codes
from homerange.reading.table import Table
from homerange.sport.match import Match, key

_IN = words("in inpossession ip true yes 1 offense offence attack attacking")
_OUT = words("out outofpossession oop false no 0 defense defence defending")
_NOBODY = words("na nan none null neutral contested dead loose")
_CONTROLLED = words("pass cross shot carry take_on dribble free_kick set_piece play")


def as_possession(has_ball: Mask, known: Mask) -> pd.Categorical:
    return from_codes(np.where(known, ~has_ball, -1).astype(np.int8), ["in", "out"])


def read_possession(table: Table) -> pd.Categorical | None:
    """From a column that names the team with the ball, or says whether it is the row's own."""
    for name in table.candidates("owner"):
        owner = table.labels(name)
        for team in table.candidates("team"):
            if (found := _compared(owner, table.labels(team))) is not None:
                return found
        said = [key(word) for word in owner.categories]
        if said and set(said) <= {*_IN, *_OUT, *_NOBODY}:
            codes = [0 if word in _IN else 1 if word in _OUT else -1 for word in said]
            return from_codes(np.array([*codes, -1], np.int8)[owner.codes], ["in", "out"])
    own = [name for name in table.candidates("owner") if key(name) == "possession"]
    return table.labels(own[0]) if own else None


def _compared(owner: pd.Categorical, team: pd.Categorical) -> pd.Categorical | None:
    """None unless the two columns call the teams by the same names."""
    teams, owners = ([_plain(name) for name in each.categories] for each in (team, owner))
    places = {name: at for at, name in enumerate(dict.fromkeys(teams))}
    # A file of one team names its opponents only as owners.
    codes = [places.get(n, -1 if n in (*_NOBODY, "0", "-1") else len(places)) for n in owners]
    has = np.array([*codes, -1], np.int32)[owner.codes]
    own = np.array([*map(places.get, teams), -1], np.int32)[team.codes]
    known = (has >= 0) & (own >= 0)
    # Numbered spells of possession meet a team's number now and then.
    if np.count_nonzero(known & (has < len(places))) <= np.count_nonzero(known) / 20:
        return None
    return as_possession(has == own, known)


def _plain(name: str) -> str:
    name = name.removesuffix(".0")
    return name if name == "-1" else key(name)


def with_possession(match: Match, *, tracking: bool) -> Match:
    """Where events don't say, the ball is with the team that last passed, carried or shot it."""
    if "possession" in match.labels:
        return match
    team, controlled = match.labels.get("team"), match.doing(*_CONTROLLED)
    if tracking or team is None or len(np.unique(team.codes[controlled])) < 2:
        raise InputError(
            "The data don't say which team has the ball. Add a column called ball_owning_team "
            "that names the teams as the column of teams does, or one called possession that "
            "holds in or out."
        )
    rows = pd.DataFrame({"owner": np.where(controlled & (team.codes >= 0), team.codes, np.nan)})
    if match.clock is not None:
        rows = rows.iloc[np.argsort(match.clock.ticks, kind="stable")]
    spells = [pd.Series(match.labels[n].codes) for n in ("match", "period") if n in match.labels]
    owner = (rows.groupby(spells) if spells else rows).ffill()["owner"].sort_index().to_numpy()
    found = as_possession(owner == team.codes, np.isfinite(owner) & (team.codes >= 0))
    return replace(match, labels=match.labels | {"possession": found}).noting(
        "Possession: the file doesn't give it, so the ball is taken to be with the team that last "
        "passed, carried or shot it."
    )
