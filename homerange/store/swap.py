"""Move an earlier run's files out of a folder and a new run's in, in a way that can be undone.

The folder itself can't be renamed: it may hold the user's files, or be a mount point. So files
move one by one, between it and a stage inside it. The record leaves first and arrives last,
which makes a folder that has a record whole.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from os.path import lexists
from pathlib import Path

from homerange.core.errors import InputError

RECORD = "run.json"
PLAN = "plan.json"


def swap(stage: Path, old: list[str], new: list[str]) -> None:
    """Replace the folder's `old` files with the stage's `new` ones. If it stops, `settle` it."""
    plan = {
        "old": sorted(old, key=lambda name: name != RECORD),
        "new": sorted(new, key=lambda name: name == RECORD),
    }
    (stage / "draft").write_text(json.dumps(plan))
    (stage / "draft").rename(stage / PLAN)
    for source, target in _moves(stage):
        if lexists(target):
            raise InputError(
                f"{target} is in the way: the results need that name, and no earlier run wrote "
                "the file. Move it, or save to another folder."
            )
        target.parent.mkdir(parents=True, exist_ok=True)
        source.rename(target)


def settle(stage: Path) -> None:
    """End a swap, undoing it if it is half done. This too may be stopped and begun again."""
    if not (stage / PLAN).exists():
        return
    folder, moves = stage.parent, _moves(stage)
    if not (folder / RECORD).exists():
        for source, target in reversed(moves):
            if lexists(target) and not lexists(source):
                source.parent.mkdir(parents=True, exist_ok=True)
                target.rename(source)
    (stage / PLAN).unlink()
    for emptied in {path.parent for move in moves for path in move} - {folder}:
        with suppress(OSError):
            emptied.rmdir()


def inside(names: Iterable[str]) -> list[str]:
    """The names that stay within a folder. A list read from a file might name any path."""
    return [name for name in names if not Path(name).anchor and ".." not in Path(name).parts]


def _moves(stage: Path) -> list[tuple[Path, Path]]:
    folder, plan = stage.parent, json.loads((stage / PLAN).read_text())
    leaving = [(folder / name, stage / "old" / name) for name in inside(plan["old"])]
    return leaving + [(stage / "new" / name, folder / name) for name in inside(plan["new"])]
