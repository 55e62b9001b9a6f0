"""Player heat maps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from homerange.analysis.difference import subtracted
from homerange.api.ranges import HomeRanges
from homerange.core.errors import InputError
from homerange.geometry.surface import Surface
from homerange.options.fields import refuse_unknown
from homerange.options.sport import Drawing
from homerange.results import HomeRange
from homerange.sport import SETS, Pitch, heatmap_study

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def heatmap(
    positions: Any,
    *,
    pitch: Any = None,
    bandwidth: Any = "auto",
    by: str | Sequence[str] = "player",
    **options: Any,
) -> "HeatMaps":
    """A heat map for each player, from files, a DataFrame, a GeoDataFrame or a kloppy dataset.

    `pitch` is a sport (football by default), a size such as (100, 64), both as "futsal:38x20",
    or a polygon. `bandwidth` is in metres. The other keywords are the command's options, such
    as `coordinates`, `provider`, `meta`, `corners`, `attacking`, `events`, `weights` and `theme`.

    >>> import pandas as pd
    >>> touches = pd.DataFrame({"player": "Winger", "x": [80, 90], "y": [60, 64]})
    >>> heatmap(touches).summary()[["id", "level", "mean_x", "mean_y"]].values.tolist()
    [['Winger', 50, 85.0, 62.0], ['Winger', 95, 85.0, 62.0]]
    """
    refuse_unknown(options, *SETS)
    given = options | {"pitch": pitch, "bandwidth": bandwidth, "by": by}
    return HeatMaps.of(heatmap_study(positions, given))


class HeatMaps(HomeRanges):
    """A mapping from id to `HomeRange`, all on one pitch and one grid.

    The methods that draw take the keywords theme, banded, vertical, outlines and colours.
    """

    def plot(
        self,
        ax: "Axes | str | None" = None,
        *,
        ids: str | Sequence[str] | None = None,
        levels: Sequence[float] | None = None,
        show_fixes: bool = True,
        **style: Any,
    ) -> "Axes":
        """Draw one map on matplotlib axes, given or new: `plot(ax, ids="Home 7")`.

        Several maps share the axes' room, on one colour scale. `plot("Home 7")` makes new axes.
        """
        from homerange.plot.heat.axes import draw_maps

        ax, ids = (None, ax) if isinstance(ax, str) else (ax, ids)
        pitch = _styled(self.run.pitch, style)
        return draw_maps(ax, self._chosen(ids), pitch, self.levels(levels), show_fixes=show_fixes)

    def sheet(
        self,
        ids: Sequence[str] | None = None,
        *,
        levels: Sequence[float] | None = None,
        **style: Any,
    ) -> "Figure":
        """The squad sheet: a figure with every map, or those of `ids`, on one colour scale."""
        from homerange.plot.heat.figures import sheet

        return sheet(self._chosen(ids), _styled(self.run.pitch, style), self.levels(levels))

    def difference(self, first: str | HomeRange, second: str | HomeRange) -> "Difference":
        """The first map minus the second. Each is an id, or a map from another study."""
        one, other = (self._chosen(m)[0] if isinstance(m, str) else m for m in (first, second))
        return Difference(subtracted(one, other), one.id, other.id, self.run.pitch)


@dataclass(frozen=True)
class Difference:
    surface: Surface
    """Per m², positive where `first` was more often. It sums to zero."""
    first: str
    second: str
    pitch: Pitch

    def plot(self, ax: "Axes | None" = None, **style: Any) -> "Axes":
        """Draw on matplotlib axes, given or new."""
        from homerange.plot.heat.axes import draw_contrast

        return draw_contrast(ax, self.surface, self.first, self.second, _styled(self.pitch, style))

    def save(self, path: str | PathLike[str], **style: Any) -> None:
        """Write the picture, as the path's suffix says: PNG, SVG or PDF."""
        from homerange.plot.heat.figures import contrast
        from homerange.plot.text import save_figure

        if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
            raise InputError(f"{path} must end in .png, .svg or .pdf.")
        pitch = _styled(self.pitch, style)
        save_figure(contrast(self.surface, self.first, self.second, pitch), Path(path))


def _styled(pitch: Pitch, style: dict[str, Any]) -> Pitch:
    refuse_unknown(style, Drawing)
    return replace(pitch, style=replace(pitch.style, **style))
