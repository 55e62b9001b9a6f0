"""The user's files, in the working folder. An upload is one file or one folder, under an id."""

import os
import re
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex

from homerange.core.errors import InputError, LimitError

MAX_GIGABYTES = 2
TOO_LARGE = (
    f"The app takes files of up to {MAX_GIGABYTES} GB. Split this one by animal or by year, or "
    "give it to the homerange command, which has no such limit."
)


def within(folder: Path, name: str) -> Path:
    """The path of a name that came from the page, which must stay in `folder`."""
    parts = name.split("/")
    plain = not {"", ".", ".."} & set(parts) and not re.search(r"[\\\x00-\x1f]", name)
    if not plain or not (path := folder.joinpath(*parts)).resolve().is_relative_to(folder):
        raise InputError(f"A file can't be called {name[:80]!r}. Rename it, and add it again.")
    return path


@dataclass(frozen=True)
class Uploads:
    root: Path

    def folder(self, id: str) -> Path:
        return within(self.root, f"uploads/{id}")

    def new(self) -> Path:
        """The folder of an upload that is made here, such as a sample."""
        (folder := self.folder(token_hex(16))).mkdir(parents=True)
        return folder

    async def receive(self, id: str, name: str, size: int, chunks: AsyncIterator[bytes]) -> None:
        if size > MAX_GIGABYTES * 10**9:
            raise LimitError(TOO_LARGE)
        try:
            (path := within(self.folder(id), name)).parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                async for chunk in chunks:
                    file.write(chunk)
        except OSError as error:
            raise InputError(
                f"{name[:80]} can't be stored: {error.strerror}. Check its name and the free space "
                "on this computer, and add it again."
            ) from None

    def link(self, id: str, target: Path) -> str:
        """Put an upload in `target`, beside a task's others, and give its name there."""
        (entry,) = (folder := self.folder(id)).iterdir()
        if (target / entry.name).exists():
            raise InputError(
                f"Two files are called {entry.name}. Remove one, or if both are wanted, rename "
                "one and add it again."
            )
        for file in filter(Path.is_file, folder.rglob("*")):
            (twin := target / file.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
            os.link(file, twin)
        return entry.name


def item_of(path: Path, role: str) -> dict[str, str]:
    """What the page knows an upload by."""
    return {"id": path.parent.name, "name": path.name, "role": role}
