"""Providers' own files, which kloppy reads."""

import json
import logging
import re
import shutil
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, Self

from homerange.core.errors import InputError
from homerange.core.extras import optional
from homerange.reading.formats import files


@dataclass(frozen=True)
class Feed:
    """One of kloppy's loaders. Each argument has a pattern that tells its file from the others."""

    function: str
    data: dict[str, str]
    meta: dict[str, str] = field(default_factory=dict)
    needs: str = ""
    """The files for --meta, in words."""
    optional: dict[str, str] = field(default_factory=dict)
    sign: str = ""
    """What the start of the data has, where a provider has several feeds."""
    pieces: bool = False
    """Whether a match comes as any number of files."""


_RAW, _EVENTS, _META = {"raw_data": ""}, {"event_data": ""}, {"meta_data": ""}
_MATCH_FILE = "the match's metadata"
START = 4096
"""The bytes that tell what a file is."""
SAME_MATCH = "Give --meta the files of the same match, in the order of the matches."
FEEDS = {
    "datafactory": [Feed("load", _EVENTS)],
    "hawkeye": [
        Feed(
            "load",
            {"player_centroid_feeds": "centroid", "ball_feeds": ""},
            optional=_META,
            pieces=True,
        )
    ],
    "impect": [
        Feed(
            "load",
            _EVENTS,
            {"lineup_data": '"squadHome"'},
            "the line-ups",
            {"players_data": '"commonname"', "squads_data": ""},
        )
    ],
    "metrica": [
        Feed("load_event", _EVENTS, _META, _MATCH_FILE, sign=r"^\W*\{"),
        Feed("load_tracking_csv", {"home_data": ",Home,", "away_data": ""}, sign=r"^\W*,,,"),
        Feed("load_tracking_epts", _RAW, _META, _MATCH_FILE),
    ],
    "opta": [Feed("load", {"f24_data": ""}, {"f7_data": ""}, "the F7 file")],
    "pff": [
        Feed(
            "load_tracking",
            _RAW,
            {"roster_meta_data": "positionGroupType"} | _META,
            "the metadata and the rosters",
        )
    ],
    "secondspectrum": [
        Feed("load", _RAW, {"meta_data": "(?i)fps"}, _MATCH_FILE, {"additional_meta_data": ""})
    ],
    "signality": [
        Feed(
            "load",
            {"raw_data_feeds": ""},
            {"venue_information": '"pitch_size"'} | _META,
            "the metadata and the venue information",
            pieces=True,
        )
    ],
    "skillcorner": [Feed("load", _RAW, _META, "the match data")],
    "sportec": [
        Feed("load_tracking", _RAW, _META, "the match information", sign="<Positions"),
        Feed("load_event", _EVENTS, _META, "the match information"),
    ],
    "statsbomb": [Feed("load", _EVENTS, {"lineup_data": ""}, "the line-ups")],
    "statsperform": [
        Feed("load_event", {"ma3_data": ""}, {"ma1_data": ""}, "the MA1 file", sign=r"^\W*[{<]"),
        Feed("load_tracking", {"ma25_data": ""}, {"ma1_data": ""}, "the MA1 file"),
    ],
    "tracab": [Feed("load", _RAW, _META, _MATCH_FILE)],
    "wyscout": [Feed("load", _EVENTS)],
}
# These give their pitch's extent in their own coordinates, so kloppy need not move each point.
_NATIVE = ("opta", "pff", "skillcorner", "sportec", "statsbomb", "tracab", "wyscout")
_MATCH_ID = re.compile(
    rb'(?:"gameRefId":\s*"?|\sMatchId="|<(?:Game|matchInfo)(?:\s[^>]*?)?\sid="'
    rb'|"matchInfo":\s*\{\s*"id":\s*")([\w-]+)'
)
"""Where the data of PFF, Sportec, Opta and Stats Perform say which match they are of."""


