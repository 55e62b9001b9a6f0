"""Move an earlier run's files out of a folder and a new run's in, in a way that can be undone.

The folder itself can't be renamed: it may hold the user's files, or be a mount point. So files
move one by one, between it and a stage inside it. The record leaves first and arrives last,
which makes a folder that has a record whole.
"""

import json
import time
from collections.abc import Iterable
from contextlib import suppress
from os.path import lexists
from pathlib import Path

from homerange.core.errors import InputError
from homerange.core.paths import on_disk, spelled
from homerange.core.replacing import in_use

RECORD = "run.json"
PLAN = "plan.json"
PAUSES = (0.05, 0.2, 0.75)
"""Seconds between attempts to move a file that is in use."""


def swap(stage: Path, old: list[str], new: list[str]) -> None:
    """Replace the folder's `old` files with the stage's `new` ones. If it stops, `settle` it."""
    plan = {
        "old": sorted(map(spelled, old), key=lambda name: name != RECORD),
        "new": sorted(map(spelled, new), key=lambda name: name == RECORD),
    }
    (stage / "draft").write_text(json.dumps(plan), encoding="utf-8")
    (stage / "draft").rename(stage / PLAN)
    for source, target in _moves(stage):
        require_free(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            _move(source, target)
        except PermissionError:
            ours = target if source.is_relative_to(stage) else source
            raise InputError(f"{in_use(ours)} Any earlier results are kept.") from None


def require_free(path: Path) -> None:
    """Refuse a place that is taken, or that lies in what is no folder."""
    taken = path.parent if lexists(path.parent) and not path.parent.is_dir() else path
    if lexists(taken):
        raise InputError(
            f"{taken} is in the way: the results need that name, and no earlier run wrote "
            "the file. Move it, or save to another folder."
        )


def settle(stage: Path) -> None:
    """End a swap, undoing it if it is half done. This too may be stopped and begun again."""
    if not (stage / PLAN).exists():
        return
    folder, moves = stage.parent, _moves(stage)
    if not (folder / RECORD).exists():
        for source, target in reversed(moves):
            if lexists(target) and not lexists(source):
                source.parent.mkdir(parents=True, exist_ok=True)
                _move(target, source)
    (stage / PLAN).unlink()
    for emptied in {path.parent for move in moves for path in move} - {folder}:
        with suppress(OSError):
            emptied.rmdir()


def inside(names: Iterable[str]) -> list[str]:
    """The names that stay within a folder. A list read from a file might name any path."""
    paths = (on_disk(name) for name in names)
    return [name for name in paths if not Path(name).anchor and ".." not in Path(name).parts]


def _move(source: Path, target: Path) -> None:
    """On Windows, virus scanners and indexers hold a file for a moment after it is written."""
    for pause in PAUSES:
        with suppress(PermissionError):
            source.rename(target)
            return
        time.sleep(pause)
    source.rename(target)


def _moves(stage: Path) -> list[tuple[Path, Path]]:
    folder, plan = stage.parent, json.loads((stage / PLAN).read_bytes())
    leaving = [(folder / name, stage / "old" / name) for name in inside(plan["old"])]
    return leaving + [(stage / "new" / name, folder / name) for name in inside(plan["new"])]
