"""Write a run beside the earlier one, and replace that only when the new one is whole.

Each run writes in a hidden stage of its own and holds that stage's lock, which the system
releases if the run is killed. Nothing is flushed to the disk, so a power cut is not covered.
"""

import json
import os
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from filelock import FileLock, Timeout

from homerange.core.errors import InputError
from homerange.core.replacing import companions
from homerange.store.swap import PLAN, RECORD, inside, require_free, settle, swap

__all__ = ["RECORD", "check_folder", "earlier_files", "files_in", "recover", "staged"]

STAGE = ".homerange-*.tmp"
PATIENCE = 30
"""Seconds to wait for a live run to finish moving its files."""


def recover(folder: Path) -> None:
    """Put the earlier run back, if a run was killed while it was moving its files into `folder`.

    Any other folder is only looked at.
    """
    if (folder / RECORD).exists():
        return
    for plan in list(folder.glob(f"{STAGE}/{PLAN}")):
        try:
            _clear(plan.parent, wait=PATIENCE)
        except OSError as error:
            if plan.exists():
                raise InputError(
                    f"A run was stopped while saving to {folder}, and its changes can't be "
                    f"undone: {error.strerror or error}. Make the folder writable and close any "
                    "program that has its files open, then try again."
                ) from None


def earlier_files(folder: Path, *, overwrite: bool) -> list[str]:
    """The files that the run in `folder` wrote, if there is one and it may be replaced."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and results are saved in a folder. Name a folder.")
    recover(folder)
    if not (folder / RECORD).exists():
        return []
    if not overwrite:
        raise InputError(
            f"{folder} already holds results. Save to another folder, or replace them with "
            "`--overwrite`."
        )
    try:
        names = inside([*json.loads((folder / RECORD).read_bytes())["files"], RECORD])
    except (ValueError, KeyError, TypeError):
        raise InputError(
            f"{folder / RECORD} does not list the files of an earlier run, so they can't be "
            "replaced. Save to another folder."
        ) from None
    return list(dict.fromkeys(names))


def _leaving(folder: Path, new: list[str], *, overwrite: bool) -> list[str]:
    """The earlier run's files, and whatever a GIS has put beside those or the new ones' places."""
    old = earlier_files(folder, overwrite=overwrite)
    stale = companions([folder / name for name in (*old, *new)])
    if stale and not overwrite:
        raise InputError(
            f"{stale[0]} was made for a file that is gone, and a GIS would apply it to the new "
            "one. Delete it, or let `--overwrite` do so."
        )
    names = [*old, *(path.relative_to(folder).as_posix() for path in stale)]
    return [name for name in names if (folder / name).is_file()]


def files_in(folder: Path) -> list[str]:
    return sorted(
        path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()
    )


@contextmanager
def staged(folder: Path, *, overwrite: bool) -> Iterator[Path]:
    """An empty folder to write in, whose files go to `folder` if the block ends well."""
    with _writing_to(folder):
        earlier_files(folder, overwrite=overwrite)
        with _only_stage(folder) as stage:
            new = stage / "new"
            new.mkdir()
            yield new
            names = files_in(new)
            swap(stage, _leaving(folder, names, overwrite=overwrite), names)


def check_folder(folder: Path, certain: Iterable[str] = (), *, overwrite: bool) -> None:
    """Refuse now what `staged` would refuse after the work. `certain` are files to be written."""
    with _writing_to(folder):
        earlier = earlier_files(folder, overwrite=overwrite)
        with _only_stage(folder):
            for name in certain:
                if name not in earlier:
                    require_free(folder / name)


@contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    """Reports the system's errors plainly, and removes the folder if it is new and empty."""
    is_new = False
    try:
        is_new = not folder.exists()
        yield
    except OSError as error:
        raise InputError(
            f"Can't write to {folder}: {error.strerror or error}. Any earlier results are kept. "
            "Check the free space and the permissions, or save to another folder."
        ) from None
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def _only_stage(folder: Path) -> Iterator[Path]:
    """A new stage, once those of killed runs are cleared. A live run's is a refusal."""
    # Not mkdtemp: on Windows, files would keep its owner-only permissions when they move out.
    stage = folder.absolute() / STAGE.replace("*", token_hex(4))
    try:
        stage.mkdir(parents=True)
        # Locking before looking means that, of two runs, at least one sees the other.
        with FileLock(stage / "lock"):
            for other in set(stage.parent.glob(STAGE)) - {stage}:
                _clear(other, wait=0)
            try:
                yield stage
            finally:
                _to_the_end(lambda: settle(stage))
    finally:
        if not (stage / PLAN).exists():  # otherwise it holds files of the earlier run
            _to_the_end(lambda: _remove(stage))


def _to_the_end(step: Callable[[], object]) -> None:
    """Take a step of clearing up, and again if Ctrl-C cuts it short."""
    try:
        step()
    except KeyboardInterrupt:
        step()
        raise


def _clear(stage: Path, *, wait: float) -> None:
    """Remove another run's stage, unless that run is still alive after `wait` seconds."""
    try:
        with FileLock(stage / "lock", timeout=wait):
            settle(stage)
    except Timeout:
        raise InputError(
            f"Another run is saving to {stage.parent}. Wait for it to end, or use another folder."
        ) from None
    _remove(stage)


def _remove(stage: Path) -> None:
    """Call it with the lock released: Windows deletes no file that is open, or read-only."""
    shutil.rmtree(stage, ignore_errors=True)
    if os.name == "nt" and stage.exists():
        for path in stage.rglob("*"):
            with suppress(OSError):
                path.chmod(stat.S_IWRITE)
        shutil.rmtree(stage, ignore_errors=True)
