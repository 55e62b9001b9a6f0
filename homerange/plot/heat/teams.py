"""A team's average positions and shape, in and out of possession."""

from collections.abc import Sequence

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from matplotlib.patheffects import withStroke

from homerange.core.arrays import Floats
from homerange.plot.heat.captions import PHASES
from homerange.plot.heat.pages import EDGE, HEADING, heading, page, write
from homerange.plot.heat.pitches import LINES, draw_pitch, placed, view
from homerange.plot.heat.scales import Showing
from homerange.plot.heat.themes import THEMES
from homerange.plot.text import plain
from homerange.sport.cards import FEWEST_IN_A_TEAM, Average
from homerange.sport.pitch import Pitch

SIZE = 6.4
"""Inches. Two pitches then fill a slide's width."""
COLOURS = {"all": "#c2410c", "in": "#c2410c", "out": "#1d64b0"}
NAME, MARKER = 9.0, 17.0
"""In points."""
MOSTLY_SEEN = 0.9
OWN_BOX = 0.16
"""Of the length. Where no role says who is in goal, it is whoever stays that deep on average."""
# Where a name may go, in order of preference.
SIDES = ((0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1), (0, -2), (0, 2))


def team_shape(team: str, players: Sequence[Average], showing: Showing) -> Figure:
    pitch = showing.pitch.styled({"half_pitch": False})
    known = [p for p in PHASES if sum(p in each.places for each in players) >= FEWEST_IN_A_TEAM]
    phases = known if len(known) == len(PHASES) else ["all"]
    title = ": ".join(filter(None, (pitch.style.title, team, "average positions")))
    places = [(0, column) for column in range(len(phases))]
    figure, axes = page(
        pitch, places, SIZE, HEADING, title=title[0].upper() + title[1:], footer=0.4
    )
    for ax, phase in zip(axes, phases, strict=True):
        shown = [each for each in players if phase in each.places]
        draw_pitch(ax, pitch)
        facts = _draw_block(ax, shown, phase, pitch)
        _draw_players(ax, shown, phase, pitch)
        heading(ax, PHASES.get(phase, "all play").capitalize(), [facts], pitch, size=14)
    rows = showing.words.run.measure.rows
    if any(each.extras["seen"] < MOSTLY_SEEN for each in showing.maps):
        rows += " while tracked"
    note = f"Each dot is the average of a player's {rows}. The shading joins the outfield players."
    room = figure.get_size_inches()[0] - 3 * EDGE
    write(figure, note, (2 * EDGE, EDGE), room, pitch, 9.5, faint=True)
    return figure


def _draw_block(ax: Axes, players: Sequence[Average], phase: str, pitch: Pitch) -> str:
    """Shade the outfield players' hull, and say how long and wide it is."""
    points = np.array([each.places[phase] for each in players])
    keepers = np.array([each.keeper for each in players])
    if not keepers.any() and points[:, 0].min() < OWN_BOX * pitch.length:
        keepers[points[:, 0].argmin()] = True
    if not len(points := points[~keepers]):
        return ""
    hull = shapely.get_coordinates(shapely.MultiPoint(points).convex_hull)
    ax.add_patch(Polygon(placed(hull, pitch), color=COLOURS[phase], alpha=0.14, linewidth=0))
    length, width = np.ptp(points, axis=0)
    depth = points[:, 0].min()
    return f"{length:.0f} m long · {width:.0f} m wide · deepest player {depth:.0f} m from goal line"


def _draw_players(ax: Axes, players: Sequence[Average], phase: str, pitch: Pitch) -> None:
    theme = THEMES[pitch.style.theme]
    points = placed(np.array([each.places[phase] for each in players]), pitch)
    halo = [withStroke(linewidth=2.5, foreground=theme.paper)]
    offsets = _name_offsets(points, [each.name for each in players], pitch)
    for each, point, offset in zip(players, points, offsets, strict=True):
        ax.plot(*point, "o", ms=MARKER, color=COLOURS[phase], mec=theme.paper, zorder=LINES + 1)
        number = ax.annotate(plain(each.shirt, 3), point, color="white", weight="bold", size=8.5)
        number.set(ha="center", va="center_baseline", zorder=LINES + 1)
        name = ax.annotate(plain(each.name, 60), point, offset, textcoords="offset points")
        name.set(ha="center", va="center", size=NAME, color=theme.ink, zorder=LINES + 2)
        name.set_path_effects(list(halo))


def _name_offsets(points: Floats, names: list[str], pitch: Pitch) -> list[tuple[float, float]]:
    """For each name in turn, the side of its dot where it covers least, in points."""
    corners = view(pitch)
    flip = np.array([-1 if pitch.style.vertical else 1, 1])
    per_metre = 72 * SIZE / np.ptp(corners, axis=0).max()
    centres, frame = (each * flip * per_metre for each in (points, corners))
    dots = shapely.union_all(shapely.buffer(shapely.points(centres), MARKER / 2))
    free, offsets = shapely.box(*frame.ravel()).difference(dots), []
    for centre, name in zip(centres, names, strict=True):
        half = np.array([0.29 * NAME * len(name), 0.6 * NAME])
        shifts = np.array(SIDES) * (half + MARKER / 2)
        boxes = shapely.box(*(centre + shifts - half).T, *(centre + shifts + half).T)
        best = int(np.argmax(shapely.area(shapely.intersection(boxes, free)).round()))
        free = free.difference(boxes[best])
        offsets.append((float(shifts[best, 0]), float(shifts[best, 1])))
    return offsets
