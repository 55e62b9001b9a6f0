"""Heat maps, held in memory."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from homerange.analysis.difference import Difference
from homerange.api.ranges import HomeRanges, levels_of
from homerange.api.types import Levels, Names
from homerange.options.choices import ThemeName
from homerange.options.fields import parsed, truth
from homerange.results.home_range import HomeRange
from homerange.sport.record import pitch_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class HeatMaps(HomeRanges):
    """A mapping from id to `HomeRange`, all on one pitch, as `heatmap` and `open` give it."""

    def plot(  # type: ignore[override]  # a pitch has no other coordinate system to be drawn in
        self,
        ax: "Axes | str | None" = None,
        *,
        ids: Names | None = None,
        levels: Levels | None = None,
        show_fixes: bool = True,
        theme: ThemeName | None = None,
        banded: bool | None = None,
        vertical: bool | None = None,
        outlines: bool | None = None,
        colours: str | None = None,
    ) -> "Axes":
        """Draw one map, or several that share the axes' room and one colour scale.

        Parameters
        ----------
        ax : matplotlib.axes.Axes or str, optional
            Where to draw. By default, on a new figure. An id in its place draws that map.
        ids : str or sequence of str, optional
            Which to draw. By default, all.
        levels : sequence of float, optional
            The isopleths, in percent. By default, those of the estimate.
        show_fixes : bool, default True
            Mark the points of a map that has few.
        theme, banded, vertical, outlines, colours : optional
            As in `heatmap`, whose choices are the defaults.

        Returns
        -------
        matplotlib.axes.Axes

        Examples
        --------
        >>> import homerange as hr
        >>> import pandas as pd
        >>> maps = hr.heatmap(pd.DataFrame({"player": ["A", "B"], "x": [30, 70], "y": [20, 40]}))
        >>> ax = maps.plot(ids="A", theme="dark")
        """
        pitch, marked = pitch_of(self.run).styled(locals()), parsed("show_fixes", show_fixes, truth)
        from homerange.plot.heat.axes import draw_maps

        ax, ids = (None, ax) if isinstance(ax, str) else (ax, ids)
        return draw_maps(ax, self._chosen(ids), pitch, levels_of(self, levels), show_fixes=marked)

    def sheet(
        self,
        ids: Sequence[str] | None = None,
        *,
        levels: Levels | None = None,
        theme: ThemeName | None = None,
        banded: bool | None = None,
        vertical: bool | None = None,
        outlines: bool | None = None,
        colours: str | None = None,
    ) -> "Figure":
        """The squad sheet: a page of maps on one colour scale.

        Parameters
        ----------
        ids : sequence of str, optional
            Which to draw. By default, all.
        levels : sequence of float, optional
            The isopleths, in percent. By default, those of the estimate.
        theme, banded, vertical, outlines, colours : optional
            As in `heatmap`, whose choices are the defaults.

        Returns
        -------
        matplotlib.figure.Figure

        Examples
        --------
        >>> import homerange as hr
        >>> import pandas as pd
        >>> maps = hr.heatmap(pd.DataFrame({"player": ["A", "B"], "x": [30, 70], "y": [20, 40]}))
        >>> maps.sheet(vertical=True).savefig("squad.pdf")
        """
        pitch = pitch_of(self.run).styled(locals())
        from homerange.plot.heat.figures import sheet

        return sheet(self._chosen(ids), pitch, levels_of(self, levels))

    def difference(self, first: str | HomeRange, second: str | HomeRange) -> Difference:
        """One map minus another.

        Parameters
        ----------
        first, second : str or HomeRange
            Each is an id, or a map from another study with the same pitch and cells.

        Returns
        -------
        Difference

        Examples
        --------
        >>> import homerange as hr
        >>> import pandas as pd
        >>> maps = hr.heatmap(pd.DataFrame({"player": ["A", "B"], "x": [30, 70], "y": [20, 40]}))
        >>> maps.difference("A", "B")
        Difference('A', 'B')
        """
        one, other = (self._chosen(m)[0] if isinstance(m, str) else m for m in (first, second))
        return Difference.of(one, other, pitch_of(self.run))
