"""What a page keeps to itself: local paths always, and the site where the fixes are hidden."""

import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import PurePath, PureWindowsPath

from homerange.options.fields import Options, flag
from homerange.options.saving import Saving
from homerange.options.written import IN_MEMORY
from homerange.report.voice import for_shell, words_of
from homerange.results.record import Run

PLACES = {"--colony": "X,Y", "--crs": "CRS", "--to-crs": "CRS", "--timezone": "ZONE"}
"""Options whose values say where a study was, and what stands for them."""
NOWHERE = ("auto", "none", "local")


@dataclass(frozen=True)
class Discretion:
    hides_site: bool
    file_flags: frozenset[str]
    paths: tuple[str, ...]

    @classmethod
    def of(cls, run: Run, more: Iterable[Options]) -> "Discretion":
        """`more` are the options of the run's analyses."""
        files = {
            flag(item.name): value
            for item, value in run.plan.including(*more).settings()
            if item.metadata["metavar"] in ("FILE", "PITCH")
        }
        given = [path for each in run.inputs for path in (each.path, each.location)]
        paths = (str(p) for p in (*given, *files.values()) if isinstance(p, str | PurePath))
        return cls(not run.plan[Saving].show_fixes, frozenset(files), tuple(paths))

    def text(self, text: str) -> str:
        """With the inputs' folders taken out."""
        folders = {re.sub(r"[^\\/]*$", "", path.rstrip("\\/")) for path in self.paths}
        for folder in sorted(folders - {"", "/"}, key=len, reverse=True):
            text = text.replace(folder, "")
        return text

    def notes(self, notes: Sequence[str], animals: Iterable[str]) -> list[str]:
        """Notes on reading name files, zones and systems. Those on one animal's track don't."""
        own = tuple(
            f"{animal}: {start}" for animal in animals for start in ("left out", "the last")
        )
        return [self.text(note) for note in notes if not self.hides_site or note.startswith(own)]

    def command(self, lines: str) -> str:
        return for_shell("\n".join(shlex.join(self._words(words)) for words in words_of(lines)))

    def _words(self, words: list[str]) -> list[str]:
        files = list(takewhile(lambda word: not word.startswith("-"), words[2:]))
        rest = words[2 + len(files) :]
        shown = [*words[:2], *map(self._file, files)]
        for before, word in zip(["", *rest], rest, strict=False):
            name, equals, value = word.partition("=")
            if equals and name.startswith("--"):
                shown.append(f"{name}={self._value(name, value)}")
            else:
                shown.append(self._value(before, word))
        return shown

    def _value(self, option: str, value: str) -> str:
        if option in self.file_flags:
            parts = [value] if value in self.paths else value.split(",")
            # A word such as a pitch's name is no file.
            return ",".join(self._file(p) if re.search(r"[\\/]|\.\D", p) else p for p in parts)
        if self.hides_site and value not in NOWHERE:
            return PLACES.get(option, value)
        return value

    def _file(self, path: str) -> str:
        # Windows's rules split at both kinds of slash.
        name = PureWindowsPath(path).name or "."
        return IN_MEMORY if self.hides_site else "./" * name.startswith("-") + name
