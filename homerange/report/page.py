"""report.html: one file that opens with no network."""

import base64
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from homerange.analysis.base import Analysis
from homerange.core.errors import as_written
from homerange.core.paths import legible
from homerange.core.units import area_unit, figure, in_words, readable_rows
from homerange.report.discretion import Discretion
from homerange.report.figures import Figure, colour_of
from homerange.report.paragraph import references, rows_used
from homerange.report.voice import for_terminal, worded
from homerange.results.home_range import HomeRange
from homerange.results.record import Run
from homerange.results.summary import summary_rows
from homerange.version import __version__

MOST_ROWS = 2000
"""Of one table."""
SIDECARS = (".cpg", ".dbf", ".prj", ".qml", ".shx")
"""Files that a GIS opens by itself, along with another."""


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


class Listing(NamedTuple):
    """A part of the page with tables and charts."""

    name: str
    title: str
    about: str
    tables: Sequence[pd.DataFrame] = ()
    pictures: Sequence[str | Path] = ()
    """Files in the folder."""


class Doubt(NamedTuple):
    """Results that should not be reported, all for one cause."""

    ids: str
    status: str
    cause: str
    aim: str
    """What the command does instead."""
    command: str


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
    """By the words that cite it, each work's whole reference, or only where it was published."""
    caution: str = ""
    doubts: Sequence[Doubt] = ()
    listings: Sequence[Listing] = ()


def levels_text(levels: Sequence[float]) -> str:
    return in_words([f"{level:g}%" for level in levels])


def ids_text(ids: Sequence[str]) -> str:
    """The first few, each in full: long ids often differ only at their ends."""
    return in_words([*ids[:8], f"{len(ids) - 8:,} more"] if ids[9:] else ids)


def in_doubt(each: HomeRange) -> bool:
    return each.status == "unbounded" or not each.has_area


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
    discretion = Discretion.of(run, (each for s in sections for each in s.analysis.options))
    templates = Environment(
        loader=PackageLoader("homerange.report", "."), autoescape=True, undefined=StrictUndefined
    )
    templates.filters |= {"figure": figure, "worded": worded, "area": lambda m2: figure(m2 / size)}
    templates.filters |= {"discreet": discretion.text, "typed": discretion.command}
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    sentences = rows_used(run, excluded["reason"]), *content.methods
    paragraph = f"{' '.join(sentences)} We used homerange {__version__}."
    listings = [*content.listings, *map(_listing, sections), *_by_animal(content.ranges, reasons)]
    page = templates.get_template("page.html").render(
        run=run,
        content=content,
        groups=[_group(at, entry, run, reasons) for at, entry in enumerate(content.entries)],
        sections=[_section(listing, path.parent) for listing in listings],
        excluded=len(excluded),
        unit=unit,
        figures=[entry.figures for entry in content.entries],
        switches={name for trace in content.overview["data"] for name in trace["meta"]},
        paragraph=paragraph,
        references=references(content.sources, paragraph),
        notes=discretion.notes(run.notes, map(_animal, content.ranges)),
        hides_site=discretion.hides_site,
        files=_files(path.parent),
        command=command,
        for_terminal=for_terminal(),
        plotly=get_plotlyjs(),
        version=__version__,
    )
    path.write_text(legible(page), encoding="utf-8")


def _animal(each: HomeRange) -> str:
    return each.labels.get("animal", each.id)


def _group(at: int, entry: Entry, run: Run, reasons: Mapping[str, Counter[str]]) -> dict[str, Any]:
    each, why = entry.range, as_written(entry.range.message)
    return {
        "range": each,
        "title": entry.title or each.id,
        "colour": colour_of(at),
        "in_doubt": in_doubt(each),
        "rows": summary_rows(each, run.levels),
        "verdict": entry.verdict if each.has_area else f"There is no result. {why}",
        "facts": entry.facts,
        "excluded": reasons[each.id].most_common() if _animal(each) == each.id else None,
    }


def _by_animal(ranges: Sequence[HomeRange], reasons: Mapping[str, Counter[str]]) -> list[Listing]:
    """Rows are excluded before an animal is split, so they belong to none of its groups."""
    rows = [(id, *pair) for id, counts in sorted(reasons.items()) for pair in counts.most_common()]
    if not rows or all(_animal(each) == each.id for each in ranges):
        return []
    about = "Rows that were left out of each animal's whole track. excluded.csv lists them."
    table = pd.DataFrame(rows, columns=["animal", "reason", "rows"])
    return [Listing("excluded", "Excluded rows", about, (table,))]


def _listing(section: Section) -> Listing:
    found = section.analysis
    about = " ".join((found.about, *found.notes))
    return Listing(found.name, found.title, about, found.highlights, section.pictures)


def _section(listing: Listing, folder: Path) -> dict[str, Any]:
    pictures = [folder / name for name in listing.pictures]
    return listing._asdict() | {
        "tables": [(readable_rows(t.head(MOST_ROWS)), len(t)) for t in listing.tables if len(t)],
        "pictures": [base64.b64encode(p.read_bytes()).decode() for p in pictures if p.exists()],
    }


def _files(folder: Path) -> list[str]:
    """With run.json, which is written last."""
    found = (p.name + "/" * p.is_dir() for p in folder.iterdir() if p.suffix not in SIDECARS)
    return sorted({*found, "run.json"} - {"reopen/"})
