"""Heat maps, held in memory."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from homerange.analysis.difference import Difference
from homerange.analysis.scouting import Scouted
from homerange.analysis.similar import Similar
from homerange.analysis.success import Success
from homerange.api.ranges import HomeRanges, levels_of
from homerange.api.types import Levels, Names
from homerange.options.analysing import Scouting
from homerange.options.choices import ScaleName, ThemeName
from homerange.options.fields import parsed, truth
from homerange.results.home_range import HomeRange
from homerange.sport.record import pitch_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from homerange.plot.heat.scales import Showing


class HeatMaps(HomeRanges):
    """A mapping from id to `HomeRange`, all on one pitch, as `heatmap` and `open` give it."""

    def plot(  # type: ignore[override]  # a pitch has no other coordinate system to be drawn in
        self,
        ax: "Axes | str | None" = None,
        *,
        ids: Names | None = None,
        pitch: object = None,
        levels: Levels | None = None,
        show_fixes: bool = True,
        scale: ScaleName | None = None,
        colour_max: float | None = None,
        title: str | None = None,
        half_pitch: bool | None = None,
        transparent: bool | None = None,
        theme: ThemeName | None = None,
        banded: bool | None = None,
        vertical: bool | None = None,
        outlines: bool | None = None,
        colours: str | None = None,
    ) -> "Axes":
        """Draw one map, or several that share the axes' room and one colour scale.

        Axes that already hold a drawing keep their limits and colours, and get no pitch.

        Parameters
        ----------
        ax : matplotlib.axes.Axes or str, optional
            Where to draw. By default, on a new figure. An id in its place draws that map.
        ids : str or sequence of str, optional
            Which to draw. By default, all.
        pitch : mplsoccer.Pitch or mplsoccer.VerticalPitch, optional
            Draw only the heat of one map, on this pitch and in its coordinates.
        levels : sequence of float, optional
            The isopleths, in percent. By default, those of the estimate.
        show_fixes : bool, default True
            Mark the points of a map that has few.
        scale, colour_max, title, half_pitch, transparent : optional
            As in `heatmap`, whose choices are the defaults.
        theme, banded, vertical, outlines, colours : optional
            Likewise.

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
        outlines = False if pitch is not None and outlines is None else outlines
        showing, marked = self._showing(locals()), parsed("show_fixes", show_fixes, truth)
        from homerange.plot.heat.axes import draw_maps, draw_on_mplsoccer

        ax, ids = (None, ax) if isinstance(ax, str) else (ax, ids)
        if pitch is not None:
            return draw_on_mplsoccer(ax, self._chosen(ids), showing, pitch)
        return draw_maps(ax, self._chosen(ids), showing, show_fixes=marked)

    def sheet(
        self,
        ids: Sequence[str] | None = None,
        *,
        levels: Levels | None = None,
        scale: ScaleName | None = None,
        colour_max: float | None = None,
        title: str | None = None,
        half_pitch: bool | None = None,
        transparent: bool | None = None,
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
            Which to draw. By default, all: starters in formation order, and then substitutes.
        levels : sequence of float, optional
            The isopleths, in percent. By default, those of the estimate.
        scale, colour_max, title, half_pitch, transparent : optional
            As in `heatmap`, whose choices are the defaults.
        theme, banded, vertical, outlines, colours : optional
            Likewise.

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
        showing, chosen = self._showing(locals()), self._chosen(ids)
        from homerange.plot.heat.figures import in_lineup, sheet

        return sheet(in_lineup(chosen, showing) if ids is None else chosen, showing)

    def _showing(self, given: Mapping[str, Any]) -> "Showing":
        from homerange.plot.heat.scales import Showing

        pitch, levels = pitch_of(self.run).styled(given), levels_of(self, given["levels"])
        return Showing.of(self.run, list(self.values()), pitch, levels)

    def difference(self, first: str | HomeRange, second: str | HomeRange) -> Difference:
        """One map minus another, drawn only where it is more than chance would give.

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
        return Difference.of(one, other, self.run)

    def scout(
        self, player: str, against: Names = (), *, mirror: bool | Literal["auto"] = "auto"
    ) -> Scouted:
        """A player's map minus another's, or minus the mean of a position.

        Parameters
        ----------
        player : str
            An id, or a part that only one id has.
        against : str or sequence of str, optional
            A player, several, or a position such as "full back". By default, the player's own
            position, on either side of the pitch.
        mirror : bool or "auto", default "auto"
            Whether to mirror the others. "auto" mirrors those who play on the opposite side.

        Returns
        -------
        Scouted
            A `Difference`, on the player's own side of the pitch.

        Examples
        --------
        >>> import pandas as pd, homerange as hr
        >>> maps = hr.heatmap(pd.DataFrame({"player": ["A", "B"], "x": [30, 70], "y": [10, 60]}))
        >>> maps.scout("A", "B")
        Scouted('A', 'B (mirrored)')
        """
        return Scouted.among(self._study, Scouting.pick(locals() | {"scout": player}))

    def similar(self, player: str) -> Similar:
        """The other players, in order of how much of their map they have in common with one.

        Parameters
        ----------
        player : str
            An id, or a part that only one id has.

        Returns
        -------
        Similar

        Examples
        --------
        >>> import pandas as pd, homerange as hr
        >>> touches = pd.DataFrame({"player": list("ABC"), "x": [30, 70, 30], "y": [10, 10, 58]})
        >>> hr.heatmap(touches).similar("A").table[["id", "mirrored"]].values.tolist()
        [['C', True], ['B', False]]
        """
        return Similar.of(self._study, str(player))

    def success(self, player: str) -> Success:
        """Where a player or a team scores more often than everyone does, and where less.

        Parameters
        ----------
        player : str
            An id, or a part that only one id has.

        Returns
        -------
        Success

        Examples
        --------
        >>> import pandas as pd, homerange as hr
        >>> shots = pd.DataFrame({"player": list("AB"), "x": 95, "y": 34, "made": [1, 0]})
        >>> hr.heatmap(shots).success("A").table[["rate", "expected_rate"]].round(2).values.tolist()
        [[1.0, 0.5]]
        """
        return Success.of(self._study, str(player))
