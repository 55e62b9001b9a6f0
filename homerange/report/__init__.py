"""report.html: one file that opens with no network."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from homerange.core.units import area_unit, figure
from homerange.options.saving import Saving
from homerange.plot.layers import COLOURS
from homerange.report.figures import group_figures, overview
from homerange.report.methods import methods_text
from homerange.report.trust import facts, verdict
from homerange.results import Run
from homerange.store.packing import MOST_PICTURED, Packed
from homerange.store.record import command_line
from homerange.version import __version__


def write_report(
    path: Path, run: Run, ranges: Sequence[Packed], excluded: pd.DataFrame, saving: Saving
) -> None:
    shown = ranges[:MOST_PICTURED]
    size, unit = area_unit(each.area(run.levels[-1]) for each in shown)
    reasons: dict[str, Counter[str]] = defaultdict(Counter)
    for (id, reason), count in excluded.value_counts(["id", "reason"]).items():
        reasons[id][reason] = count
    templates = Environment(
        loader=PackageLoader("homerange.report", "."), autoescape=True, undefined=StrictUndefined
    )
    templates.filters |= {
        "figure": figure,
        "area": lambda m2: figure(m2 / size),
    }
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    paragraph, references = methods_text(run, ranges, excluded["reason"])
    page = templates.get_template("page.html").render(
        run=run,
        players=run.pitch is not None,
        groups=[
            {
                "range": each,
                "rows": each.rows(run.levels),
                "verdict": verdict(each, run),
                "facts": facts(each),
                "excluded": reasons[each.labels.get("animal", each.id)].most_common(),
            }
            for each in shown
        ],
        total=len(ranges),
        excluded=len(excluded),
        unit=unit,
        overview=overview(run, shown, saving),
        figures=[group_figures(each, run) for each in shown],
        paragraph=paragraph,
        references=references,
        command=command_line(run),
        colours=COLOURS,
        show_fixes=saving.show_fixes and run.pitch is None,
        basemap=saving.basemap,
        plotly=get_plotlyjs(),
        version=__version__,
    )
    path.write_text(page, encoding="utf-8")
