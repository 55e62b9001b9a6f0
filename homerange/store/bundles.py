"""A results folder, or one kind of its files, as a single file to hand on."""

import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from homerange.core.errors import InputError
from homerange.core.paths import legible, on_disk
from homerange.options.saving import Saving
from homerange.reading.formats.files import extract, opening, slashed
from homerange.store.analyses import PICTURES
from homerange.store.opening import open_folder
from homerange.store.staging import RECORD, files_in
from homerange.store.vectors import isopleth_frame, polygon_crs, write_polygons

KINDS = ("folder", "shapefile", "geopackage", "geotiffs", "pictures", "table")
_PACKED = (".png", ".tif", ".npz", ".parquet")


def available(folder: Path, *, areas: bool) -> list[str]:
    """The kinds that this folder has anything for. `areas` is whether any result has one."""
    lacking = {"geotiffs": not _rasters(folder), "pictures": not _pictures(folder)}
    lacking |= dict.fromkeys(("shapefile", "geopackage"), not areas)
    return [kind for kind in KINDS if not lacking.get(kind)]


def bundle(folder: Path, kind: str, scratch: Path, beside: Sequence[Path] = ()) -> Path:
    """The file, made in `scratch` if need be. `beside` are files to add to the whole folder."""
    if kind == "table":
        return folder / "summary.csv"
    if kind == "folder":
        members = {name: folder / name for name in files_in(folder)} | {p.name: p for p in beside}
        return _zipped(scratch / "results.zip", ((f"results/{n}", p) for n, p in members.items()))
    if kind == "geopackage":
        return _polygons(folder, "gpkg", scratch) / "isopleths.gpkg"
    if kind == "shapefile":
        folder = _polygons(folder, "shp", scratch)
        names = [path.name for path in folder.glob("isopleths.*")]
    elif kind in KINDS:
        names = _rasters(folder) if kind == "geotiffs" else _pictures(folder)
    else:
        raise InputError(f"There is no download {kind!r}. Choose one of {', '.join(KINDS)}.")
    return _zipped(scratch / f"{kind}.zip", ((name, folder / name) for name in names))


def holds_results(path: Path) -> bool:
    """Whether it is a results folder, or a zip of nothing else."""
    return (path / RECORD).is_file() or _zipped_root(path) is not None


def unzipped(path: Path, scratch: Path) -> Path:
    """The results folder that `path` is or holds."""
    if (root := _zipped_root(path)) is None:
        return path
    with opening(path.name):
        extract(path, scratch)
    return scratch / on_disk(root)


def _zipped_root(path: Path) -> str | None:
    if path.suffix.lower() != ".zip" or not zipfile.is_zipfile(path):
        return None
    with opening(path.name), zipfile.ZipFile(path) as archive:
        names = [slashed(name) for name in archive.namelist() if not name.startswith("__MACOSX")]
    root, *others = {name.partition("/")[0] for name in names} or {""}
    if RECORD in names:
        return ""
    return root if not others and root.strip(".") and f"{root}/{RECORD}" in names else None


def _rasters(folder: Path) -> list[str]:
    """With their styles."""
    names = files_in(folder)
    stems = {name.removesuffix(".tif") for name in names if name.endswith(".tif")}
    return [name for name in names if name[-4:] in (".tif", ".qml") and name[:-4] in stems]


def _pictures(folder: Path) -> list[str]:
    return [name for name in files_in(folder) if name.endswith(PICTURES)]


def _polygons(folder: Path, format: str, scratch: Path) -> Path:
    """A folder that has the isopleths in this format."""
    if (folder / f"isopleths.{format}").exists():
        return folder
    study, _ = open_folder(folder, ())
    crs = polygon_crs(replace(study.run.plan[Saving], format=format), study.run.crs)
    write_polygons(
        isopleth_frame(study.ranges, study.run.levels, crs), scratch, "isopleths", format
    )
    return scratch


def _zipped(path: Path, members: Iterable[tuple[str, Path]]) -> Path:
    with zipfile.ZipFile(path, "w", strict_timestamps=False) as archive:
        for name, member in members:
            packed = member.suffix in _PACKED
            method = zipfile.ZIP_STORED if packed else zipfile.ZIP_DEFLATED
            archive.write(member, legible(name), method)
    return path
