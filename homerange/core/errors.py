"""The errors that homerange raises on purpose.

A message is written once, and names options as the command does: --cell-size, or with a value
`--bandwidth href` in backticks. Python's users see the keywords instead.
"""

import copy
import re
from typing import Self

OPTION = re.compile(
    r"`--(?P<set>[a-z][a-z-]*)(?: (?P<value>[^`]+))?`|(?<![\w'\"/-])--(?P<named>[a-z][a-z-]*)"
)


def with_keywords(text: str) -> str:
    """Spell a message's options as Python's keywords.

    >>> print(with_keywords("--cell-size needs `--method kde`, `--jobs 2` or `--no-screen`."))
    `cell_size` needs method="kde", jobs=2 or screen=False.
    """
    return OPTION.sub(_keyword, text)


def with_flags(text: str) -> str:
    """Spell a message's options as they are typed in a terminal."""
    return OPTION.sub(lambda option: option[0].strip("`"), as_written(text))


def as_written(text: str) -> str:
    """A message with its flags and backticks, as it is joined to another or saved."""
    return text.written if isinstance(text, Message) else text


def _keyword(option: re.Match[str]) -> str:
    name, value = (option["set"] or option["named"]).replace("-", "_"), option["value"]
    if name.startswith("no_"):
        return f"{name.removeprefix('no_')}=False"
    if value is None:
        return f"`{name}`" if option["named"] else f"{name}=True"
    is_number = re.fullmatch(r"[\d.]+(e[+-]?\d+)?", value)
    return f"{name}={value}" if is_number else '{}="{}"'.format(name, value.strip("'"))


class Message(str):
    """A result's message, which reads with Python's keywords and remembers its flags.

    >>> print(message := Message("Use `--method bridge`."), with_flags(message))
    Use method="bridge". Use --method bridge.
    """

    written: str

    def __new__(cls, text: str) -> Self:
        message = super().__new__(cls, with_keywords(as_written(text)))
        message.written = as_written(text)
        return message


class InputError(ValueError):
    """A file or an option can't be used. The message gives the cause and the fix."""

    def __init__(self, text: str) -> None:
        super().__init__(with_keywords(text))
        self.text = text

    @property
    def for_terminal(self) -> str:
        """The message with the command's flags in place of keywords."""
        return with_flags(self.text)

    def about(self, subject: str) -> Self:
        """The same error, with the name of the file or animal that it concerns before it."""
        error = copy.copy(self)
        InputError.__init__(error, f"{subject}: {self.text}")
        return error


class LimitError(InputError):
    """The job is past one of the limits that the manual states."""


class NothingLeft(InputError):
    """Every row was left out, by the screening or by the user's choices."""


class MissingColumn(InputError):
    """A table has no column for something that its reader needs."""


class NoEstimate(InputError):
    """One group has no result. A study records `status` for it and goes on with the rest."""

    def __init__(self, status: str, text: str) -> None:
        super().__init__(text)
        self.status = status

    def __reduce__(self) -> tuple[type[Self], tuple[str, str]]:
        return type(self), (self.status, self.text)


class Cancelled(Exception):
    """Raise this from a `progress` function to stop the run. Nothing is saved."""
