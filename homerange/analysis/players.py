"""Find the maps that a user means by a name or by a position."""

import re
import unicodedata
from collections.abc import Sequence

from homerange.core.errors import InputError
from homerange.reading.columns.names import listed
from homerange.results.home_range import HomeRange, sample_of
from homerange.sport.names import among

_WHO = ("player", "team", "position", "match")
"""The labels in which a player's peers may differ. They share the rest, such as the period."""
_SIDE = re.compile(r"^(left|right|[lr](?=(c|w|d|a)?[bmwf]$))")
_SAME = {
    "b": "back",
    "fb": "back",
    "fullback": "back",
    "wb": "wingback",
    "cb": "centreback",
    "w": "wing",
    "winger": "wing",
    "gk": "goalkeeper",
    "keeper": "goalkeeper",
}


def matching(name: str, maps: Sequence[HomeRange]) -> list[HomeRange]:
    """The map with that id, or else all that have it as a part, in any case or accents."""
    ids = [each.id for each in maps]
    found = {name} if name in ids else set(among(name, ids) if _plain(name) else ())
    return [each for each in maps if each.id in found]


def named(name: str, maps: Sequence[HomeRange]) -> HomeRange:
    found = matching(name, maps)
    if len(found) != 1:
        trouble = f"Several maps match {name!r}" if found else f"There is no map of {name!r}"
        raise InputError(f"{trouble}. Use one of {listed(each.id for each in found or maps)}.")
    return found[0]


def peers(player: HomeRange, maps: Sequence[HomeRange]) -> list[HomeRange]:
    """The other players' maps of the same part of the play."""
    shared = {name: value for name, value in player.labels.items() if name not in _WHO}
    return [
        each
        for each in maps
        if each.has_area and _who(each) != _who(player) and shared.items() <= each.labels.items()
    ]


def position_of(each: HomeRange) -> str:
    sample = sample_of(each)
    return each.labels.get("position") or (sample.position if sample else "")


def in_position(position: str, maps: Sequence[HomeRange], *, any_side: bool) -> list[HomeRange]:
    """A position that names no side, such as full back, takes in both."""
    side, rest = _parts(position)
    return [
        each
        for each in maps
        for own_side, own in [_parts(position_of(each))]
        if own and own == rest and (any_side or side in ("", own_side))
    ]


def either_side(positions: Sequence[str]) -> str:
    """One name for a position's left and right.

    >>> either_side(["Left Back", "Right Back"]), either_side(["LW", "RW"])
    ('full back', 'LW/RW')
    """
    if _parts(positions[0])[1] == "back":
        return "full back"
    return "/".join(dict.fromkeys(re.sub(r"(?i)^(left|right)\W*", "", p) for p in positions))


def _who(each: HomeRange) -> tuple[str | None, ...] | str:
    who = each.labels.get("player"), each.labels.get("team")
    return who if any(who) else each.id


def _parts(position: str) -> tuple[str, str]:
    """Its side, and what it is called on either side.

    >>> _parts("Left Center Back"), _parts("RCB"), _parts("full-backs")
    (('l', 'centreback'), ('r', 'centreback'), ('', 'back'))
    """
    text = _plain(position).replace("center", "centre").replace("fielder", "field")
    rest = _SIDE.sub("", text := text.removesuffix("s"))
    return text[0] if rest != text else "", _SAME.get(rest, rest)


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
