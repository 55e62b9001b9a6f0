"""Whether a file looks like players' and not animals', for a face that has to start with one."""

from pathlib import Path

import numpy as np

from homerange.core.arrays import Floats
from homerange.reading.columns.names import has_word
from homerange.reading.columns.vocabulary import words
from homerange.reading.glance import Glance
from homerange.sport.tables import is_feed
from homerange.sport.vocabulary import ON_PITCH

OF_PLAY = words("""
    player* athlete* team* jersey shirt match game half xg shot* possession spieler joueur jugador
""")
OF_ANIMALS = words("""
    animal* individual* indiv collar* species taxon* sex argos ptt bird* fish* deploy* study tier
""")
PITCH_REACH, LEAST_PLAY = 130, 5
"""No pitch's coordinates pass the first, and play spreads further than the second."""
METRES_PER_DEGREE = 111_200


def looks_like_sport(path: Path, glance: Glance | None) -> bool:
    if glance is None or (is_feed(path) and not glance.has_positions):
        return is_feed(path)
    table = glance.table
    play, animals = (
        sum(has_word(name, stems) for name in table.header) for stems in (OF_PLAY, OF_ANIMALS)
    )
    roles = ON_PITCH.match(table.header)
    if play != animals or not {"x", "y"} <= roles.keys():
        return play > animals
    points = np.array([table.numbers(roles[axis][0]) for axis in "xy"])
    points = points[:, np.isfinite(points).all(axis=0)]
    if points.shape[1] < 2:
        return False
    if has_word(roles["x"][0], ["lon*", "lng"]):
        return _from_a_vest(points)
    return bool(np.abs(points).max() < PITCH_REACH and np.ptp(points[0]) > LEAST_PLAY)


def _from_a_vest(degrees: Floats) -> bool:
    """Many positions a second give steps of under a metre, all over one small field."""
    metres = degrees * METRES_PER_DEGREE
    spread, step = np.ptp(metres, axis=1).max(), np.percentile(np.hypot(*np.diff(metres)), 90)
    return bool(0 < step < 1 and LEAST_PLAY < spread < 2 * PITCH_REACH)
