"""How a report names options and quotes commands, for whoever is going to read it."""

import re
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from homerange.core.errors import as_written, with_flags

_WORDING: ContextVar[Callable[[str], str] | None] = ContextVar("wording", default=None)


@contextmanager
def worded_by(wording: Callable[[str], str]) -> Iterator[None]:
    """Reports that are written meanwhile are for people who type no flags."""
    token = _WORDING.set(wording)
    try:
        yield
    finally:
        _WORDING.reset(token)


def for_terminal() -> bool:
    return _WORDING.get() is None


def worded(text: str) -> str:
    """With its options as the reader knows them."""
    return (_WORDING.get() or with_flags)(as_written(text))


def words_of(commands: str) -> list[list[str]]:
    """Those of each command, from lines that are quoted for a POSIX shell."""
    return [shlex.split(line) for line in re.split(r"\n(?=homerange )", commands)]


def for_shell(commands: str, platform: str = sys.platform) -> str:
    """Quoted for this computer's shell. cmd takes no single quotes, and PowerShell takes double.

    >>> print(for_shell("homerange estimate 'my deer.csv' --levels 50,95 -o results", "win32"))
    homerange estimate "my deer.csv" --levels "50,95" -o results
    """
    if platform != "win32":
        return commands
    return "\n".join(" ".join(map(_for_windows, words)) for words in words_of(commands))


def _for_windows(word: str) -> str:
    if re.fullmatch(r"[\w./\\:=+-]+", word):
        return word
    # A backslash before a quotation mark would escape it.
    return '"{}"'.format(re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""'))
