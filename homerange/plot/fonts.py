"""System fonts for letters that matplotlib's own lacks, as in Chinese, Japanese and Korean."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.font_manager import FontEntry, findfont, findSystemFonts, fontManager, get_font
from matplotlib.text import Text

PREFERRED = ("Noto Sans", "Source Han Sans", "PingFang", "Hiragino", "YaHei", "Gothic", "Hei")


def fit_fonts(artist: Artist) -> bool:
    """Give each text in it the further fonts that it needs. Says whether any has such letters."""
    foreign = False
    for text in _texts(artist):
        if missing := _lacking(text):
            foreign = True
            if fonts := _fonts_for(missing):
                families = [*text.get_fontfamily(), *(font.name for font in fonts)]
                text.set_fontfamily(list(dict.fromkeys(families)))
                text.set_fontweight(fonts[0].weight)  # many come in one weight only
    return foreign


def _texts(artist: Artist) -> Iterator[Text]:
    if isinstance(artist, Text):
        yield artist
    elif not isinstance(artist, Axis):
        for child in artist.get_children():
            yield from _texts(child)
    elif artist.axes.axison:  # asking makes the ticks, which is slow
        yield from (artist.label, *artist.get_ticklabels())


def _lacking(text: Text) -> frozenset[int]:
    if text.get_text().isascii():
        return frozenset()
    letters = frozenset(ord(letter) for letter in text.get_text() if letter.isprintable())
    return letters - _letters(findfont(text.get_fontproperties()))


@cache
def _fonts_for(letters: frozenset[int]) -> list[FontEntry]:
    """One font for all the letters if there is one, so that they match. Otherwise several."""
    found = []
    while letters:
        best = max(_installed(), key=lambda font: len(letters & _letters(font.fname)))
        if not letters & _letters(best.fname):
            break
        found.append(best)
        letters -= _letters(best.fname)
    return found


@cache
def _installed() -> list[FontEntry]:
    """A plain face of each family, the likeliest first."""
    # matplotlib lists the system's fonts once, and never sees those installed later.
    for path in sorted(set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}):
        with suppress(OSError, RuntimeError, ValueError):
            fontManager.addfont(path)
    faces: dict[str, FontEntry] = {}
    for font in sorted(fontManager.ttflist, key=_rank):
        if not font.name.replace(" ", "").lstrip(".").startswith("LastResort"):  # it draws boxes
            faces.setdefault(font.name, font)
    return list(faces.values())


def _rank(font: FontEntry) -> tuple[bool, bool, bool, str]:
    liked = any(name in font.name for name in PREFERRED)
    return not liked, font.style != "normal", font.weight not in (400, "normal"), font.name


@cache
def _letters(path: str) -> frozenset[int]:
    try:
        return frozenset(get_font(path).get_charmap())
    except (OSError, RuntimeError):
        return frozenset()
