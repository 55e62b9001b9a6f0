"""Paths, folders and archives, down to plain local files."""

import bz2
import gzip
import json
import lzma
import os
import re
import stat
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote

from homerange.core.errors import InputError, LimitError
from homerange.core.paths import legible, on_disk, typed_path
from homerange.reading.formats.frames import as_frame

MAX_UNPACKED = 16 << 30
MAX_RATIO = 200
ALWAYS_UNPACKED = 256 << 20
MAX_MEMBERS = 10_000

TEXT = (".csv", ".tsv", ".txt")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".geoparquet", ".parq", ".pq")
VECTORS = (".shp", ".gpkg", ".fgb", ".geojson", ".json", ".gpx", ".gml", ".mif", ".dxf", ".gdb")
_DATA = (*TEXT, *WORKBOOKS, *PARQUET, *VECTORS, ".kml", ".nmea", ".tcx", ".fit")
_NOT_DATA = ("readme", "license", "edits.csv", "own_stays.csv")
_HIDDEN = (".", "_", "~$", "lost+found", "$RECYCLE.BIN", "System Volume Information")
_ZIPS = (".zip", ".kmz")
_STREAMS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


def sources(source: Any) -> list[Any]:
    """The single files and frames in a path, a folder, a frame or a list of those."""
    if (frame := as_frame(source)) is not None:
        return [frame]
    if not isinstance(source, str | os.PathLike):
        if not isinstance(source, list | tuple | set | Iterator) or hasattr(source, "read"):
            raise InputError(
                f"A {type(source).__name__} can't be read. Give a file's path or a data frame."
            )
        found = [single for item in source for single in sources(item)]
        if not found:
            raise InputError("No file was given. Give the path of a tracking file or a folder.")
        return found
    path = local_path(source)
    if not path.is_dir() or path.suffix.lower() == ".gdb":
        return [path]
    files = _data_files(path, (*_DATA, *_ZIPS, *_STREAMS))
    if not files and _results(path / "run.json"):
        raise InputError(
            f"The folder {path} holds the results of a run, and no tracking files. Give the files "
            "that it was made from, which its run.json names."
        )
    if not files:
        raise InputError(
            f"The folder {path} holds no tracking files, such as CSV files, workbooks or "
            "shapefiles. Check the folder, or give a file's own path."
        )
    return [file for file in files if file.suffix.lower() in PARQUET] or files


def local_path(source: Any) -> Path:
    """A path that exists on this machine."""
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"A {type(source).__name__} can't be read. Give the file's path.")
    if "://" in str(source):
        raise InputError(f"{source} is a web address. Download the file, and give its path.")
    path = typed_path(source)
    try:
        mode = path.stat().st_mode if os.fspath(source) else 0
        if stat.S_ISREG(mode):
            path.open("rb").close()
    except PermissionError as error:
        raise forbidden(error) from None
    except (OSError, ValueError):
        mode = 0
    if not mode:
        raise InputError(f"There is no file {str(source)!r}. Check the name and the folder.")
    if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
        raise InputError(
            f"{source} is a pipe or a device, which can be read only once. Save its content in a "
            "file, and give that."
        )
    return path


def forbidden(error: OSError) -> InputError:
    return InputError(
        f"{error.filename} can't be read: {error.strerror}. Check its permissions, and close it "
        "in any other program."
    )


