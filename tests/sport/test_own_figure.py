import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import homerange as hr

mplsoccer = pytest.importorskip("mplsoccer")
SIZE = {"pitch_length": 105, "pitch_width": 68}
POINTS = {
    "statsbomb": (101, 17),
    "opta": (82, 80),
    "wyscout": (85, 18),
    "tracab": (3500, 2100),
    "metricasports": (0.83, 0.2),
    "custom": (88, 55),
}
OUR_NAMES = {"metricasports": "metrica", "custom": "metres"}


def pixels(ax):
    ax.figure.canvas.draw()
    return np.array(ax.figure.canvas.buffer_rgba(), dtype=int)


def drawn(kind, *, vertical=False, half=False):
    size = SIZE if kind in ("tracab", *OUR_NAMES) else {}
    make = mplsoccer.VerticalPitch if vertical else mplsoccer.Pitch
    pitch = make(pitch_type=kind, half=half, pitch_color="#22312b", line_alpha=0, **size)
    ax = FigureCanvasAgg(Figure((4, 4), dpi=80)).figure.add_subplot()
    pitch.draw(ax=ax)
    return pitch, ax


def one_point(kind):
    table = pd.DataFrame([POINTS[kind]], columns=["x", "y"])
    return hr.heatmap(table, coordinates=OUR_NAMES.get(kind, kind), bandwidth=2)


def state(ax):
    return ax.get_xlim(), ax.get_ylim(), ax.get_aspect(), ax.get_facecolor(), ax.get_title()


def metres_apart(kind, **layout):
    """From mplsoccer's own mark to the middle of the pixels that the heat changed."""
    pitch, ax = drawn(kind, **layout)
    before, blank = state(ax), pixels(ax)
    one_point(kind).plot(ax, pitch=pitch)
    assert state(ax) == before
    rows, columns = np.nonzero(np.abs(pixels(ax) - blank).sum(axis=2) > 12)
    assert 0 < len(rows) < blank[..., 0].size / 20
    heat = columns.mean() + 0.5, len(blank) - rows.mean() - 0.5
    mark = pitch.scatter(*POINTS[kind], ax=ax).get_offsets()[0]
    ends = np.array([(pitch.dim.left, 0), (pitch.dim.right, 0)])[:, :: -1 if pitch.vertical else 1]
    per_metre = np.ptp(ax.transData.transform(ends), axis=0).max() / 105
    return np.hypot(*(ax.transData.transform(mark) - heat)) / per_metre


@pytest.mark.parametrize("kind", POINTS)
@pytest.mark.parametrize(("vertical", "half"), [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_a_point_and_its_heat_coincide_on_an_untouched_pitch(kind, vertical, half):
    assert metres_apart(kind, vertical=bool(vertical), half=bool(half)) < 1


def test_outlines_follow_the_heat():
    pitch, ax = drawn("statsbomb", vertical=True)
    one_point("statsbomb").plot(ax, pitch=pitch, outlines=True)
    ring = ax.collections[-1].get_segments()[0]
    assert (ring.min(axis=0) + ring.max(axis=0)) / 2 == pytest.approx((17, 101), abs=0.5)


@pytest.mark.parametrize("kind", ["statsbomb", "opta", "metricasports"])
def test_a_drawing_in_other_coordinates_is_warned_of_and_never_rescaled(kind):
    _, ax = drawn(kind)
    before = state(ax)
    with pytest.warns(UserWarning, match="pitch=pitch"):
        one_point(kind).plot(ax)
    pixels(ax)
    assert state(ax) == before


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("banded", [False, True])
def test_a_drawing_in_metres_keeps_its_limits(banded):
    ax = FigureCanvasAgg(Figure()).figure.add_subplot()
    ax.plot([80, 95], [50, 60])
    before = state(ax)
    one_point("custom").plot(ax, banded=banded)
    pixels(ax)
    assert state(ax) == before


def test_a_pitch_takes_one_map_and_must_be_a_pitch(maps):
    pitch, ax = drawn("opta")
    with pytest.raises(hr.InputError, match="ids='Away 1'"):
        maps.plot(ax, pitch=pitch)
    with pytest.raises(hr.InputError, match="mplsoccer"):
        maps.plot(ax, ids="Home 7", pitch="opta")
