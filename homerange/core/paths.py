"""File names as text, and text as file names, whatever the system's encoding.

Under an ASCII locale Python can't open "Peña.tif", and lists it with a stand-in for each byte of
the ñ. Such names are taken to be UTF-8, so that a folder is the same wherever it was written.
"""

import os
from pathlib import Path


def on_disk(name: str | os.PathLike[str]) -> str:
    """The name in a form that the system's calls take."""
    text = os.fspath(name)
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        return os.fsdecode(text.encode(errors="surrogateescape"))
    return text


def spelled(name: str) -> str:
    """The name with its letters, which `on_disk` turns back. Bytes that are no UTF-8 stay."""
    return name.encode(errors="surrogateescape").decode(errors="surrogateescape")


def legible(name: str) -> str:
    """As `spelled`, but fit for any table or page: bytes that are no UTF-8 are marked."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def typed_path(name: str | os.PathLike[str]) -> Path:
    """A path as the user gave it, which may begin with ~."""
    return Path(os.path.expanduser(on_disk(name)))  # noqa: PTH111 - Path's own raises on "~$a.xlsx"


def exists(name: str | os.PathLike[str]) -> bool:
    """For text that may be no path at all, on which Path's own can raise."""
    return bool(os.fspath(name)) and os.path.exists(typed_path(name))  # noqa: PTH110