def _entries(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """All that is in it at any depth, less what is hidden.

    Path's own search skips linked folders and those that it can't list, without a word.
    """
    if (real := folder.resolve()) in seen:
        return
    seen.add(real)
    try:
        paths = [path for path in sorted(folder.iterdir()) if not path.name.startswith(_HIDDEN)]
        folders = [path for path in paths if path.is_dir()]
    except OSError as error:
        raise forbidden(error) from None
    yield from paths
    for inner in folders:
        yield from _entries(inner, seen)


def _data_files(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    entries = sorted(_entries(folder, set(folder.resolve().parents)))
    results = {file for path in entries if path.name == "run.json" for file in _results(path)}
    return [
        local_path(path)  # which refuses a link to a file that is gone
        for path in entries
        if path.suffix.lower() in suffixes
        and (not path.is_dir() or path.suffix.lower() == ".gdb")
        and path not in results
        and not path.name.lower().startswith(_NOT_DATA)
    ]


def _results(record: Path) -> list[Path]:
    """A run's record and the files that it lists. Another program's run.json lists none."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return [
            record,
            *(record.parent / on_disk(name) for name in json.loads(record.read_bytes())["files"]),
        ]
    return []


def partitions(path: Path) -> dict[str, str]:
    """The `name=value` folders that hold a Parquet file, outermost first."""
    found: dict[str, str] = {}
    for folder in path.absolute().parents if path.suffix.lower() in PARQUET else ():
        name, equals, value = legible(folder.name).partition("=")
        if not equals:
            break
        found = {unquote(name): unquote(value).replace("__HIVE_DEFAULT_PARTITION__", "")} | found
    return found


def file_names(path: Path) -> tuple[str, str]:
    """What to call a file in messages, and its rows if they have no id."""
    depth = len(partitions(path))
    full, path = Path(legible(str(path.absolute()))), Path(legible(str(path)))
    if depth or (path.suffix.lower() in PARQUET and re.match(r"part[-._]\d", path.name)):
        return "/".join(full.parts[-depth - 1 :]), full.parents[depth].name or path.stem
    inner = Path(path.stem) if path.suffix.lower() in (*_STREAMS, *_ZIPS) else path
    return path.name, inner.stem if inner is path or inner.suffix.lower() in _DATA else inner.name


@contextmanager
def unpacked(path: Path) -> Iterator[list[Path]]:
    """The data files in an archive, for as long as the context lasts; or the file itself."""
    suffix = path.suffix.lower()
    if suffix not in (*_ZIPS, *_STREAMS):
        yield [path]
        return
    with TemporaryDirectory() as name:
        folder = Path(name)
        if suffix in _STREAMS:
            yield [_inflate(path, folder / path.stem)]
            return
        extract(path, folder)
        files = _data_files(folder, _DATA)
        if not files:
            raise InputError(
                "The archive holds no file with a known extension, such as .csv or .shp. "
                "Unpack it, and give the path of the tracking file."
            )
        yield files


def extract(path: Path, folder: Path) -> None:
    """This keeps every member of a zip file inside the folder, and writes a link as a file."""
    check_zip(path)
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            member.filename = on_disk(slashed(member.filename))
            archive.extract(member, folder)


def slashed(member: str) -> str:
    """Windows PowerShell parts a zip file's folders with backslashes."""
    return member.replace("\\", "/")


def check_zip(path: Path) -> None:
    """Refuse a zip file, or a workbook that is one, that unpacks past the limit."""
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
    if len(members) > MAX_MEMBERS:
        raise LimitError(f"It holds over {MAX_MEMBERS:,} files. Unpack it, and give the folder.")
    _check_size(path, sum(member.file_size for member in members))


def _inflate(path: Path, target: Path) -> Path:
    with _STREAMS[path.suffix.lower()](path) as stream, target.open("wb") as plain:
        while block := stream.read(1 << 22):
            _check_size(path, plain.tell() + len(block))
            plain.write(block)
    return target


def _check_size(path: Path, size: int) -> None:
    limit = min(MAX_UNPACKED, max(ALWAYS_UNPACKED, MAX_RATIO * path.stat().st_size))
    if size > limit:
        raise LimitError(
            f"It unpacks to more than {limit >> 20:,} MiB, the limit for an archive of its size. "
            "If you trust it, unpack it yourself and give the unpacked file."
        )


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Put a file's name before the message of an InputError."""
    try:
        yield
    except InputError as error:
        raise error.about(name) from None


@contextmanager
def opening(name: str) -> Iterator[None]:
    """Report whatever a library raises on a damaged file as an InputError."""
    with blamed_on(name):
        try:
            yield
        except (InputError, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit):
            raise
        except BaseException as error:  # a panic in a Rust library is no Exception
            cause = (str(error).strip() or type(error).__name__).splitlines()[0][:200]
            raise InputError(
                f"It can't be read ({cause}). If it is damaged, export or download it again."
            ) from error
