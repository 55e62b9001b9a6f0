"""The results of a study, held in memory."""

import base64
import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from homerange.analysis.combining import stacked
from homerange.core.errors import InputError
from homerange.core.extras import optional
from homerange.geometry.projection import parse_crs, shared_plane
from homerange.options.estimating import Estimating, Running
from homerange.options.fields import refuse_unknown
from homerange.options.saving import Saving
from homerange.results import HomeRange, Run, summary
from homerange.run.parallel import run_all
from homerange.run.study import Finish, Study
from homerange.store.folder import write_results
from homerange.store.models import model_table
from homerange.store.vectors import isopleth_frame

if TYPE_CHECKING:
    import geopandas
    from matplotlib.axes import Axes


class HomeRanges(Mapping[str, HomeRange]):
    """A mapping from id to `HomeRange`."""

    def __init__(self, run: Run, ranges: Sequence[HomeRange], excluded: Callable[[], Any]) -> None:
        self.run = run
        self._ranges = {home_range.id: home_range for home_range in ranges}
        self._excluded = excluded

    @classmethod
    def of(cls, study: Study) -> Self:
        return cls(study.run, list(study.results()), study.excluded)

    def __getitem__(self, id: str) -> HomeRange:
        return self._ranges[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._ranges)

    def __len__(self) -> int:
        return len(self._ranges)

    def __getstate__(self) -> dict[str, Any]:
        """Pickled without the study that made it, which may hold an executor."""
        return {**vars(self), "_excluded": self.excluded().copy}

    def __repr__(self) -> str:
        return str(self.summary().to_string(index=False, max_rows=40))

    def _repr_html_(self) -> str:
        from matplotlib.figure import Figure

        figure, picture = Figure((5.2, 3.6), layout="constrained"), io.BytesIO()
        self.plot(figure.add_subplot(), show_fixes=False)
        figure.savefig(picture, format="png", dpi=90)
        table = self.summary().to_html(
            index=False, max_rows=24, na_rep="", float_format="{:,.1f}".format
        )
        source = "data:image/png;base64," + base64.b64encode(picture.getvalue()).decode()
        return f'{table}<img alt="Map of the results" src="{source}">'

    def summary(self, levels: Sequence[float] | None = None) -> pd.DataFrame:
        """One row per id and level, as in summary.csv."""
        return summary(self.values(), self.levels(levels))

    def isopleths(
        self, levels: Sequence[float] | None = None, *, limit: str | None = None, crs: Any = None
    ) -> "geopandas.GeoDataFrame":
        """The summary with its polygons, in the input's CRS unless `crs` is given.

        `levels` are percentages, by default those of the estimate. With `limit` "low" or "high",
        the polygons are those of the areas' confidence limits.
        """
        target = self.run.crs if crs is None else parse_crs(crs)
        return isopleth_frame(self.values(), self.levels(levels), target, limit)

    def excluded(self) -> pd.DataFrame:
        """The input's rows that were left out, as in excluded.csv."""
        return self._excluded()

    def models(self) -> pd.DataFrame:
        """Every movement model that was tried for each id, best first."""
        return model_table(self.values())

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        ids: str | Sequence[str] | None = None,
        levels: Sequence[float] | None = None,
        crs: Any = None,
        show_fixes: bool = True,
    ) -> "Axes":
        """Draw on matplotlib axes, given or new, in the working CRS unless `crs` is given."""
        from homerange.plot.layers import new_axes
        from homerange.plot.maps import draw_panel, draw_together

        ranges, levels, ax = self._chosen(ids), self.levels(levels), new_axes(ax)
        if len(ranges) == 1 and crs is None:
            draw_panel(ax, ranges[0], levels, show_fixes=show_fixes)
        else:
            planes = [each.crs for each in ranges if each.n]
            target = shared_plane(planes or [self.run.crs]) if crs is None else parse_crs(crs)
            draw_together(ax, ranges, levels, target, show_fixes=show_fixes)
        return ax

    def plot_variogram(self, id: str, ax: "Axes | None" = None) -> "Axes":
        """Draw one animal's empirical variogram, with its fitted model."""
        from homerange.plot.charts import variogram

        return variogram(self._chosen(id)[0], ax)

    def to_xarray(self) -> Any:
        """The densities as one DataArray of (id, y, x), on a grid that covers them all."""
        xarray = optional("xarray")
        found = {id: each for id, each in self.items() if each.surface is not None}
        arrays = [
            surface.to_xarray() for surface in stacked(list(found.values()), self.run.levels[-1])
        ]
        return xarray.concat(arrays, "id", coords="minimal", compat="override").assign_coords(
            id=list(found)
        )

    def save(self, folder: str | PathLike[str], **options: Any) -> None:
        """Write the folder that the command writes.

        Options: format, to_crs, limit_polygons, overwrite, pictures, show_fixes and basemap.
        """
        refuse_unknown(options, Saving)
        write_results(self, Path(folder), Saving(**options))

    def results(self, finish: Finish | None = None) -> Iterator[HomeRange]:
        """The results again, so that the writer can take them as it takes a study's."""
        if finish is None:
            return iter(self.values())
        return run_all(finish, self.values(), len(self), Running())

    def levels(self, levels: Sequence[float] | None = None) -> tuple[float, ...]:
        """The estimate's levels, or the given ones checked and in order."""
        if levels is None:
            return self.run.levels
        method = next((each.method for each in self.values()), "kde")
        return Estimating(method=method, levels=levels).levels  # type: ignore[arg-type]

    def _chosen(self, ids: str | Sequence[str] | None) -> list[HomeRange]:
        names = list(self) if ids is None else [ids] if isinstance(ids, str) else ids
        for name in names:
            if name not in self:
                raise InputError(f"There is no id {name!r}. The first are {list(self)[:5]}.")
        return [self[name] for name in names]


def required(ranges: Any) -> HomeRanges:
    """Refuse anything else, such as the fixes themselves."""
    if not isinstance(ranges, HomeRanges):
        raise InputError(f"Give the result of hr.estimate, not a {type(ranges).__name__}.")
    return ranges
