"""Options for heat maps."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args

from homerange.core.errors import InputError
from homerange.core.paths import exists
from homerange.options.choices import CoordinatesName, ProviderName
from homerange.options.conditions import where_text
from homerange.options.estimating import KERNELS, names, parse_lengths, parse_levels
from homerange.options.fields import Options, items, one_of, option, positive
from homerange.options.reading import encoding_option, layer_option
from homerange.options.saving import parse_formats
from homerange.options.speeds import NAMED, speed_texts

SPORTS = (
    "football",
    "futsal",
    "basketball",
    "nba",
    "ice_hockey",
    "field_hockey",
    "handball",
    "rugby",
    "american_football",
    "tennis",
)
COORDINATES, PROVIDERS = get_args(CoordinatesName), get_args(ProviderName)
WAYS = ("right", "left", "north", "south", "east", "west")
_SPELLINGS = {"meters": "metres", "m": "metres", "centered": "centred"}
MOMENT = r"\d+(?::[0-5]?\d){0,2}(?:\.\d+)?"


def _coordinates(value: Any) -> str:
    if ".." in (text := str(value).replace(" ", "")):
        ends = re.fullmatch(r"{0}\.\.{0},{0}\.\.{0}".format(r"(-?\d+(?:\.\d+)?)"), text)
        if not ends or float(ends[1]) == float(ends[2]) or float(ends[3]) == float(ends[4]):
            raise ValueError(
                "give x at the left and right goal lines, then y at the lower and upper "
                "touchlines, as in 0..100,100..0"
            )
        return text
    word = re.sub(r"[\W_]", "", str(value).lower())
    return str(one_of(*COORDINATES)(_SPELLINGS.get(word, word)))


def _provider(value: Any) -> str:
    return str(one_of(*PROVIDERS)(re.sub(r"[\W_]", "", str(value))))


def _paths(value: Any) -> tuple[Any, ...]:
    whole = isinstance(value, os.PathLike) or (isinstance(value, str) and exists(value))
    return (value,) if whole else items(value)


def _attacking(value: Any) -> str:
    """`auto`, `none`, or a way for each period, after a team's name and `=` if there is one."""
    if isinstance(value, Mapping):
        if len(value) != 1:
            raise ValueError(
                "name only one team, since the other attacks in the opposite direction"
            )
        value = "".join(f"{team}={','.join(items(ways))}" for team, ways in value.items())
    team, equals, listed = (value if isinstance(value, str) else ",".join(value)).rpartition("=")
    ways = [way.lower() for way in items(listed)]
    if not (ways and set(ways) <= set(WAYS)) and (equals or ways not in (["auto"], ["none"])):
        raise ValueError(
            "give right or left for the whole file, one for each period as in right,left or "
            "Home=right,left, or none; with --corners, north, south, east or west"
        )
    return team.strip() + equals + ",".join(ways)


def _moment(value: Any) -> str:
    if not re.fullmatch(MOMENT, text := str(value).strip()):
        raise ValueError("give minutes, such as 60, or a time on the file's clock, such as 15:30")
    return text


def _periods(value: Any) -> tuple[str, ...]:
    """Either names of periods, or spans, which are returned as `START..END`."""
    typed = [
        "..".join(map(str, item)) if isinstance(item, tuple | list) else str(item)
        for item in items(value)
    ]
    spans = [re.fullmatch(rf"({MOMENT}) *(?:\.\.|-|–) *({MOMENT})", item) for item in typed]
    if not any(spans) and not any(":" in item or ".." in item for item in typed):
        return tuple(typed)
    if not all(spans):
        raise ValueError(
            "give the periods to keep, as in 1,2, or when each starts and ends, as in "
            "15:00..15:47,16:02..16:50"
        )
    return tuple(f"{span[1]}..{span[2]}" for span in spans if span)


def _bandwidth(value: Any) -> Any:
    if isinstance(value, str) and value.strip()[:1].isalpha():
        if value.strip().lower() != "auto":
            raise ValueError(
                "give a distance in metres, such as 3, so that all maps are smoothed alike"
            )
        return "auto"
    return parse_lengths(value)


