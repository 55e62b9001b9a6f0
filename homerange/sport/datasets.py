"""From a kloppy dataset, in any of its coordinate systems and orientations, to a match."""

import math
import re
from array import array
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from homerange.core.arrays import Floats, Ints, Mask
from homerange.core.errors import InputError
from homerange.reading.columns.names import require_column
from homerange.reading.columns.positions import Positions
from homerange.reading.parse.labels import labels
from homerange.reading.table import Table
from homerange.sport.coordinates import SYSTEMS, System, to_metres
from homerange.sport.match import Match, screened
from homerange.sport.pitch import Pitch
from homerange.sport.spells import moments, positions_and_bench
from homerange.sport.squads import listed_players
from homerange.sport.tables import PLAYER, carried, to_match

# kloppy puts these where the ball was, or nowhere, and gives them a player all the same.
ELSEWHERE = ("ball_out", "card")
_RECORD_LABELS = ("period", "event", "detail", "owner", "ball_state")
_SAME_SYSTEM = {"statsperform": "opta"}


def is_dataset(source: Any) -> bool:
    return hasattr(source, "records") and hasattr(source, "metadata")


def read_dataset(
    dataset: Any,
    pitch: Pitch,
    keep: Collection[str],
    *,
    benches: bool,
    file: str = "kloppy dataset",
    positions: Mapping[str, str] | None = None,
) -> Match:
    """The pitch takes the dataset's size unless it has been given one."""
    metadata, kind = dataset.metadata, dataset.dataset_type.name
    if kind not in ("EVENT", "TRACKING") or not len(dataset.records):
        raise InputError(f"{file} holds no events or frames. Check that its files belong together.")
    size, tracking = metadata.pitch_dimensions, kind == "TRACKING"
    if not pitch.sized and size.pitch_length and size.pitch_width:
        pitch = replace(pitch, length=float(size.pitch_length), width=float(size.pitch_width))
    record, who, players, x, y, speed = _points(dataset, tracking=tracking)
    records = _about_records(dataset, tracking=tracking)
    when = moments(records["period"].to_numpy(float), records["seconds"].to_numpy(float))
    position, benched = positions_and_bench(players, who, when[record], positions or {})
    table = _as_table(records, record, players, who, keep)
    table = replace(table, file=file, stem=str(metadata.game_id or file))
    system = _system(metadata, tracking=tracking)
    match = to_match(
        table, Positions(*to_metres(x, y, system, pitch), crs=pitch.crs), pitch, PLAYER, keep
    )
    note = f"Read by kloppy: {kind.lower()} data from {metadata.provider}."
    match = replace(
        match,
        fixes=replace(match.fixes, notes=(note,)),
        squad=listed_players(dataset, _unescaped, positions or {}),
        labels=match.labels | ({"position": position} if len(position.categories) else {}),
        device=("the provider's speeds", speed) if (speed > 0).any() else None,
        tracking=tracking,
        acting=metadata.orientation.name == "ACTION_EXECUTING_TEAM" and not tracking,
    )
    match = match.exclude(match.having("period", "5"), "shootout")
    match = screened(match, replace(system, acting=match.acting)).exclude(
        match.doing(*ELSEWHERE), "not_in_play"
    )
    if tracking and benches:
        match = match.exclude(benched, "on_bench")
    return replace(match, leftward=_leftward(dataset, record, who, players))


def _as_table(
    records: pd.DataFrame, record: Ints, players: list[Any], who: Ints, keep: Collection[str]
) -> Table:
    """A row for each point, with the columns of its record and of its player."""
    # The role of event covers its details too, which a column of that name would hide.
    header = [name for name in records.columns if name not in ("event", "owner")]
    columns: dict[str, Any] = {name: labels(records[name])[record] for name in _RECORD_LABELS}
    columns |= {name: labels(column)[who] for name, column in _about(players).items()}
    if "result" in header:
        columns["outcome"] = labels(records["result"])[record]
    columns["time"] = pd.to_timedelta(records["seconds"], unit="s").dt.round("us").array[record]
    roles = {name: [name] for name in columns}
    for name in (require_column(wanted, header) for wanted in carried(keep, header)):
        if name not in columns:
            columns[name] = records[name].array[record]
    cells = {name: pd.Series(values, name=name) for name, values in columns.items()}
    return Table(header=header, cells=cells, rows=record + 1, roles=roles)


