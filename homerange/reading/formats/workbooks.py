"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from homerange.reading.formats import headers
from homerange.reading.formats.delimited import read_delimited
from homerange.reading.formats.files import check_zip
from homerange.reading.formats.signatures import suffix_by_content
from homerange.reading.parse.text import cell_text
from homerange.reading.table import Request, Table

_ZIP, _OLD_EXCEL = b"PK", b"\xd0\xcf"


def read_workbook(path: Path, request: Request) -> Iterator[Table]:
    """A table for each sheet. Cells go through text, since one column may mix their types."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    with path.open("rb") as stream:
        signature = stream.read(2)
        if signature == _ZIP:
            check_zip(path)
        elif signature != _OLD_EXCEL:  # some programs export text under the name .xls
            suffix_by_content(path)
            yield from read_delimited(path, request)
            return
        stream.seek(0)
        workbook = CalamineWorkbook.from_filelike(stream)
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        merges = path.suffix.lower() != ".ods"
        try:
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=merges)
        except TypeError:  # earlier versions of calamine have no such switch, and always load them
            sheet = workbook.get_sheet_by_name(about.name)
        rows = [[cell_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
        # A merged cell shows its value beside every row that it spans.
        for (top, left), (bottom, _) in (sheet.merged_cell_ranges if merges else None) or ():
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
        lines = list(enumerate(rows, start=1))
        head = lines[: headers.HEADER_WITHIN]
        layout = headers.find_layout(head, request.vocabulary)
        if not layout.score[0] and len(workbook.sheet_names) == 1:
            layout = headers.layout_by_values(head, request.vocabulary) or layout
        table = headers.gather(lines[layout.start :], layout.header, request)
        table = replace(table, notes=layout.notes)
        table = replace(table, layer=about.name, decimal=headers.table_mark(head[layout.start :]))
        yield headers.data_rows(table, request.vocabulary, partial(_numbered, rows))


def _numbered(rows: list[list[str]], numbers: set[int]) -> list[headers.Line]:
    return [(number, rows[number - 1]) for number in numbers]