def _zone_grid(value: Any) -> str:
    typed = value if isinstance(value, str) else "x".join(map(str, items(value)))
    found = re.fullmatch(r"(\d+) *[x×,] *(\d+)", typed.strip().lower())
    if not (found and all(1 <= int(count) <= 12 for count in found.groups())):
        raise ValueError("give the zones along and across the pitch, up to 12 each, as in 6x3")
    return f"{int(found[1])}x{int(found[2])}"


@dataclass(frozen=True, kw_only=True)
class Playing(Options):
    """The pitch, and how the input lies on it."""

    pitch: Any = option(
        None,
        f"One of {', '.join(SPORTS)}; a size in metres, as 100x64 or futsal:38x20; or a file "
        "with a polygon. Default: football.",
        "PITCH",
    )
    coordinates: str | None = option(
        None,
        f"The coordinates that a table's x and y are in: {', '.join(COORDINATES)}; or x at "
        "the left and right goal lines and y at the lower and upper touchlines, as 0..100,100..0. "
        "Default: those of a source that its columns show, else metres from a corner.",
        "NAME",
        _coordinates,
    )
    provider: str | None = option(
        None, f"Read a data provider's own files: {', '.join(PROVIDERS)}.", "NAME", _provider
    )
    meta: tuple[Any, ...] = option(
        (), "The provider's match or line-up files, with commas between.", "FILE", _paths
    )
    corners: Any = option(
        None,
        "For GPS data: a file with the positions of the pitch's four corners, in any order.",
        "FILE",
    )
    attacking: str = option(
        "auto",
        "The direction of attack in the file: right or left, or one for each period, as in "
        "right,left or Home=right,left. With --corners, use north, south, east or west. Give "
        "none to map the positions as they are. Default: worked out from the file.",
        "DIRECTIONS",
        _attacking,
    )
    substitutions: Any = option(
        None,
        "A table of when players were on the pitch, with columns player, on and off; or none to "
        "count time on the bench as play. Default: from the provider or the track.",
        "FILE",
    )
    crop: bool = option(True, "Show only the part of the pitch that a small-sided game used.")
    x: str | None = option(None, "The column of positions along the pitch.", "COLUMN", str)
    y: str | None = option(None, "The column of positions across the pitch.", "COLUMN", str)
    time: str | None = option(
        None, "The column of times, or none to count every row alike.", "COLUMN", str
    )
    id: str | None = option(
        None,
        "The column that names the player, or none to name each player after their file.",
        "COLUMN",
        str,
    )
    crs: Any = option(
        None,
        "The coordinate system of GPS data and corners that are not longitude and latitude, such "
        "as EPSG:32633.",
        "CRS",
    )
    layer: str | None = layer_option()
    encoding: str | None = encoding_option()

    def __post_init__(self) -> None:
        super().__post_init__()
        given = [self.coordinates, self.provider, self.corners]
        if sum(value is not None for value in given) > 1:
            raise InputError(
                "--coordinates, --provider and --corners each say how positions lie on the pitch. "
                "Give only one of them."
            )
        if self.meta and not self.provider:
            raise InputError(
                "--meta is for a data provider's files. Name the provider too, as in "
                "`--provider statsbomb`."
            )
        if self.provider and (self.x or self.y or self.time or self.id or self.layer):
            raise InputError(
                "--x, --y, --time, --id and --layer are for tables, and can't be used with "
                "--provider. Leave them out."
            )


