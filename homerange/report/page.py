"""report.html: one file that opens with no network."""

import base64
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from homerange.analysis.base import Analysis
from homerange.core.units import area_unit, figure, readable_rows
from homerange.options.saving import Saving
from homerange.plot.layers import COLOURS
from homerange.report.figures import Figure
from homerange.results.home_range import HomeRange
from homerange.results.record import Run
from homerange.results.summary import summary_rows
from homerange.version import __version__

MOST_ROWS = 100
"""Of an analysis's table."""


class Entry(NamedTuple):
    """One group's part of the page."""

    range: HomeRange
    verdict: str
    """How far to trust its area, if it has one."""
    facts: list[tuple[str, str]]
    figures: list[Figure]
    title: str = ""
    """What it is called, if not by its id."""


class Section(NamedTuple):
    analysis: Analysis
    pictures: list[Path]


@dataclass(frozen=True, kw_only=True)
class Content:
    """All that differs between a report of animals and one of players."""

    title: str
    noun: str
    points: str
    ranges: Sequence[HomeRange]
    entries: list[Entry]
    overview: Figure
    shows_all: bool
    """Whether the map starts with every group on it, or with the first alone."""
    shows_fixes: bool
    methods: list[str]
    sources: Mapping[str, str]


def levels_text(levels: Sequence[float]) -> str:
    *first, last = (f"{level:g}%" for level in levels)
    return f"{', '.join(first)} and {last}" if first else last


def write_report(
    path: Path,
    run: Run,
    content: Content,
    excluded: pd.DataFrame,
    sections: Sequence[Section],
    command: str,
) -> None:
    size, unit = area_unit(entry.range.area(run.levels[-1]) for entry in content.entries)
    reasons: dict[str, Counter[str]] = defaultdict(Counter)
    for id, reason, count in excluded.value_counts(["id", "reason"]).reset_index().to_numpy():
        reasons[id][reason] = count
    templates = Environment(
        loader=PackageLoader("homerange.report", "."), autoescape=True, undefined=StrictUndefined
    )
    templates.filters |= {"figure": figure, "area": lambda m2: figure(m2 / size)}
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    sentences = _rows_used(run, excluded["reason"]), *content.methods
    paragraph = f"{' '.join(sentences)} We used homerange {__version__}."
    page = templates.get_template("page.html").render(
        run=run,
        content=content,
        groups=[_group(entry, run, reasons) for entry in content.entries],
        sections=[_section(section) for section in sections],
        excluded=len(excluded),
        unit=unit,
        figures=[entry.figures for entry in content.entries],
        paragraph=paragraph,
        references=[f"{k}. {where}." for k, where in content.sources.items() if k in paragraph],
        command=command,
        colours=COLOURS,
        basemap=run.plan[Saving].basemap,
        plotly=get_plotlyjs(),
        version=__version__,
    )
    path.write_text(page, encoding="utf-8")


def _group(entry: Entry, run: Run, reasons: Mapping[str, Counter[str]]) -> dict[str, Any]:
    each = entry.range
    return {
        "range": each,
        "title": entry.title or each.id,
        "rows": summary_rows(each, run.levels),
        "verdict": entry.verdict if each.has_area else f"There is no result. {each.message}",
        "facts": entry.facts,
        "excluded": reasons[each.labels.get("animal", each.id)].most_common(),
    }


def _section(section: Section) -> dict[str, Any]:
    tables = [table for table in section.analysis.highlights if len(table)]
    return {
        "analysis": section.analysis,
        "tables": [(readable_rows(table.head(MOST_ROWS)), len(table)) for table in tables],
        "pictures": [base64.b64encode(path.read_bytes()).decode() for path in section.pictures],
    }


def _rows_used(run: Run, reasons: Iterable[str]) -> str:
    counts = Counter(reasons)
    causes = ", ".join(f"{reason.replace('_', ' ')}: {n:,}" for reason, n in counts.most_common())
    left_out = f"{counts.total():,} were excluded ({causes})" if counts else "none was excluded"
    return f"Of {run.rows_read:,} records, {left_out}."
