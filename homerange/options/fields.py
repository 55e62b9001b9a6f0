"""How an option is declared, and parsers that take either typed text or a Python value."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from datetime import timedelta
from typing import Any, Self

from homerange.core.errors import InputError

Parser = Callable[[Any], Any]

SECONDS = {
    "s sec second": 1,
    "min minute": 60,
    "h hr hour": 3600,
    "d day": 86_400,
    "w week": 604_800,
}


def option(default: Any, help: str, metavar: str = "", parse: Parser | None = None) -> Any:
    """Declare a field. `parse` sees every value but None, and must accept its own result."""
    parse = parse or (truth if isinstance(default, bool) else None)
    return field(default=default, metadata={"help": help, "metavar": metavar, "parse": parse})


def flag(name: str) -> str:
    """The command line's spelling of a keyword."""
    return "--" + name.replace("_", "-")


def parsed(name: str, value: Any, parse: Parser) -> Any:
    """Parse a value, or refuse it by name."""
    try:
        return parse(value)
    except (ValueError, TypeError) as error:
        shown = repr(value)[:60].splitlines()[0]
        raise InputError(f"{name} can't be {shown}: {error}.") from None


@dataclass(frozen=True, kw_only=True)
class Options:
    """A set of options that is checked as it is made."""

    def __post_init__(self) -> None:
        for item in fields(self):
            value, parse = getattr(self, item.name), item.metadata["parse"]
            if value is None:
                object.__setattr__(self, item.name, item.default)
            elif parse is not None and value is not item.default:
                object.__setattr__(self, item.name, parsed(flag(item.name), value, parse))

    @classmethod
    def pick(cls, given: Mapping[str, Any]) -> Self:
        """Build the set from those of the `given` keywords that belong to it."""
        return cls(**{item.name: given[item.name] for item in fields(cls) if item.name in given})


@dataclass(frozen=True)
class OneOf:
    """A parser for one of a few words, in any letter case."""

    choices: tuple[str, ...]

    def __call__(self, value: Any) -> str:
        word = str(value).strip().lower()
        if word not in self.choices:
            raise ValueError(f"use one of {', '.join(self.choices)}")
        return word


def one_of(*choices: str) -> Parser:
    return OneOf(choices)


def truth(value: Any) -> bool:
    """True or False, and nothing else: to Python, the word "no" would be true."""
    if isinstance(value, str) or value not in (True, False):
        raise ValueError("give True or False")
    return bool(value)


def number(value: Any) -> float:
    """A finite number."""
    try:
        result = float(value)
    except (ValueError, TypeError):
        result = math.nan
    if not math.isfinite(result):
        raise ValueError("it must be a number")
    return result


def positive(value: Any) -> float:
    """A finite number above zero."""
    if number(value) <= 0:
        raise ValueError("it must be above zero")
    return number(value)


def count(value: Any) -> int:
    """A whole number above zero."""
    if positive(value) % 1:
        raise ValueError("it must be a whole number")
    return int(number(value))


def column(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("add it to the table as a column, and give that column's name")
    return value


def items(value: Any) -> tuple[Any, ...]:
    """A list, typed with commas or given as a sequence; anything else is a list of one."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str):
        return tuple(part.strip() for part in value.split(",") if part.strip())
    return tuple(value) if isinstance(value, Iterable) else (value,)


def duration(value: Any) -> timedelta:
    """A span such as `90min`, `12 h` or `30 days`."""
    if not isinstance(value, timedelta):
        match = re.fullmatch(r"([\d.]+)\s*([a-z]+?)s?", str(value).strip().lower())
        units = [size for names, size in SECONDS.items() if match and match[2] in names.split()]
        if not (match and units):
            raise ValueError("give a duration with its unit, such as 90s, 30min, 12h or 7d")
        value = timedelta(seconds=min(number(match[1]) * units[0], 1e12))
    positive(value.total_seconds())
    return timedelta(seconds=value.total_seconds())
