"""Part of a name is enough when only one player or team has it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from homerange.core.errors import InputError
from homerange.options.conditions import plain_name
from homerange.reading.columns.names import listed
from homerange.sport.match import key

Offered = dict[str, set[str]]
"""For each option that picks by name, the names that the input has."""
_IN_PART = ("players", "teams", "substitutions")


def among(wanted: str, names: Iterable[str]) -> list[str]:
    """The names that are the one wanted; else those with its words; else those that hold it.

    >>> among("son", ["Son Heung-min", "Robertson"]), among("Home 1", ["Home 10"])
    (['Son Heung-min'], [])
    """
    names, whole, parts = sorted(names), key(wanted), _words(wanted)
    inside = re.compile(rf"(?<!\d){re.escape(whole)}(?!\d)")
    return (
        [name for name in names if key(name) == whole]
        or [name for name in names if parts and parts <= _words(name)]
        or [name for name in names if inside.search(key(name))]
    )


def _words(name: str) -> set[str]:
    return {key(word) for word in re.split(r"[\s._-]+", name) if word}


@dataclass(frozen=True)
class Names:
    offered: Offered

    def meant(self, option: str, *wanted: str) -> list[str]:
        if option not in _IN_PART:
            return list(wanted)
        return [name for each in wanted for name in among(each, self.offered[option])]

    def refuse_unclear(self, typed: Mapping[str, Iterable[str]]) -> None:
        """A name that no file has is a slip, which would otherwise pass unseen."""
        for option, names in self.offered.items():
            for wanted in typed[option]:
                found = {key(name): name for name in self.meant(option, wanted)}
                if len(found) > 1:
                    raise InputError(
                        f"--{option} names {wanted!r}, which could be any of "
                        f"{listed(found.values())}. Give more of the name."
                    )
                if set(found) & set(map(key, names)) or (option == "events" and plain_name(wanted)):
                    continue
                choice = f"Use one of {listed(sorted(names))}"
                if not names:
                    choice = f"No column of {option} was found: add one, or leave out --{option}"
                raise InputError(
                    f"--{option} names {wanted!r}, which is not in the data. {choice}."
                )

    def overrules(self, own: "Names", typed: Mapping[str, Iterable[str]]) -> bool:
        """Whether one file, knowing only its `own` names, took a name for someone else's."""
        return any(
            set(own.meant(option, wanted)) - set(self.meant(option, wanted))
            for option in self.offered
            for wanted in typed[option]
        )
