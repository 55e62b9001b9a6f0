"""Write a run beside the earlier one, and replace that only when the new one is whole."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from homerange.core.errors import InputError
from homerange.store import swap

RECORD = "run.json"
PREFIX = ".homerange-"


def earlier_files(folder: Path, *, overwrite: bool) -> list[str]:
    """The files of the run that is in `folder`, if one is and it may be replaced."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give -o a folder.")
    if not (folder / RECORD).exists():
        return []
    if not overwrite:
        raise InputError(f"{folder} already holds results. Add --overwrite, or use another folder.")
    try:
        names = [*json.loads((folder / RECORD).read_bytes())["files"], RECORD]
        inside = [name for name in names if not Path(name).anchor and ".." not in Path(name).parts]
    except (ValueError, KeyError, TypeError):
        raise InputError(
            f"{folder / RECORD} does not list an earlier run's files. Use another folder."
        ) from None
    return [name for name in dict.fromkeys(inside) if (folder / name).is_file()]


def files_in(folder: Path) -> list[str]:
    return sorted(
        path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()
    )


@contextmanager
def staged(folder: Path, *, overwrite: bool) -> Iterator[Path]:
    """An empty folder to write in, whose files go to `folder` if the block ends well."""
    is_new = not folder.exists()
    try:
        _clear_abandoned(folder)
        earlier_files(folder, overwrite=overwrite)
        folder.mkdir(parents=True, exist_ok=True)
        stage = Path(tempfile.mkdtemp(prefix=PREFIX, dir=folder))
        try:
            with FileLock(stage / "lock"):
                (stage / "new").mkdir()
                yield stage / "new"
                _commit(stage, earlier_files(folder, overwrite=overwrite))
        finally:
            _discard(stage)
    except OSError as error:
        raise InputError(
            f"Can't write to {folder}: {error.strerror or error}. Earlier results are unchanged."
        ) from None
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()


def _commit(stage: Path, old: list[str]) -> None:
    folder, new = stage.parent, files_in(stage / "new")
    ours = {name.casefold() for name in old}
    for name in new:
        if (folder / name).exists() and name.casefold() not in ours:
            raise InputError(
                f"{folder / name} is in the way, and no earlier run wrote it. "
                "Move it, or use another folder."
            )
    # The record leaves first and arrives last: a folder that has one is whole.
    plan = {
        name: sorted(files, key=lambda f: (f == RECORD) == (name == "new"))
        for name, files in (("old", old), ("new", new))
    }
    (stage / "draft").write_text(json.dumps(plan))
    (stage / "draft").rename(stage / swap.PLAN)
    if not old:
        swap.swap(stage)
        return
    command = [sys.executable, "-I", "-S", swap.__file__, str(stage)]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as mover:
        try:
            complaint = mover.communicate()[1]
        finally:
            mover.wait()
    if mover.returncode:
        raise OSError(complaint.strip())


def _discard(stage: Path) -> None:
    swap.undo(stage)
    shutil.rmtree(stage, ignore_errors=True)


def _clear_abandoned(folder: Path) -> None:
    """A killed run leaves its stage behind. A live one holds the stage's lock."""
    for stage in folder.glob(f"{PREFIX}*/new"):
        try:
            with FileLock(stage.parent / "lock", timeout=0):
                pass
        except Timeout:
            continue
        _discard(stage.parent)