def _points(
    dataset: Any, *, tracking: bool
) -> tuple[Ints, Ints, list[Any], Floats, Floats, Floats]:
    """Each point's record and player, the players, the coordinates and the speeds."""
    values = array("d")
    numbers: dict[int, int] = {}
    players: list[Any] = []
    for at, record in enumerate(dataset.records):
        for player, point, speed in _positions(record, tracking=tracking):
            if (number := numbers.get(id(player))) is None:
                number = numbers[id(player)] = len(players)
                players.append(player)
            known = point is not None and point.x is not None and point.y is not None
            place = (point.x, point.y) if known else (math.nan, math.nan)
            values.extend((at, number, *place, math.nan if speed is None else speed))
    record, who, x, y, speed = np.array(values).reshape(-1, 5).T
    return record.astype(np.int32), who.astype(np.int32), players, x, y, speed


def _positions(record: Any, *, tracking: bool) -> Iterator[tuple[Any, Any, Any]]:
    if not tracking:
        yield from ((player, record.coordinates, None) for player in _involved(record))
        return
    for player, data in record.players_data.items():
        # SkillCorner gives a new name to each short track that it can't identify.
        yield None if "_anon_" in str(player.player_id) else player, data.coordinates, data.speed


def _involved(event: Any) -> list[Any]:
    """Sportec writes a duel once, with a winner and a loser, and kloppy gives it to neither."""
    raw = event.raw_event
    if event.player is not None or not isinstance(raw, dict):
        return [event.player]
    ids = [raw[side] for side in ("Winner", "Loser") if side in raw]
    teams = event.dataset.metadata.teams if ids else ()
    return [p for team in teams for p in team.players if p.player_id in ids] or [None]


def _unescaped(name: str) -> str:
    """Wyscout's open data spells accents out, as in San\\u00e9."""
    return re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), name)


def _team_name(team: Any) -> str | None:
    return None if team is None else team.name or str(team.ground)


def _about(players: list[Any]) -> dict[str, pd.Series]:
    columns = {
        "player": [_unescaped(str(p or "")) for p in players],
        "team": [p and _team_name(p.team) for p in players],
        "number": [p and p.player_id for p in players],
        "role": [p and p.starting_position and str(p.starting_position) for p in players],
    }
    return {name: pd.Series(values, dtype=object) for name, values in columns.items()}


def _about_records(dataset: Any, *, tracking: bool) -> pd.DataFrame:
    """The columns that can be grouped or weighted by."""
    rows = []
    for record in dataset.records:
        row = {
            "period": record.period and record.period.id,
            "seconds": record.timestamp.total_seconds(),
            "ball_state": record.ball_state and record.ball_state.value,
            "ball_owning_team": record.ball_owning_team and record.ball_owning_team.name,
            "owner": _team_name(record.ball_owning_team),
            "event": None if tracking else record.event_name,
            "detail": None,
        }
        if not tracking:
            ways = (q.value for q in record.qualifiers or () if "SetPiece" in type(q).__name__)
            row["detail"] = next((way.name.lower() for way in ways), None)
            row["result"] = record.result and record.result.name.lower()
            row |= {item.name: item.value for item in record.statistics or ()}
        rows.append(row)
    return pd.DataFrame(rows)


def _system(metadata: Any, *, tracking: bool) -> System:
    size, provider = metadata.pitch_dimensions, str(metadata.provider)
    x, y = (size.x_dim.min, size.x_dim.max), (size.y_dim.min, size.y_dim.max)
    if None in (*x, *y):
        raise InputError("The dataset doesn't give the pitch's size. Load it with its metadata.")
    downward = metadata.coordinate_system.vertical_orientation.name == "TOP_TO_BOTTOM"
    own = SYSTEMS.get(_SAME_SYSTEM.get(provider, provider), System())
    return System(
        x=x,
        y=y[::-1] if downward else y,
        depths=(size.six_yard_length, size.penalty_spot_distance, size.penalty_area_length),
        widths=(size.penalty_area_width, size.six_yard_width, size.goal_width),
        placeholders=() if tracking else own.placeholders,
    )


def _leftward(dataset: Any, record: Ints, who: Ints, players: list[Any]) -> Mask | None:
    """The points whose team attacks to the left, if the dataset says."""
    from kloppy.domain import AttackingDirection
    from kloppy.exceptions import OrientationError

    orientation = dataset.metadata.orientation
    if orientation.name == "NOT_SET":
        return None

    def home_goes_left(item: Any) -> bool:
        acting = getattr(item, "team", None) or item.ball_owning_team
        try:
            way = AttackingDirection.from_orientation(
                orientation, item.period, item.ball_owning_team, acting
            )
        except (OrientationError, ValueError):  # a shootout, or a record that is no team's
            return False
        return bool(way == AttackingDirection.RTL)

    home_left = np.array([home_goes_left(item) for item in dataset.records])
    away = np.array([bool(p and p.team and p.team.ground.name == "AWAY") for p in players], bool)
    return np.asarray(home_left[record] != away[who])
