"""Players' positions to heat maps."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import Literal

from homerange.api.maps import HeatMaps
from homerange.api.types import CRSLike, Dataset, File, Levels, Names, Polygons, Table
from homerange.core.progress import Listener
from homerange.kde.kernels import Lengths
from homerange.options.choices import (
    CoordinatesName,
    KernelName,
    PictureFormat,
    ProviderName,
    ScaleName,
    ThemeName,
)
from homerange.options.plan import PLAYERS, Plan
from homerange.run.bar import watched
from homerange.run.study import FinishedStudy
from homerange.sport.study import heatmap_study

Points = Sequence[tuple[float, float]]


def heatmap(
    positions: Table | Dataset | Sequence[Table | Dataset],
    *,
    pitch: tuple[float, float] | Points | Polygons | None = None,
    coordinates: CoordinatesName | str | None = None,
    provider: ProviderName | None = None,
    meta: File | Sequence[File] = (),
    corners: Points | Polygons | None = None,
    attacking: Names | Mapping[str, Names] = "auto",
    substitutions: Table | None = None,
    crop: bool = True,
    x: str | None = None,
    y: str | None = None,
    time: str | None = None,
    id: str | None = None,
    crs: CRSLike | None = None,
    layer: str | None = None,
    encoding: str | None = None,
    by: Names = ("player",),
    players: Names = (),
    teams: Names = (),
    events: Names = (),
    where: Names | None = None,
    speed: float | str | Sequence[float | str | tuple[float, float]] = (),
    periods: int | str | Sequence[int | str | tuple[float | str, float | str]] = (),
    start: float | str | None = None,
    end: float | str | None = None,
    bandwidth: Literal["auto"] | Lengths = "auto",
    kernel: KernelName = "gaussian",
    levels: Levels = (50, 95),
    weights: str | None = None,
    outcome: str | None = None,
    cell_size: float | None = None,
    scale: ScaleName | None = None,
    colour_max: float | None = None,
    title: str | None = None,
    zone_grid: str | tuple[int, int] | None = None,
    half_pitch: bool = False,
    transparent: bool = False,
    theme: ThemeName = "light",
    banded: bool = False,
    vertical: bool = False,
    outlines: bool = True,
    colours: str | None = None,
    picture_formats: PictureFormat | Sequence[PictureFormat] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    progress: bool | Listener = True,
) -> HeatMaps:
    """Make a heat map for each player, from tracking, events or GPS.

    Parameters
    ----------
    positions : path, DataFrame, GeoDataFrame, kloppy dataset, or a list of those
        Several add up, as the matches of a season do.
    pitch : str, pair or polygon, optional
        A sport, a size in metres such as ``(100, 64)``, both as "futsal:38x20", or any polygon.
        The default is football.
    coordinates : str, optional
        A table's coordinate system, such as "statsbomb" or "centred", or its ends, as
        "0..100,100..0". The default is that of a source known by its columns, else metres from a
        corner.
    provider : str, optional
        Read that provider's own files, such as "skillcorner".
    meta : path or list of paths, optional
        The provider's match or line-up files.
    corners : path, polygon or four (longitude, latitude) pairs, optional
        For GPS: the pitch's corners, in any order.
    attacking : str, sequence or mapping, default "auto"
        The direction of play in the input: "right" or "left", one for each period, those of one
        team as ``{"Home": ["right", "left"]}``, compass points with `corners`, or "none".
    substitutions : path, DataFrame or "none", optional
        When players were on the pitch, in columns player, on and off. The default is to take
        that from the provider or the track; "none" counts time on the bench as play.
    crop : bool, default True
        Whether pictures show only the part of the pitch that a small-sided game used.
    x, y, time, id : str, optional
        The columns of the position, the time and the player, where they are not found.
    crs : pyproj.CRS, str or int, optional
        The coordinate system of corners and GPS positions that are not in degrees.
    layer : str, optional
        The sheet, layer or file in an archive.
    encoding : str, optional
        The encoding of a text file whose names come out misspelt, such as "cp1250".
    by : str or sequence of str, default "player"
        One map for each "player", "team", "period", "match", "event", "position", "possession",
        "speed", or value of a column.
    players, teams, events : str or sequence of str, optional
        Keep only these players, teams or types of event. Part of a player's or team's name will do.
    where : str or sequence of str, optional
        Keep the rows that meet a condition, as "xG > 0.1 and result != goal", "open play",
        "touches" or "ball in play". It is parsed, never run as code.
    speed : float, str or sequence, optional
        Keep the time at these speeds: "sprint", at least 5.5 metres a second, or "4..5.5".
    periods : sequence, optional
        Keep these periods, as ``[1, 2]``, or set them by the clock, as "15:00..15:47,16:02..16:50".
    start, end : float or str, optional
        Keep the play between these minutes, or these times on the file's clock.
    bandwidth : float or pair, default "auto"
        Metres. "auto" is one width for all the maps, which is narrower the more play they hold.
    kernel : {"gaussian", "epanechnikov", "biweight", "cauchy", "picard"}, default "gaussian"
        The kernel's shape.
    levels : sequence of float, default (50, 95)
        The isopleths to save and draw, in percent.
    weights : str, optional
        A column of weights, such as "xG".
    outcome : str, optional
        For `HeatMaps.success`: the column of outcomes, and those that count, as "result=goal".
        By default both are found by their usual names.
    cell_size : float, optional
        The width of the cells in metres. The default in football is 1.
    scale : {"share", "total", "per90"}, optional
        What colour means. The default is "total" for events and weights, and "share" for tracking.
    colour_max : float, optional
        The top of the colour scale, in the key's unit.
    title : str, optional
        A title for the pictures and the report.
    zone_grid : str or pair, optional
        Print each zone's percentage, in a grid of so many along and across the pitch, as "6x3".
    half_pitch, transparent : bool
        Whether to show only the attacking half, and to give the pictures no background.
    theme : {"light", "dark"}, default "light"
        The pictures' background.
    banded, vertical, outlines : bool
        Whether to shade in steps, to stand the pitch upright, and to draw the isopleths.
    colours : str, optional
        The name of a matplotlib colour map.
    picture_formats : sequence of {"svg", "pdf"}, optional
        Save each picture in these formats as well as PNG.
    jobs, scheduler, executor, progress : optional
        Where several files are read, and who is told how far that has got. See `estimate`.

    Returns
    -------
    HeatMaps
        In metres, with each team's own goal at x = 0 and y growing to the player's left.

    Examples
    --------
    >>> import pandas as pd, homerange as hr
    >>> touches = pd.DataFrame({"player": "Winger", "x": [80, 90], "y": [60, 64]})
    >>> hr.heatmap(touches).summary()[["id", "level", "mean_x", "mean_y"]].values.tolist()
    [['Winger', 50, 85.0, 62.0], ['Winger', 95, 85.0, 62.0]]
    """
    plan = Plan.pick(PLAYERS, locals())
    with watched(progress):
        return HeatMaps(FinishedStudy.of(heatmap_study(positions, plan)))
