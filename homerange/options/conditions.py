"""The conditions of --where. They are parsed into plain data, and never run as code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

PLAIN_NAMES = {
    "openplay": "open play",
    "setpieces": "set pieces",
    "setpiece": "set pieces",
    "touches": "touches",
    "touch": "touches",
    "ballinplay": "ball in play",
    "inplay": "ball in play",
    "inpossession": "in possession",
    "outofpossession": "out of possession",
}
ORDERS = ("<", "<=", ">", ">=")
_SIGNS = ("=", "==", "!=", "~", "!~", *ORDERS)
_TOKEN = re.compile(
    r"""\s*("[^"]*"|'[^']*'|`[^`]*`|[<>!=]=|!~|&&?|\|\|?|[<>=~!(),\[\]]|[^\s<>=~!(),\[\]&|"`]+)"""
)
_JOINS = {"and": ("and", "&", "&&"), "or": ("or", "|", "||")}
_MARKS = (*_SIGNS, *_JOINS["and"], *_JOINS["or"], *"!(),[]")
_DEEPEST = 20
_FORMS = (
    "write a column, a sign and a value, as in result=goal, xG>0.1 or type!=pass,carry; or one "
    f"of {', '.join(dict.fromkeys(PLAIN_NAMES.values()))}; and join them with and, or and not"
)


@dataclass(frozen=True)
class Comparison:
    column: str
    sign: str
    """`=` for any of the values, `~` for holding any of them, or one of `ORDERS`."""
    values: tuple[str, ...]


@dataclass(frozen=True)
class Joined:
    word: str
    """`and`, `or` or `not`."""
    parts: tuple["Condition", ...]


Condition = Comparison | Joined | str
"""A text is one of the plain names."""


def plain_name(text: str) -> str | None:
    return PLAIN_NAMES.get(re.sub(r"[\W_]", "", text.lower()))


def where_text(value: Any) -> str:
    """One valid text, from a text or a list of those that must all hold."""
    parts = [value] if isinstance(value, str) else list(value)
    if not parts or not all(isinstance(part, str) for part in parts):
        raise ValueError(_FORMS)
    text = parts[0] if len(parts) == 1 else " and ".join(f"({part})" for part in parts)
    parse_condition(text)
    return str(text)


def parse_condition(text: str) -> Condition:
    """`not` binds most tightly, then `and`, then `or`.

    >>> parse_condition("Shot type = Left foot, Head")
    Comparison(column='Shot type', sign='=', values=('Left foot', 'Head'))
    """
    if _TOKEN.sub("", text).strip():
        raise ValueError("close each quote")
    parser = _Parser(_TOKEN.findall(text))
    found = parser.joined("or", 0)
    if parser.tokens:
        raise ValueError(_FORMS)
    return found


def leaves(condition: Condition) -> Iterator[Comparison | str]:
    if isinstance(condition, Joined):
        for part in condition.parts:
            yield from leaves(part)
    else:
        yield condition


@dataclass
class _Parser:
    tokens: list[str]

    def take(self, *wanted: str) -> str | None:
        found = bool(self.tokens) and self.tokens[0].lower() in wanted
        return self.tokens.pop(0).lower() if found else None

    def joined(self, word: str, depth: int) -> Condition:
        parts: list[Condition] = []
        while not parts or self.take(*_JOINS[word]):
            parts.append(self.joined("and", depth) if word == "or" else self.single(depth))
        return parts[0] if len(parts) == 1 else Joined(word, tuple(parts))

    def single(self, depth: int) -> Condition:
        if depth > _DEEPEST:
            raise ValueError("use fewer brackets")
        if self.take("not", "!"):
            return Joined("not", (self.single(depth + 1),))
        if self.take("("):
            found = self.joined("or", depth + 1)
            if not self.take(")"):
                raise ValueError("close each bracket")
            return found
        words = self.words()
        if sign := self.take(*_SIGNS):
            return self.comparison(words, sign)
        if name := plain_name("".join(words)):
            return name
        if words[-1].lower() == "in" and len(words) > 1 and self.tokens:
            negated = len(words) > 2 and words[-2].lower() == "not"
            return self.comparison(words[: -1 - negated], "!=" if negated else "=")
        raise ValueError(_FORMS)

    def comparison(self, column: list[str], sign: str) -> Condition:
        bracketed, values = self.take("(", "["), [" ".join(self.words())]
        while self.take(","):
            values.append(" ".join(self.words()))
        if bracketed and not self.take(")", "]"):
            raise ValueError("close each bracket")
        if sign in ORDERS and not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", ",".join(values)):
            raise ValueError(f"put one number after {sign}, as in xG{sign}0.1")
        found = Comparison(" ".join(column), sign if sign in ORDERS else sign[-1], tuple(values))
        return Joined("not", (found,)) if sign[0] == "!" else found

    def words(self) -> list[str]:
        found = []
        while self.tokens and self.tokens[0].lower() not in _MARKS:
            word = self.tokens.pop(0)
            found.append(word[1:-1] if word[0] == word[-1] in "\"'`" else word)
        if not found:
            raise ValueError(_FORMS)
        return found
