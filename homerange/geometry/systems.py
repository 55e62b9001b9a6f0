"""Find a coordinate system by its name, its UTM zone or its country, in PROJ's own database."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from pyproj.database import query_crs_info
from pyproj.enums import PJType

MOST_FOUND = 12
_DATUMS = ("WGS 84", "ETRS89", "NAD83", "GDA2020", "GDA94", "SIRGAS 2000")
"""Those that a collar's software is likeliest to have used, which are listed first."""
_FILLERS = {"zone", "epsg", "the", "of"}


class System(NamedTuple):
    code: str
    name: str
    area: str


def search_systems(text: str) -> list[System]:
    """The systems that have all the words: in their names first, then where they are used.

    >>> [each.code for each in search_systems("utm 33n")[:2]]
    ['EPSG:32633', 'EPSG:25833']
    """
    text = re.sub(r"(?i)(?<=\d) *(n|s)(orth|outh)?\b", r"\1", text)
    if not (wanted := [word for word in _words(text) if word not in _FILLERS]):
        return []
    # A number is whole, so that zone 3 is not zone 33. A word may be the start of one.
    patterns = [
        re.compile(rf" 0*{word.lstrip('0')}" + r"(?!\d)" * word[-1].isdigit()) for word in wanted
    ]
    named, used = [], []
    for system, name, everything in _systems():
        if all(pattern.search(name) for pattern in patterns):
            named.append(system)
        elif all(pattern.search(everything) for pattern in patterns):
            used.append(system)
    return (named + used)[:MOST_FOUND]


def _words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return re.findall(r"[a-z]+|\d+[ns]?(?![a-z])|\d+", plain)


@cache
def _systems() -> list[tuple[System, str, str]]:
    """Each with the words of its code and name, and with those of its area too."""
    listed = []
    for each in query_crs_info("EPSG", [PJType.PROJECTED_CRS, PJType.GEOGRAPHIC_2D_CRS]):
        area = getattr(each.area_of_use, "name", "")
        system = System(f"EPSG:{each.code}", each.name, area)
        name = " " + " ".join(_words(f"{each.code} {each.name}"))
        listed.append((system, name, " ".join([name, *_words(area)])))
    return sorted(dict.fromkeys(listed), key=lambda found: _rank(found[0].name))


def _rank(name: str) -> tuple[int, int]:
    datum = name.partition(" / ")[0]
    return _DATUMS.index(datum) if datum in _DATUMS else len(_DATUMS), len(name)
