"""Move a finished run's files into place, and an earlier run's out, as one act.

This file also runs as a script, in a session of its own: killing the program that started it
then can't leave a folder half old and half new. So it imports only the standard library.
"""

import json
import sys
from contextlib import suppress
from pathlib import Path

PLAN = "plan.json"


def swap(stage: Path) -> None:
    """Carry out the stage's plan, or put everything back."""
    try:
        for source, target in _moves(stage):
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
    except BaseException:
        undo(stage)
        raise
    old = json.loads((stage / PLAN).read_text())["old"]
    (stage / PLAN).unlink()
    for folder in {(stage.parent / name).parent for name in old} - {stage.parent}:
        with suppress(OSError):
            folder.rmdir()


def undo(stage: Path) -> None:
    """Reverse whatever part of the plan was carried out."""
    if (stage / PLAN).exists():
        for source, target in reversed(_moves(stage)):
            if target.exists() and not source.exists():
                target.rename(source)
        (stage / PLAN).unlink()


def _moves(stage: Path) -> list[tuple[Path, Path]]:
    plan = json.loads((stage / PLAN).read_text())
    out = [(stage.parent / name, stage / "old" / name) for name in plan["old"]]
    return out + [(stage / "new" / name, stage.parent / name) for name in plan["new"]]


if __name__ == "__main__":
    try:
        swap(Path(sys.argv[1]))
    except OSError as error:
        sys.exit(str(error))
