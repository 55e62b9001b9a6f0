"""What was read, for the page to draw: a summary, and a file for each column of points."""

import math
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from homerange.animals.edits import BY_HAND, JUDGEMENTS, MARKS, id_among
from homerange.animals.itineraries import Finder
from homerange.animals.reading import read_fixes
from homerange.animals.screening import track_of
from homerange.animals.study import within_boundaries
from homerange.app.backdrop import coast, outlines, plane_of
from homerange.app.choices import Choices
from homerange.app.wording import reworded
from homerange.core.arrays import Floats, Ints
from homerange.core.colours import COLOURS
from homerange.core.fixes import LEFT_OUT, Fixes
from homerange.core.units import span_text
from homerange.geometry.projection import along_ground, in_metres, transform
from homerange.options.estimating import Placing
from homerange.options.plan import Plan
from homerange.options.reading import Reading
from homerange.options.splitting import Splitting
from homerange.options.sport import Playing, Selecting
from homerange.reading.edits import read_edits
from homerange.run.study import FinishedStudy
from homerange.sport.providers import deliveries
from homerange.sport.record import match_run
from homerange.sport.study import heatmap_study
from homerange.tracks.timing import Timing

PLACES = "places.arrow"
"""Each point's row in the input, for edits to name it by."""
BLOCK = 1 << 15
"""So many points stay in the processor's cache."""
RESTORABLE = (*MARKS, *JUDGEMENTS, BY_HAND)


def animals(folder: Path, choices: Choices) -> dict[str, Any]:
    options = Reading.pick(choices.given)
    placing = Placing.pick(choices.given)
    fixes = within_boundaries(read_fixes(choices.inputs, options, keep=()), placing)
    plane, centre = plane_of(fixes)
    x, y = transform(fixes.x, fixes.y, fixes.crs, plane)
    placed = np.isfinite(x) & np.isfinite(y) & (fixes.excluded != "zero_position")
    order = _by_animal(fixes, np.flatnonzero(placed))
    edges = np.searchsorted(fixes.id.codes[order], np.arange(len(fixes.id.categories) + 1))
    with ThreadPoolExecutor(1) as aside:
        tracks = aside.submit(_write_tracks, folder, fixes, order, edges)
        x, y = x[order], y[order]
        # The page's numbers are short, so local coordinates are given about their own middle.
        middle = np.median([x, y], 1) if centre is None and len(order) else np.zeros(2)
        _write(folder, x=x - middle[0], y=y - middle[1])
        lines, groups = coast(centre, x, y), _animals(fixes, order, edges, options)
        stays = _stays(fixes, choices)
        tracks.result()
    return _summary(fixes, len(fixes), fixes.notes) | {
        "groups": [each | stays.get(each["id"], {"stays": []}) for each in groups],
        "timed": fixes.time is not None,
        "system": fixes.crs.name,
        "centre": centre,
        "boundaries": outlines(placing, fixes.crs, plane, middle),
        "lines": lines,
    }


def _write_tracks(folder: Path, fixes: Fixes, order: Ints, edges: Ints) -> None:
    places = {name: getattr(fixes, name)[order] for name in ("id", "file", "row", "x", "y")}
    pd.DataFrame(places, copy=False).to_feather(folder / PLACES, compression="uncompressed")
    _write(folder, "u1", reason=fixes.excluded.codes[order] + 1)
    if fixes.time is not None:
        since = fixes.time[order] - np.datetime64(0, "ms")
        _write(folder, "<f8", time=since / np.timedelta64(1, "ms"))
        _write(folder, distance=_displacements(fixes, order, edges))


def _animals(fixes: Fixes, order: Ints, edges: Ints, options: Reading) -> list[dict[str, Any]]:
    parts = np.split(order, edges[1:-1])
    totals, windows = fixes.id.value_counts(), _windows(options, fixes)
    left_out = set(fixes.id[fixes.excluded == LEFT_OUT].unique())
    return [
        {"id": id, "from": int(start), "to": int(start) + len(rows), "rows": int(totals[id])}
        | {"wanted": id not in left_out, "window": windows.get(id)}
        | _schedule(fixes, rows[fixes.excluded.codes[rows] < 0])
        for id, rows, start in zip(fixes.id.categories, parts, edges, strict=False)
        if id and totals[id]
    ]


