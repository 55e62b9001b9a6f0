"""Plain names for files whose own would not reach a library as they are.

pyogrio reads a path as an address, in which ! ends an archive's name and ; starts parameters. It,
rasterio and Arrow pass a name on as UTF-8, whatever its bytes on the disk are.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

_STEM = "layer"


def is_plain(path: Path) -> bool:
    text = str(path)
    if os.name == "nt" and path.drive.endswith(":"):  # pyogrio leaves nearly all of these alone
        return ".zip!" not in text
    is_utf8 = os.fsencode(text) == text.encode(errors="replace")
    return is_utf8 and not set(text) & set("!;?\t\r\n")


@contextmanager
def for_reading(path: Path) -> Iterator[Path]:
    """The file, with its other parts beside it, for as long as the context lasts."""
    path = path.absolute()
    if is_plain(path):
        yield path
        return
    with _scratch() as folder:
        stem = path.stem if is_plain(Path(path.name)) else _STEM
        # An ESRI grid is all the files of its folder.
        own = "" if path.suffix.lower() == ".adf" else path.stem.lower() + "."
        with os.scandir(path.parent) as entries:
            parts = {each.name for each in entries if each.name.lower().startswith(own)}
        for name in parts | {path.name}:
            _link(path.with_name(name), folder / (stem + name[len(path.stem) :] if own else name))
        yield folder / (stem + path.suffix)


@contextmanager
def for_writing(path: Path) -> Iterator[Path]:
    """Where to write a file whose own name is plain. Its parts then go to its folder."""
    path = path.absolute()
    if is_plain(path):
        yield path
        return
    with _scratch() as folder:
        yield folder / path.name
        for part in folder.iterdir():
            # A file that was moved would keep the private folder's permissions on Windows.
            shutil.copyfile(part, path.with_name(part.name))


@contextmanager
def _scratch() -> Iterator[Path]:
    usual = os.name == "nt" or is_plain(Path(gettempdir()))
    with TemporaryDirectory(dir=None if usual else "/tmp") as name:
        yield Path(name)


def _link(source: Path, target: Path) -> None:
    try:
        target.symlink_to(source, source.is_dir())
    except OSError:  # Windows lets few users make links
        if source.is_dir():
            shutil.copytree(source, target)
        else:
            shutil.copyfile(source, target)
