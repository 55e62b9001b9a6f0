"""homerange inspect"""

from typing import Any

from homerange.cli.common import command
from homerange.cli.messages import printable
from homerange.options.reading import Reading

ROWS_LISTED = 12


@command("inspect", [Reading])
def inspect(files: tuple[str, ...], **given: Any) -> None:
    """Show what was read, what was excluded and why, and each track's schedule."""
    import numpy as np

    from homerange.animals.reading import read_fixes
    from homerange.cli.printing import echo, print_table

    fixes = read_fixes(list(files), Reading.pick(given), keep=())
    used = int(fixes.usable.sum())
    for line in (*fixes.notes, f"Coordinate system: {fixes.crs.name}."):
        echo(printable(line))
    echo(f"{len(fixes):,} rows read: {used:,} used, {len(fixes) - used:,} excluded.\n")
    left_out = fixes.id[~fixes.usable].value_counts()
    seconds = None if fixes.time is None else fixes.time.view(np.int64) / 1e6
    print_table(
        [
            {"id": id, "used": f"{len(rows):,}", "excluded": f"{left_out[id]:,}"}
            | _schedule(None if seconds is None else seconds[rows])
            for id, rows in fixes.tracks().items()
        ]
    )
    for reason in fixes.excluded.dropna().unique():
        for file in fixes.file[fixes.excluded == reason].unique():
            rows = fixes.row[(fixes.excluded == reason) & (fixes.file == file)]
            listed = ", ".join(map(str, rows[:ROWS_LISTED])) + ", ..." * (len(rows) > ROWS_LISTED)
            echo(printable(f"\n{reason}: {len(rows):,} in {file}, at rows {listed}"), end="")
    if used < len(fixes):
        echo()


def _schedule(seconds: Any) -> dict[str, str]:
    from homerange.core.units import span_text
    from homerange.tracks.timing import Timing

    names = ("first (UTC)", "last", "span", "usual step", "shortest", "longest")
    timing = Timing.of(seconds)
    if timing is None:
        return dict.fromkeys(names, "")
    spans = timing.span, timing.usual_step, timing.shortest_step, timing.longest_step
    ends = (f"{moment:%Y-%m-%d %H:%M}" for moment in (timing.start, timing.end))
    return dict(zip(names, (*ends, *map(span_text, spans)), strict=True))
