"""Tables on standard output, and messages on standard error."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click
from wcwidth import wcswidth

from homerange.cli.messages import log, printable
from homerange.core.units import area_unit, figure, length_text
from homerange.results import HomeRange

LEFT = (
    "id",
    "id_a",
    "id_b",
    "group_a",
    "group_b",
    "status",
    "method",
    "zone",
    "group",
    "reason",
    "model",
)
LONGEST = 40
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
    encoding = sys.stdout.encoding or "utf-8"
    click.echo("\n".join(lines).encode(encoding, "replace").decode(encoding))


def print_frame(frame: Any) -> None:
    """A DataFrame's first rows, with its areas in a readable unit."""
    shown = frame.head(MOST_ROWS)
    areas = [name for name in shown if name.endswith("_m2")]
    size, unit = area_unit(shown[areas[0]] if areas else ())
    shown = shown.assign(**{name: shown[name] / size for name in areas})

    def text(name: str, value: Any) -> str:
        if not isinstance(value, float) or name == "level":
            return str(value)
        return figure(value) if name in areas or not abs(value) < 1 else f"{value:.3f}"

    records = shown.to_dict("records")
    print_table(
        [{k.replace("_m2", f", {unit}"): text(k, v) for k, v in r.items()} for r in records]
    )
    if len(frame) > MOST_ROWS:
        log.info(f"The other {len(frame) - MOST_ROWS:,} rows are in the results folder.")


def print_summary(ranges: Sequence[HomeRange], levels: Sequence[float]) -> None:
    size, unit = area_unit(each.area(levels[-1]) for each in ranges)
    kind = "occurrence" if any(each.method == "bridge" for each in ranges) else "area"
    table = []
    for home_range in ranges:
        line = {"id": home_range.id, "n": f"{home_range.n:,}", "n_eff": figure(home_range.n_eff)}
        line["h"] = length_text(home_range.h)
        for row in home_range.rows(levels):
            area, low, high = (
                figure(row[name] / size) for name in ("area_m2", "low_m2", "high_m2")
            )
            line[f"{row['level']:g}% {kind}, {unit}"] = f"{area} ({low} to {high})" if low else area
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
            troubled.setdefault((each.status, each.message), []).append(each.id)
    for (status, message), ids in troubled.items():
        log.warning(printable(f"{some(ids)}: {status}. {message}"))


def some(ids: Sequence[str]) -> str:
    return ", ".join(map(_short, ids[:8])) + (f" and {len(ids) - 8:,} more" if ids[8:] else "")


def _short(text: str) -> str:
    text = printable(text.replace("\n", " "))
    return text if len(text) <= LONGEST else text[: LONGEST - 1] + "…"
