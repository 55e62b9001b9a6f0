"""What a file is by its first bytes, where its suffix doesn't settle it."""

import re
from pathlib import Path

from homerange.core.errors import InputError
from homerange.reading.formats.devices import NMEA_FIX

_EXPORT = "Export its table of fixes as CSV, and give that file."
_FROM_R = 'In R, save the table with write.csv(fixes, "fixes.csv"), and give that file.'
_R_DATA = "an R data file (RData or rds)"
_UNPACK = "Unpack it, and give the folder or the file inside."
_MARKUP = rb"(?is)(\xef\xbb\xbf)?\s*(<\?.*?\?>\s*|<!--.*?-->\s*)*+<"
_READ = {
    ".fit": rb"(?s)[\x0c\x0e].{7}\.FIT",
    ".tcx": _MARKUP + rb"(\w+:)?TrainingCenterDatabase",
    ".nmea": rb"(?s)(.*?[\r\n])?" + NMEA_FIX.encode(),
}
_NOT_READ = (
    (rb"%PDF-", "a PDF document", _EXPORT),
    (rb"(?s)PK\x03\x04.*word/|\{\\rtf", "a Word document", _EXPORT),
    (rb"\xd0\xcf\x11\xe0", "an older Office file, such as a Word document", _EXPORT),
    (rb"(?s).{4}Standard (Jet|ACE) DB", "an Access database", _EXPORT),
    (rb"RD[ABX][23]\n|X\n\0\0\0[\2\3]|A\n[23]\n\d+\n", _R_DATA, _FROM_R),
    (rb"MATLAB \d", "a MATLAB file", _EXPORT),
    (rb"CDF[\1\2\5]|\x89HDF", "a NetCDF or HDF5 file", _EXPORT),
    (rb"SQLite format 3\0", "an SQLite database", _EXPORT),
    (rb"ARROW1|FEA1", "an Arrow or Feather file", _EXPORT),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II[*+]\0|MM\0[*+]|RIFF....WEBP", "an image", _EXPORT),
    (rb"Rar!\x1a", "a RAR archive", _UNPACK),
    (rb"7z\xbc\xaf", "a 7z archive", _UNPACK),
    (rb"(?s).{257}ustar[\0 ]", "a tar archive", _UNPACK),
    (rb"PK\x03\x04|\x1f\x8b", "an archive or workbook under another suffix", "Rename it."),
    (_MARKUP + rb"(!doctype html|html|table)", "a web page (HTML)", _EXPORT),
    (rb"(\xef\xbb\xbf)?\s*<\?xml", "XML of another kind than GPX, KML, GML or TCX", _EXPORT),
)
_OPENING = 1 << 12


def suffix_by_content(path: Path) -> str | None:
    """The usual suffix of a device's file, or None for text. Any other format is refused."""
    with path.open("rb") as stream:
        head = stream.read(_OPENING)
    for suffix, beginning in _READ.items():
        if re.match(beginning, head):
            return suffix
    if path.suffix.lower() in (".rds", ".rdata", ".rda"):  # compressed, as a rule
        raise _refusal(_R_DATA, _FROM_R)
    for beginning, kind, advice in _NOT_READ:
        if re.match(beginning, head):
            raise _refusal(kind, advice)
    # Text in UTF-16 or UTF-32 has zeros too, but no other control codes to speak of.
    controls = len(re.findall(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]", head))
    if controls > len(head) / 50 and not head.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise binary_refusal()
    return None


def binary_refusal() -> InputError:
    return _refusal(
        "not text, but in a binary format", "Export it as CSV from the maker's program."
    )


def _refusal(kind: str, advice: str) -> InputError:
    return InputError(f"It is {kind}, which homerange doesn't read. {advice}")
