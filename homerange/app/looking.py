"""The looks that are taken at the files before anything is estimated."""

from collections.abc import Iterator
from pathlib import Path

from homerange.app import previews
from homerange.app.choices import Choices, Json
from homerange.app.sorting import provider_of, roles_of, taken_apart
from homerange.app.uploads import Uploads
from homerange.app.wording import Question
from homerange.core.errors import InputError
from homerange.options.reading import Reading
from homerange.reading.columns.vocabulary import TRACKING
from homerange.reading.edits import is_edits
from homerange.reading.formats.files import sources
from homerange.reading.glance import Glance
from homerange.results.inputs import file_checksum
from homerange.sport.guessing import looks_like_sport
from homerange.sport.tables import is_feed
from homerange.sport.vocabulary import ON_PITCH
from homerange.store import bundles
from homerange.store.staging import RECORD

ROWS_SHOWN = 5


def glance(folder: Path, request: Json) -> Json:
    """What the files are, and the first rows of the largest that has positions."""
    choices = Choices.of(folder, request)
    if Path(RECORD).exists() or any(bundles.holds_results(Path(p)) for p in choices.inputs):
        return {"results": True}
    own = [name for name in choices.inputs if is_edits(Path(name))]
    paths = sources([name for name in choices.inputs if name not in own] or own)
    looks = _glances(choices, sorted(paths, key=lambda path: -path.stat().st_size))
    path, found = first = next(looks)
    if not _has_positions(first):
        path, found = next(filter(_has_positions, looks), first)
    placed = _has_positions((path, found))
    provider = provider_of([path] if placed else paths)
    players = looks_like_sport(path, found) or bool(provider and not placed)
    roles = {}
    if players or choices.command == "heatmap":
        roles = roles_of(paths, feeds=is_feed(path) or not placed)
    for mixed in map(Path, choices.inputs):
        if any(each.parent == mixed for each in roles) and all(map(Path.is_file, mixed.iterdir())):
            return {"folder": mixed.name, "files": taken_apart(mixed, Uploads(folder.parent))}
    return {
        "players": players,
        "placed": placed,
        "provider": provider,
        "roles": {str(each): role for each, role in roles.items()} | dict.fromkeys(own, "edits"),
        "companions": choices.companions,
        "differing": [file["name"] for file in request["files"] if _differs(file)],
        "file": path.name,
        "layers": found.layers if found else [],
        "columns": list(found.table.header) if found else [],
        "rows": found.rows(ROWS_SHOWN) if found else [],
    }


def _differs(file: Json) -> bool:
    """Whether it has only the name of a file that reopened results were made from."""
    path, checksum = Path(file["name"]), file.get("sha256")
    return bool(checksum) and path.is_file() and file_checksum(path) != checksum


def _glances(choices: Choices, paths: list[Path]) -> Iterator[tuple[Path, Glance | None]]:
    options = Reading.pick({name: choices.given.get(name) for name in ("layer", "encoding")})
    vocabulary = ON_PITCH if choices.command == "heatmap" else TRACKING
    for path in paths:
        yield path, Glance.at(path, vocabulary, layer=options.layer, encoding=options.encoding)


def _has_positions(look: tuple[Path, Glance | None]) -> bool:
    return look[1] is not None and look[1].has_positions


def preview(folder: Path, request: Json) -> Json:
    choices = Choices.of(folder, request)
    read = previews.players if choices.command == "heatmap" else previews.animals
    try:
        return read(folder, choices)
    except InputError as error:
        _ask_about_stray(choices, error)
        raise


def _ask_about_stray(choices: Choices, error: InputError) -> None:
    """Among files of positions, one that has none was most likely added for something else."""
    files = sources(choices.inputs)
    blamed = [path for path in files if error.text.startswith(path.name)]
    if (
        blamed
        and not any(map(_has_positions, _glances(choices, blamed)))
        and any(map(_has_positions, _glances(choices, files)))
    ):
        text = "It holds no positions. Choose what it is in the list beside its name, or remove it."
        if len(blamed[0].parts) > 1:
            text = (
                "It holds no positions. Remove the folder, and add the files that are in it, so "
                "that you can say what each is for."
            )
        raise Question(f"What is {blamed[0].name} for?", text)
