"""Whether a file looks like players' and not animals', for a face that has to start with one."""

from pathlib import Path

import numpy as np

from homerange.reading.columns.names import has_word
from homerange.reading.columns.vocabulary import words
from homerange.reading.table import Table
from homerange.sport.vocabulary import ON_PITCH

OF_PLAY = words("""
    player* athlete* team* jersey shirt match game half xg shot* possession spieler joueur jugador
""")
OF_ANIMALS = words("""
    animal* individual* indiv collar* species taxon* sex argos ptt bird* fish* deploy* study tier
""")
FEEDS = (".json", ".jsonl", ".xml", ".dat")
PITCH_REACH, LEAST_PLAY = 130, 5
"""No pitch's coordinates pass the first, and play spreads further than the second."""


def looks_like_sport(path: Path, table: Table | None) -> bool:
    """`table` has the file's first rows, if it is a table at all."""
    if table is None:
        return any(suffix.lower() in FEEDS for suffix in path.suffixes)
    play, animals = (
        sum(has_word(name, stems) for name in table.header) for stems in (OF_PLAY, OF_ANIMALS)
    )
    if play != animals:
        return play > animals
    roles = ON_PITCH.match(table.header)
    if not {"x", "y"} <= roles.keys() or has_word(roles["x"][0], ["lon*", "lng"]):
        return False
    points = np.array([table.numbers(roles[axis][0]) for axis in "xy"])
    points = points[:, np.isfinite(points).all(axis=0)]
    return bool(
        points.size and np.abs(points).max() < PITCH_REACH and np.ptp(points[0]) > LEAST_PLAY
    )