@dataclass(frozen=True, kw_only=True)
class Selecting(Options):
    """Which points are used, and which share a map."""

    by: tuple[str, ...] = option(
        ("player",),
        "Make a map for each player, team, period, match, event, position, possession (in and "
        "out), speed, or value of a column. Combine them with commas, as in player,period.",
        "LIST",
        names,
    )
    players: tuple[str, ...] = option(
        (), "Map only these players, with commas between. Part of a name will do.", "LIST", names
    )
    teams: tuple[str, ...] = option((), "Map only these teams, with commas between.", "LIST", names)
    events: tuple[str, ...] = option(
        (), "Map only these types of event, as in pass,shot.", "LIST", names
    )
    where: str | None = option(
        None,
        "Map only the rows that meet a condition on any column, as in 'xG>0.1 and result!=goal', "
        "or that are open play, set pieces, touches, ball in play, in possession or out of "
        "possession.",
        "CONDITION",
        where_text,
    )
    speed: tuple[str, ...] = option(
        (),
        f"Map only the time at these speeds: {', '.join(NAMED)}; the least speed in metres a "
        "second, as 5.5; or a band, as 4..5.5 or 20..25km/h. With --by speed, each has a map.",
        "BANDS",
        speed_texts,
    )
    periods: tuple[str, ...] = option(
        (),
        "Map only these periods, as in 1,2. If the file has none, say when each starts and ends, "
        "as in 15:00..15:47,16:02..16:50.",
        "LIST",
        _periods,
    )
    start: str | None = option(
        None, "Leave out play before this minute (60) or clock time (15:30).", "TIME", _moment
    )
    end: str | None = option(
        None, "Leave out play from this minute (75) or clock time (16:45) on.", "TIME", _moment
    )

    @property
    def spans(self) -> list[list[str]]:
        """The start and end of each period, if `periods` sets them."""
        return [item.split("..") for item in self.periods if ".." in item]


@dataclass(frozen=True, kw_only=True)
class Smoothing(Options):
    """How points become a surface."""

    bandwidth: Any = option(
        "auto",
        "How widely each point is smoothed, in metres; or X,Y for along and across the pitch. "
        "Default: one width for all the maps, which is narrower the more play they hold.",
        "METRES",
        _bandwidth,
    )
    kernel: str = option(
        "gaussian",
        f"The shape of the smoothing kernel: {', '.join(KERNELS)}.",
        "NAME",
        one_of(*KERNELS),
    )
    levels: tuple[float, ...] = option(
        (50, 95),
        "Outline the smallest areas that hold these percentages of the play (isopleths).",
        "LIST",
        parse_levels,
    )
    weights: str | None = option(None, "A column of weights, such as xG.", "COLUMN", str)
    outcome: str | None = option(
        None,
        "For --success: the column of outcomes, and those that count, as in result=goal. "
        "Default: found by their usual names.",
        "COLUMN=LIST",
        str,
    )
    cell_size: float | None = option(
        None, "The size of the maps' cells, in metres. Default: 1 in football.", "METRES", positive
    )


@dataclass(frozen=True, kw_only=True)
class Drawing(Options):
    """How heat maps look."""

    scale: str | None = option(
        None,
        "What colour means: each map's share of its own total, the total itself, or the total "
        "per 90 minutes played. Default: total for events and weights, and share for tracking.",
        "share|total|per90",
        one_of("share", "total", "per90"),
    )
    colour_max: float | None = option(
        None,
        "The top of the colour scale, in the key's unit, so that separate runs can be compared.",
        "NUMBER",
        positive,
    )
    title: str | None = option(None, "A title for the pictures and the report.", "TEXT", str)
    zone_grid: str | None = option(
        None,
        "Print each zone's percentage, in a grid of so many along and across the pitch, as in 6x3.",
        "NxM",
        _zone_grid,
    )
    half_pitch: bool = option(False, "Show only the attacking half.")
    transparent: bool = option(False, "Give the pictures no background.")
    theme: str = option(
        "light", "The colour of the background.", "light|dark", one_of("light", "dark")
    )
    banded: bool = option(False, "Shade in steps, not smoothly.")
    vertical: bool = option(False, "Stand the pitch upright, with the attack going up.")
    outlines: bool = option(True, "Draw the outlines of --levels.")
    colours: str | None = option(
        None, "The name of a matplotlib colour map, such as viridis.", "NAME", str
    )
    picture_formats: tuple[str, ...] = option((), "", parse=parse_formats)
    """What `save` uses if it is given none. The flag is among the options for saving."""