def _stays(fixes: Fixes, choices: Choices) -> dict[str, dict[str, Any]]:
    """Each animal's stays as the default takes them, in whole seconds that hold their fixes."""
    plan = Plan.pick((Reading, Splitting), choices.given)
    finder = Finder.of(plan, fixes, unasked=not fixes.pooled, piece=None)
    return {
        id: {
            "stays": [
                {"stay": each.stay, "kind": each.kind}
                | {"start": 1000 * math.floor(each.start), "end": 1000 * math.ceil(each.end)}
                for each in decision.itinerary.stays
            ],
            "ownStays": id in finder.given,
            "trips": decision.itinerary.radius is not None,
        }
        for id, decision in finder.decide(fixes, partial(track_of, fixes)).items()
    }


def players(folder: Path, choices: Choices) -> dict[str, Any]:
    study = heatmap_study(choices.inputs, Plan.pick((Playing, Selecting), choices.given))
    run, maps = match_run(study.run), FinishedStudy.of(study).ranges
    west, south, east, north = run.pitch.bounds
    tracks = [each.track for each in maps]
    _write(folder, x=np.concatenate([t.x for t in tracks]) - west)
    _write(folder, y=np.concatenate([t.y for t in tracks]) - south)
    edges = np.cumsum([0, *map(len, tracks)]).tolist()
    groups = [
        {"id": each.id, "team": each.labels.get("team", ""), "used": each.n, "from": a, "to": b}
        for each, a, b in zip(maps, edges, edges[1:], strict=False)
    ]
    return _summary(study.fixes, run.rows_read, (*_pairings(choices), *run.notes)) | {
        "groups": groups,
        "pitch": {"length": east - west, "width": north - south, "directed": run.pitch.directed},
        "lines": [(line - (west, south)).round(2).tolist() for line in run.pitch.lines()],
        "offered": {option: sorted(names) for option, names in run.offered.items()},
    }


def _pairings(choices: Choices) -> Iterator[str]:
    """The page has no other way to show which match file goes with which match."""
    options = Playing.pick(choices.given)
    if options.provider and options.meta[1:]:
        for each in deliveries(choices.inputs, options.provider, options.meta):
            data, meta = (
                ", ".join(path.name for path in paths) for paths in (each.data, each.meta)
            )
            yield f"{data} is read with {meta}."


def _summary(fixes: Fixes, rows: int, notes: Iterable[str]) -> dict[str, Any]:
    reasons = [
        {"code": code, "name": name, "count": int(count), "restorable": name in RESTORABLE}
        for code, (name, count) in enumerate(fixes.excluded.value_counts().items(), 1)
    ]
    notes = list(map(reworded, notes))
    return {
        "rows": rows,
        "reasons": reasons,
        "notes": notes,
        "taken": dict(fixes.taken),
        "colours": COLOURS,
    }


def _write(folder: Path, dtype: str = "<f4", **columns: Any) -> None:
    for name, values in columns.items():
        np.asarray(values, dtype).tofile(folder / f"{name}.bin")


def _by_animal(fixes: Fixes, rows: Ints) -> Ints:
    """And then by time."""
    keys = (
        [fixes.id.codes[rows]] if fixes.time is None else [fixes.time[rows], fixes.id.codes[rows]]
    )
    return np.asarray(rows[np.lexsort(keys)])


def _displacements(fixes: Fixes, order: Ints, edges: Ints) -> Floats:
    """Metres from each animal's first usable fix, or its first if none is usable."""
    usable, distances = fixes.usable, np.empty(len(order), np.float32)
    for start, end in pairwise(edges):
        rows = order[start:end]
        origin = rows[usable[rows].argmax()] if len(rows) else 0
        for at in range(0, len(rows), BLOCK):
            block = np.append(origin, rows[at : at + BLOCK])
            points = in_metres(fixes.x[block], fixes.y[block], fixes.crs)
            distances[start:end][at : at + BLOCK] = along_ground(points[:, 1:] - points[:, :1])
    return distances


def _schedule(fixes: Fixes, rows: Ints) -> dict[str, Any]:
    timing = Timing.of(None if fixes.time is None else fixes.time[rows].view(np.int64) / 1e6)
    if timing is None:
        return {"used": len(rows)}
    return {
        "used": len(rows),
        "first": f"{timing.start:%Y-%m-%d %H:%M}",
        "last": f"{timing.end:%Y-%m-%d %H:%M}",
        "span": span_text(timing.span),
        "step": span_text(timing.usual_step),
    }


def _windows(options: Reading, fixes: Fixes) -> Mapping[str, list[str | None]]:
    if options.edits is None:
        return {}
    known, edits = list(fixes.id.categories), read_edits(options)
    return {
        id_among(str(id), known, "--edits"): [
            None if pd.isna(end) else f"{end:%Y-%m-%dT%H:%M:%S}"
            for end in (own["start"].min(skipna=False), own["end"].max(skipna=False))
        ]
        for id, own in edits[edits["action"] == "keep"].groupby("id")
    }
