"""What the files that come with players' positions are for, as far as that can be told."""

import re
from collections.abc import Sequence
from pathlib import Path

from homerange.app.choices import POSITIONS
from homerange.app.uploads import Uploads, item_of
from homerange.core.errors import InputError
from homerange.options.sport import PROVIDERS
from homerange.reading.glance import Glance
from homerange.sport.corners import read_venue
from homerange.sport.tables import is_feed
from homerange.sport.vocabulary import ON_PITCH

OF_A_MATCH = re.compile(
    r"(?i)meta|line.?up|roster|squads|players|venue|match.?(data|info)|srml|(\b|_)(f7|ma1)(\b|_)"
)
MOST_CORNER_BYTES = 20_000


def provider_of(paths: Sequence[Path]) -> str | None:
    """The first that a feed is named after."""
    names = [re.sub(r"(?<=second)[ _-]", "", path.name.lower()) for path in paths if is_feed(path)]
    return next((provider for name in names for provider in PROVIDERS if provider in name), None)


def roles_of(paths: Sequence[Path], *, feeds: bool) -> dict[Path, str]:
    """The option that takes each file that is not positions. Some file must be left that is.

    `feeds` is whether the positions may be a provider's, since only those have match files.
    """
    roles = {path: role for path in paths if (role := _role(path, feeds))}
    return roles if len(roles) < len(paths) else {}


def taken_apart(folder: Path, uploads: Uploads) -> list[dict[str, str]]:
    """An upload for each of a folder's files, which can then each have a role."""
    items = []
    for path in sorted(folder.iterdir()):
        (twin := uploads.new() / path.name).hardlink_to(path)
        items.append(item_of(twin, POSITIONS))
    return items


def _role(path: Path, feeds: bool) -> str | None:
    of_a_match = feeds and is_feed(path) and OF_A_MATCH.search(path.name)
    if not of_a_match and path.stat().st_size > MOST_CORNER_BYTES:
        return None
    found = Glance.at(path, ON_PITCH, layer=None, encoding=None)
    if found is None or not found.has_positions:
        return "meta" if of_a_match else None
    if "time" in ON_PITCH.match(found.table.header):
        return None
    try:
        read_venue(path)
    except InputError:
        return None
    return "corners"
