"""File names for ids, which are the user's text and may be anything."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

from homerange.core.paths import on_disk

LONGEST = 100
"""Bytes."""
DEVICES = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)", re.IGNORECASE)


class Names:
    """Hands out stems that are safe on every system, and distinct even where case is ignored.

    >>> names = Names()
    >>> [names[id] for id in ("Ricky T", "ricky t", "../x")]
    ['Ricky T', 'ricky t-8da3f6e1', '___x-d6b96a97']
    """

    def __init__(self) -> None:
        self.given: dict[str, str] = {}
        self._taken: set[str] = set()

    def __getitem__(self, id: str) -> str:
        if id not in self.given:
            stem = re.sub(r"[^\w .()+-]|^[ .-]+|[ .]+$", lambda found: "_" * len(found[0]), id)
            stem = "_" * bool(DEVICES.match(stem)) + stem
            stem = stem.encode()[:LONGEST].decode(errors="ignore")
            if stem != id or not stem:
                stem += "-" + _digest(id)
            while _folded(stem) in self._taken:
                stem += "-" + _digest(id)
            self._taken.add(_folded(stem))
            self.given[id] = on_disk(stem)
        return self.given[id]


def file_names(ids: Iterable[str]) -> dict[str, str]:
    names = Names()
    return {id: names[id] for id in ids}


def _digest(id: str) -> str:
    return hashlib.sha256(id.encode(errors="replace")).hexdigest()[:8]


def _folded(stem: str) -> str:
    return unicodedata.normalize("NFKC", stem).casefold()
