"""Tables on standard output, and messages on standard error."""

import errno
import math
import os
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import click
from wcwidth import wcswidth

from homerange.analysis.base import Analysis
from homerange.cli.messages import log, printable
from homerange.core.errors import InputError, with_flags
from homerange.core.units import area_unit, figure, length_text, readable_rows, shortened, some
from homerange.estimators import estimator_named
from homerange.results.home_range import HomeRange
from homerange.results.summary import summary_rows

LEFT = (
    "id",
    "id_a",
    "id_b",
    "group_a",
    "group_b",
    "status",
    "method",
    "zone",
    "team",
    "position",
    "group",
    "reason",
    "model",
)
MOST_ROWS = 100


def print_table(rows: Sequence[Mapping[str, str]]) -> None:
    """Aligned columns that never wrap, so that a pipe gets whole rows. Empty ones are left out."""
    names = [name for name in (rows[0] if rows else ()) if any(row[name] for row in rows)]
    cells = [names, *([_short(row[name]) for name in names] for row in rows)]
    widths = [max(map(wcswidth, column)) for column in zip(*cells, strict=True)]
    lines = []
    for line in cells:
        padded = (
            text + gap if name in LEFT else gap + text
            for name, text, width in zip(names, line, widths, strict=True)
            for gap in [" " * (width - wcswidth(text))]
        )
        lines.append("  ".join(padded).rstrip())
    lines[0] = click.style(lines[0], bold=True)
    echo("\n".join(lines))


def echo(text: str = "", *, end: str = "\n") -> None:
    """A reader that has gone, as `head` does, is no reason to keep back the warnings to come."""
    if sys.stdout is None:
        return
    encoding = sys.stdout.encoding or "utf-8"
    try:
        click.echo((text + end).encode(encoding, "replace").decode(encoding), nl=False)
    except OSError as error:
        _discard_output()
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second
            raise InputError(
                f"The table can't be printed: {error.strerror}. Send the output elsewhere."
            ) from None


def _discard_output() -> None:
    """Or else Python would try to print the rest again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def print_analysis(analysis: Analysis) -> None:
    for note in analysis.notes:
        log.warning(printable(note))
    for table in analysis.highlights:
        if len(table):
            echo()
            print_table(readable_rows(table.head(MOST_ROWS)))
        if len(table) > MOST_ROWS:
            log.info(f"The other {len(table) - MOST_ROWS:,} rows are in the results folder.")


def print_summary(ranges: Sequence[HomeRange], levels: Sequence[float]) -> None:
    size, unit = area_unit(each.area(levels[-1]) for each in ranges)
    kind = next((estimator_named(each.method).quantity for each in ranges), "")
    table = []
    for home_range in ranges:
        line = {"id": home_range.id, "n": f"{home_range.n:,}", "n_eff": figure(home_range.n_eff)}
        line["h"] = length_text(home_range.h)
        for row in summary_rows(home_range, levels):
            area, low, high = (
                figure(row[name] / size) for name in ("area_m2", "low_m2", "high_m2")
            )
            line[f"{row['level']:g}% {kind}, {unit}"] = f"{area} ({low} to {high})" if low else area
        line[f"unsplit, {unit}"] = figure(home_range.whole.get(levels[-1], math.nan) / size)
        for name in ("travelling", "at_centre"):
            share = home_range.extras.get(name)
            line[name.replace("_", " ")] = "" if share is None else f"{share:.0%}"
        table.append({**line, "status": home_range.status})
    print_table(table)


def tell_of_rows(read: int, reasons: Iterable[str]) -> None:
    counts = Counter(reasons)
    causes = ", ".join(f"{count:,} {reason}" for reason, count in counts.most_common())
    left_out = f"{counts.total():,} excluded ({causes})" if counts else "none excluded"
    log.info(printable(f"{read:,} rows read: {read - counts.total():,} used, {left_out}."))


def tell_of_groups(ranges: Sequence[HomeRange]) -> None:
    """One message for all the groups that share a status and a cause."""
    if moved := sum(each.moved for each in ranges):
        log.info(f"Fixes moved in from just outside the boundary: {moved:,}.")
    troubled: dict[tuple[str, str], list[str]] = {}
    for each in ranges:
        if each.message:
            troubled.setdefault((each.status, with_flags(each.message)), []).append(each.id)
    for (status, message), ids in troubled.items():
        log.warning(printable(f"{some(list(map(_short, ids)))}: {status}. {message}"))


def _short(text: str) -> str:
    return shortened(printable(text.replace("\n", " ")))