@dataclass(frozen=True)
class Delivery:
    """The files of one match."""

    provider: str
    feed: Feed
    data: Sequence[Path]
    meta: Sequence[Path]

    def absolute(self) -> Self:
        data, meta = ([path.absolute() for path in paths] for paths in (self.data, self.meta))
        return replace(self, data=data, meta=meta)

    def load(self) -> Any:
        """The kloppy dataset."""
        loader, feed = getattr(optional(f"kloppy.{self.provider}"), self.feed.function), self.feed
        arguments = _assigned(self.data, feed.data, several=feed.pieces)
        arguments |= _assigned(self.meta, feed.meta | feed.optional)
        if missing := [name for name in feed.data | feed.meta if not arguments.get(name)]:
            raise InputError(
                f"`--provider {self.provider}` needs another file: the "
                f"{missing[0].replace('_', ' ')}. Give the events or tracking as the input"
                f"{feed.needs and f', and {feed.needs} with --meta'}."
            )
        names = " with ".join(path.name for path in (self.data[0], *self.meta))
        with files.opening(f"{names}, as {self.provider}"), ExitStack() as stack, _quietly():
            opened = {name: self._open(name, paths, stack) for name, paths in arguments.items()}
            native = self.provider if self.provider in _NATIVE else None
            if self.meta and not feed.pieces:
                meta = [opened[name] for name in opened.keys() - feed.data.keys()]
                _require_same_match(opened[next(iter(feed.data))], meta)
            try:
                return loader(**opened, coordinates=native)
            except KeyError as error:
                if not self.meta:
                    raise
                raise InputError(
                    f"They can't be read together, since {error} is missing. {SAME_MATCH}"
                ) from error

    def positions(self) -> dict[str, str]:
        """Each player's position by id, where the file has those and kloppy passes them over."""
        if self.provider != "wyscout":
            return {}
        with files.opening(self.data[0].name), files.unpacked(self.data[0]) as members:
            squads = json.loads(members[0].read_bytes()).get("players") or {}
        players = (each["player"] for squad in squads.values() for each in squad if each)
        return {
            str(player["wyId"]): player["role"]["name"] for player in players if player.get("role")
        }

    def _open(self, argument: str, paths: list[Path], stack: ExitStack) -> Any:
        """Streams, since kloppy takes some names for addresses and others for the data itself."""
        plain = [stack.enter_context(files.unpacked(path))[0] for path in paths]
        if self.provider == "hawkeye" and argument == "meta_data":  # it goes by the suffix
            folder = Path(stack.enter_context(TemporaryDirectory()))
            name = "meta.xml" if plain[0].suffix.lower() == ".xml" else "meta.json"
            return shutil.copy(plain[0], folder / name)
        streams = [stack.enter_context(path.open("rb")) for path in plain]
        if self.feed.pieces and argument in self.feed.data:
            return [optional("kloppy.io").Source(stream) for stream in streams]
        return streams[0]


def _require_same_match(data: IO[bytes], meta: Sequence[IO[bytes]]) -> None:
    """kloppy would give the shirt numbers to another match's players."""
    if found := _MATCH_ID.search(_peek(data, START)):
        named = re.compile(rb"(?<!\d)%b(?!\d)" % found[1])
        if not any(named.search(_peek(stream)) for stream in meta):
            raise InputError(
                f"The data are of match {found[1].decode()}, and the rest is not. {SAME_MATCH}"
            )


def _peek(stream: IO[bytes], size: int = -1) -> bytes:
    content = stream.read(size)
    stream.seek(0)
    return content


def deliveries(source: Any, provider: str, meta: Sequence[Any]) -> list[Delivery]:
    """Part the files into matches. With several, the files of --meta come in the same order."""
    given = source if isinstance(source, list | tuple) else [source]
    if not given or not all(isinstance(item, str | Path) for item in (*given, *meta)):
        raise InputError("--provider and --meta take files. Leave them out for a data frame.")
    extra = [files.local_path(item) for item in meta]
    data = [path for item in given for path in _within(item) if path not in extra]
    if not data:
        raise InputError(
            "Only the --meta files were found. Give the file of events or tracking as the input."
        )
    feed = next(feed for feed in FEEDS[provider] if re.search(feed.sign.encode(), _start(data[0])))
    size = len(data) if feed.pieces else len(feed.data)
    count = -(-len(data) // size)
    each = len(extra) // count
    if len(extra) % count or each > len(feed.meta | feed.optional):
        raise InputError(
            f"The number of --meta files ({len(extra)}) doesn't fit the number of matches "
            f"({count}). For each {provider} match give {feed.needs or 'no such file'}, in the "
            "order of the matches."
        )
    return [
        Delivery(provider, feed, data[at * size :][:size], extra[at * each :][:each])
        for at in range(count)
    ]


def _within(source: Any) -> list[Path]:
    path = files.local_path(source)
    if not path.is_dir():
        return [path]
    return sorted(item for item in path.iterdir() if item.is_file() and item.name[0] != ".")


def _start(path: Path) -> bytes:
    with (
        files.opening(path.name),
        files.unpacked(path) as members,
        members[0].open("rb") as stream,
    ):
        return stream.read(START)


def _fits(path: Path, pattern: str) -> bool:
    return bool(re.search(pattern, path.name) or re.search(pattern.encode(), _start(path)))


def _assigned(
    paths: Sequence[Path], patterns: dict[str, str], *, several: bool = False
) -> dict[str, list[Path]]:
    """Give each argument the first file, or all the files, whose name or start fits it."""
    left, found = list(paths), {}
    for argument, pattern in patterns.items():
        fits = [p for p in left if not pattern or _fits(p, pattern)]
        if fits:
            found[argument] = fits if several else fits[:1]
            left = [path for path in left if path not in found[argument]]
    return found


@contextmanager
def _quietly() -> Iterator[None]:
    """kloppy warns of what it assumed about size and direction, which the notes cover."""
    logger = logging.getLogger("kloppy")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)
