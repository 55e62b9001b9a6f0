"""Column names, matched in any case, spacing or punctuation."""

import copy
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Self

from homerange.core.errors import InputError

# A dBase type, as in `LATITUDE,N,12,7`, or a format, as in Argos's `Loc. date=yyyy/MM/dd`.
_TYPE = re.compile(r",[cndlf](,\d+)*$|=.*")
_UNITS = re.compile(r"[(\[].*?[)\]]")


@lru_cache(maxsize=4096)
def spellings(name: str) -> tuple[str, str]:
    """A name's letters and digits, with and without what it has in brackets.

    >>> spellings("Lat1(N)")
    ('lat1n', 'lat1')
    """
    plain = _TYPE.sub("", unicodedata.normalize("NFKD", name).casefold().strip())
    return re.sub(r"[\W_]", "", plain), re.sub(r"[\W_]", "", _UNITS.sub("", plain))


def has_word(name: str, stems: Collection[str]) -> bool:
    """Whether a word of a name is one of the stems. A * in a stem stands for any letters.

    >>> has_word("BearID", ["id"]), has_word("valid", ["id"]), has_word("uploaded", ["upload*"])
    (True, False, True)
    """
    return any(fnmatchcase(word, stem) for word in _words(name) for stem in stems)


@lru_cache(maxsize=4096)
def _words(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", plain)]


def find_column(wanted: str, header: Sequence[str]) -> str | None:
    """The column that a user means by `wanted`."""
    if wanted in header:
        return wanted
    key = spellings(wanted)[0]
    matches = (name for form in (0, 1) for name in header if key and spellings(name)[form] == key)
    # A file with no header has names such as `latitude (column_3)`.
    return next(matches, next((name for name in header if name.endswith(f" ({wanted})")), None))


def require_column(wanted: str, header: Sequence[str]) -> str:
    """As `find_column`, but the column must be there."""
    name = find_column(wanted, header)
    if name is None:
        raise InputError(f"There is no column {wanted!r}. Use one of {listed(header)}.")
    return name


def listed(names: Iterable[str]) -> str:
    """Names for a message, which stays short and printable whatever the file holds."""
    shown = [repr(name[:40]) for name in names]
    return ", ".join(shown[:30]) + (", ..." if len(shown) > 30 else "")


def distinct(cells: Iterable[str]) -> list[str]:
    """A header in which every column has a name of its own."""
    header: dict[str, None] = {}
    for position, cell in enumerate(cells, start=1):
        name = cell.strip() or f"column_{position}"
        while name in header:
            name += f" ({position})"
        header[name] = None
    return list(header)


class Vocabulary:
    """The columns that a caller looks for.

    `roles` gives each role's names, best first. A table must have the roles in `needs`, for
    which point geometry stands in. Roles in `numeric` and `temporal` are converted while a text
    file is parsed, where they can be; all others are read as text.
    """

    def __init__(
        self,
        roles: Mapping[str, Iterable[str]],
        *,
        needs: Collection[str] = ("x", "y"),
        numeric: Collection[str] = ("x", "y"),
        temporal: Collection[str] = ("time",),
    ) -> None:
        self.needs, self.numeric, self.temporal = needs, numeric, temporal
        self.given: dict[str, Sequence[str]] = {}
        self._ranks: dict[str, dict[str, int]] = {}
        for role, names in roles.items():
            for rank, name in enumerate(names):
                self._ranks.setdefault(spellings(name)[0], {}).setdefault(role, rank)

    def naming(self, **given: str | Sequence[str] | None) -> Self:
        """A copy in which the user's columns fill these roles. `none` leaves a role empty."""
        named = copy.copy(self)
        named.given = dict(self.given)
        for role, names in given.items():
            if isinstance(names, str):
                named.given[role] = [] if names.lower() == "none" else [names]
            elif names is not None:
                named.given[role] = names
        return named

    def match(self, header: Sequence[str]) -> dict[str, list[str]]:
        """The columns that could fill each role, best first. Roles with none are left out."""
        ranked = []
        for position, name in enumerate(header):
            whole, bare = spellings(name)
            for role, rank in (self._ranks.get(bare, {}) | self._ranks.get(whole, {})).items():
                ranked.append((rank, position, role, name))
        roles: dict[str, list[str]] = {}
        for _, _, role, name in sorted(ranked):
            roles.setdefault(role, []).append(name)
        for role, names in self.given.items():
            roles[role] = [found for name in names if (found := find_column(name, header))]
        return {role: names for role, names in roles.items() if names}

    def is_met_by(self, roles: Collection[str]) -> bool:
        """Whether these roles are enough."""
        return all(role in roles for role in self.needs) or "geometry" in roles
