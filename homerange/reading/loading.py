"""Any file or frame as tables, for a caller with its own vocabulary of columns."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from homerange.core.errors import InputError, MissingColumn
from homerange.core.paths import legible
from homerange.reading.columns.names import Vocabulary, find_column, listed, require_column
from homerange.reading.formats import files
from homerange.reading.formats.delimited import read_delimited
from homerange.reading.formats.devices import read_fit, read_nmea, read_tcx
from homerange.reading.formats.frames import as_frame, frame_table
from homerange.reading.formats.kml import read_kml
from homerange.reading.formats.parquet import read_parquet
from homerange.reading.formats.signatures import suffix_by_content
from homerange.reading.formats.vectors import read_vectors
from homerange.reading.formats.workbooks import read_workbook
from homerange.reading.table import Request, Table

_READERS = {
    **dict.fromkeys(files.WORKBOOKS, read_workbook),
    **dict.fromkeys(files.PARQUET, read_parquet),
    **dict.fromkeys((*files.VECTORS, ".dbf"), read_vectors),
    ".kml": read_kml,
    ".nmea": read_nmea,
    ".tcx": read_tcx,
    ".fit": read_fit,
}


def load_table(
    source: Any,
    vocabulary: Vocabulary,
    *,
    keep: Collection[str] | None = (),
    layer: str | None = None,
    encoding: str | None = None,
) -> Table:
    """The one table in a file or frame that has what the vocabulary needs.

    It holds the columns that have a role and those in `keep`; all of them if that is None.
    """
    first, *others = load_tables(source, vocabulary, keep=keep, layer=layer, encoding=encoding)
    if others:
        with files.blamed_on(first.file):
            raise _several([first, *others])
    return first


def load_tables(
    source: Any,
    vocabulary: Vocabulary,
    *,
    keep: Collection[str] | None = (),
    layer: str | None = None,
    encoding: str | None = None,
) -> list[Table]:
    """As `load_table`, but sheets, layers or zipped files of one kind are all returned."""
    request = Request(vocabulary=vocabulary, keep=keep, layer=layer, encoding=encoding)
    if (frame := as_frame(source)) is not None:
        with files.blamed_on("data frame"):
            return [replace(_choose([frame_table(frame, request)], request)[0], file="data frame")]
    path = files.local_path(source)
    name, stem = files.file_names(path)
    with files.opening(name), files.unpacked(path) as members:
        tables = _choose(list(tables_in(members, request)), request)
    if len(tables) == 1:
        return [replace(tables[0], file=name, stem=stem)]
    return [replace(table, file=f"{name}/{table.layer}", stem=table.layer) for table in tables]


def tables_in(members: list[Path], request: Request) -> Iterator[Table]:
    """Every sheet and layer of these files, whatever it holds."""
    stems = [member.stem for member in members]
    for member in members:
        if member.is_file() and not member.stat().st_size:
            continue
        # Namesakes in an archive are told apart by their folders.
        alone = stems.count(member.stem) == 1
        name = legible(member.stem if alone else f"{member.parent.name}/{member.name}")
        suffix = member.suffix.lower()
        reader = _READERS.get(suffix) or _READERS.get(suffix_by_content(member) or "")
        for table in (reader or read_delimited)(member, request):
            columns = {key: _named(column, key) for key, column in table.cells.items()}
            yield replace(table, layer=table.layer or name, cells=columns)


def _named(column: Any, name: str) -> Any:
    column.name = name
    return column


def _choose(tables: list[Table], request: Request) -> list[Table]:
    """The tables that hold the data, as against notes, lines or a list of capture sites."""
    vocabulary = request.vocabulary
    if request.layer is not None:
        tables = in_layer(tables, [table.layer for table in tables], request.layer)
    tables = [replace(table, roles=vocabulary.match(table.header)) for table in tables]
    fit = [t for t in tables if t.points is not None or vocabulary.is_met_by(t.roles)]
    fit = [table for table in fit if len(table)] or fit[:1]
    fit = [table for table in fit if set(vocabulary.temporal) & set(table.roles)] or fit
    if not tables:
        raise InputError("It is empty, or holds no points. Export it again with its fixes.")
    nearest = fit[0] if fit else max(tables, key=lambda table: len(table.roles))
    for names in vocabulary.given.values():
        for name in names:
            require_column(name, nearest.header)
    if not fit:
        missing = [role for role in vocabulary.needs if role not in nearest.roles]
        fix = " and ".join(f"--{role}" for role in missing)
        raise MissingColumn(
            f"No column for {' and '.join(missing)} was found among {listed(nearest.header)}. "
            + (
                f"Name them with {fix}."
                if set(missing) <= {"x", "y"}
                else f"Add a column called {missing[0]}."
            )
        )
    if any(_kind(table, vocabulary) != _kind(fit[0], vocabulary) for table in fit[1:]):
        raise _several(fit)
    return fit


def in_layer(parts: list[Any], layers: list[str], wanted: str) -> list[Any]:
    """The parts in the layer that the user named."""
    name = find_column(wanted, layers) or find_column(Path(wanted).stem, layers)
    if name is None:
        raise InputError(f"There is no sheet or layer {wanted!r}. Use one of {listed(layers)}.")
    return [part for part, layer in zip(parts, layers, strict=True) if layer == name]


def _kind(table: Table, vocabulary: Vocabulary) -> list[list[str]]:
    roles = (*vocabulary.needs, *vocabulary.temporal, "id")
    return [[name.lower() for name in table.candidates(role)] for role in roles]


def _several(tables: list[Table]) -> InputError:
    layers = listed(table.layer for table in tables)
    return InputError(
        f"It holds several tables of positions with different columns: {layers}. Choose one, as "
        f"in `--layer {tables[0].layer!r}`."
    )
