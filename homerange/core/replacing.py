"""What replacing a file involves: the companions that a GIS keeps beside it, and its locks.

A GIS trusts an index, overviews or statistics that lie beside a file, even when they were made for
the file that was there before.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from homerange.core.errors import InputError

_IMAGE = (
    r"(\.(ovr|msk|aux|rrd|xml|vat\.dbf|vat\.cpg))+",
    r"\.(aux|rrd|ovr|aux\.xml|wld|{})",
)
_COMPANIONS = {
    ".tif": (_IMAGE[0], _IMAGE[1].format("tfw|tifw")),
    ".png": (_IMAGE[0], _IMAGE[1].format("pgw|pngw")),
    **dict.fromkeys((".tiff", ".img", ".jpg", ".jp2"), (_IMAGE[0], r"\.(aux|rrd)")),
    ".pdf": (_IMAGE[0], "(?!)"),
    ".shp": (r"(\.aux)?\.xml", r"\.(qix|sb[nx]|fb[nx]|ai[nh]|ixs|mxs|idm|ind|qpj|\w+\.atx)"),
    ".gpkg": (r"-(wal|shm|journal)|(\.aux)?\.xml", "(?!)"),
}
"""By a file's suffix: what may follow its whole name, and what may follow its stem."""
_ANY_OTHER = (r"\.aux\.xml", "(?!)")


def companions(paths: Collection[Path]) -> list[Path]:
    """The files that describe any of these, which need not exist, and no other file."""
    by_folder = defaultdict(set)
    for path in paths:
        by_folder[path.parent].add(path.name)
    return [
        folder / name
        for folder, names in by_folder.items()
        if folder.is_dir()
        for name in _in_folder(folder, names)
    ]


@contextmanager
def replaced(path: Path) -> Iterator[Path]:
    """Where to write one file, which takes the place of `path` if the block ends well."""
    draft = path.with_name(f".homerange-{token_hex(4)}{path.suffix}")
    try:
        yield draft
        try:
            draft.replace(path)
        except PermissionError:
            raise InputError(in_use(path)) from None
        for companion in companions([path]):
            companion.unlink()
    except OSError as error:
        raise InputError(
            f"Can't write {path}: {error.strerror or error}. Check the folder, or name another."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def in_use(path: Path) -> str:
    """Windows gives the same error for a file that is open as for one that is protected."""
    return (
        f"{path} can't be replaced. It may be open in another program, such as Excel or QGIS: "
        "close it there, and try again. If it is not, check its folder's permissions."
    )


def _in_folder(folder: Path, ours: set[str]) -> Iterator[str]:
    others = {path.name for path in folder.iterdir() if path.is_file()} - ours
    by_stem = defaultdict(list)
    for path in map(Path, ours | others):
        if path.name in ours or path.suffix.lower() in _COMPANIONS:
            by_stem[path.stem.casefold()].append(path.name)
    for name in sorted(others):
        stems = (name[: dot.start()].casefold() for dot in re.finditer(r"\.", name))
        owners = [each for stem in stems for each in by_stem[stem] if _describes(name, each)]
        # A GIS ignores letter case, but a file whose name fits exactly has the better claim.
        owners = [owner for owner in owners if name.startswith(Path(owner).stem)] or owners
        if owners and ours.issuperset(owners) and not _is_latex(folder / name):
            yield name


def _describes(name: str, owner: str) -> bool:
    name, path = name.casefold(), Path(owner.casefold())
    patterns = zip((path.name, path.stem), _COMPANIONS.get(path.suffix, _ANY_OTHER), strict=True)
    return any(
        name.startswith(start) and re.fullmatch(ending, name[len(start) :])
        for start, ending in patterns
    )


def _is_latex(path: Path) -> bool:
    """Typesetting map.tex leaves a map.aux that has nothing to do with map.png."""
    return path.suffix == ".aux" and path.with_suffix(".tex").exists()
