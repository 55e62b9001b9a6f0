"""One file's points on the pitch, before they are turned to attack one way."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from pyproj import CRS

from homerange.core.arrays import Floats, Ints, Mask
from homerange.core.fixes import Fixes
from homerange.reading.columns.ids import NO_ID
from homerange.reading.columns.names import spellings
from homerange.sport.clock import Clock
from homerange.sport.coordinates import System, at_placeholder
from homerange.sport.pitch import Pitch
from homerange.sport.sports import FOOTBALL
from homerange.sport.squads import Player

NOT_PLAYERS = ("ball", "football", "puck", "referee", "referees", "ref", "official")
# Records of the match that carry a player's name, but not the place where the player was.
NOT_PLAY = ("substitution", "formationchange", "playeron", "playeroff", "cameraon", "cameraoff")
SHOOTOUT = ("penaltyshootout", "shootout", "penalties", "pso", "so")


@dataclass(frozen=True, kw_only=True)
class Match:
    fixes: Fixes
    """In metres. The ids are the players' names."""
    pitch: Pitch
    name: str
    labels: dict[str, pd.Categorical]
    """Those that the file has of `vocabulary.LABELS`, and possession, which is `in` or `out`."""
    clock: Clock | None
    crs: CRS
    """The input's, if it is on the map; else the pitch's."""
    tracking: bool | None = None
    """None where only the clock can tell frames from events."""
    leftward: Mask | None = None
    """The rows that the file says attack to the left."""
    acting: bool = False
    """Whether events are given as if each team attacked to the right."""
    zeros: Ints = field(default_factory=lambda: np.zeros(0, dtype=int))
    """The rows that were written as 0,0."""
    squad: dict[str, Player] = field(default_factory=dict)
    """The provider's line-ups, by the label `number`."""
    successes: Floats | None = None
    """Each row's outcome: 1, 0, or NaN for none."""
    success_is: str = ""
    kinds: tuple[pd.Categorical, ...] = ()
    """Every column that says what sort of event a row is."""
    assumed_metres: bool = False
    percent_like: bool = False
    """Whether the other columns suggest a provider whose pitch runs from 0 to 100."""
    only_shots: bool = False
    """Whether the file is known to hold nothing else."""
    misfit: str = "Check --pitch, and that the files belong together."
    """What to advise if the positions miss the pitch."""
    device: tuple[str, Floats] | None = None
    """The column of speeds that the device measured, and its values in the unit written."""

    @property
    def from_corner_flag(self) -> Mask:
        """Which rows are within a metre and a half of a corner of a football pitch."""
        x, y, pitch = self.fixes.x, self.fixes.y, self.pitch
        along = pitch.length - x if self.acting else np.minimum(x, pitch.length - x)
        near = np.hypot(along, np.minimum(y, pitch.width - y)) < 1.5
        return np.asarray(near & (pitch.sport == FOOTBALL))

    def exclude(self, rows: Mask | Ints, reason: str) -> Self:
        return replace(self, fixes=self.fixes.exclude(rows, reason))

    def noting(self, *notes: str) -> Self:
        return replace(self, fixes=replace(self.fixes, notes=(*self.fixes.notes, *notes)))

    def having(self, label: str, *words: str, rows: Ints | slice = slice(None)) -> Mask:
        """Which rows have one of these words for a label, in any case or punctuation."""
        values = self.fixes.id if label == "player" else self.labels.get(label)
        return self._among(values, words, rows)

    def _among(
        self, values: pd.Categorical | None, words: tuple[str, ...], rows: Ints | slice
    ) -> Mask:
        wanted = {key(word) for word in words}
        found = [] if values is None else [key(name) in wanted for name in values.categories]
        if values is None or not any(found):
            return np.zeros(len(self.fixes.x[rows]), dtype=bool)
        return np.asarray(np.array([*found, False])[values.codes[rows]])

    def doing(self, *words: str, rows: Ints | slice = slice(None)) -> Mask:
        """Which rows are events of these types or subtypes."""
        return np.asarray(np.any([self._among(k, words, rows) for k in self.kinds or [None]], 0))


def key(word: str) -> str:
    """What is compared when a user types a name."""
    return spellings(word)[0] or word


def screened(match: Match, system: System) -> Match:
    """Exclude the rows that are no player's position."""
    x, y = match.fixes.x, match.fixes.y
    others = match.having("player", *NOT_PLAYERS) | match.having("team", *NOT_PLAYERS)
    if not others.all():  # a referee's own vest, or a file called football.csv
        match = match.exclude(others, "not_a_player")
    match = match.exclude(match.having("player", NO_ID), "no_id")
    match = match.exclude(~(np.isfinite(x) & np.isfinite(y)), "no_position")
    if "event" in match.labels:
        match = match.exclude(match.doing(*NOT_PLAY), "not_in_play")
    fifth = ("5", "p") if system.acting and match.pitch.sport == FOOTBALL else ()
    match = match.exclude(match.having("period", *SHOOTOUT, *fifth), "shootout")
    match = match.exclude(match.having("period", "prematch", "postgame"), "not_in_play")
    if system.placeholders:
        real = match.doing("corner", "corner kick", "corner taken")
        # Opta's corner kicks are passes, and so are the goal kicks that kloppy reads.
        kicked = match.doing("pass", "cross") & ~match.doing("goal kick")
        real |= kicked & (x > match.pitch.length / 2) & system.acting
        match = match.exclude(at_placeholder(x, y, system, match.pitch) & ~real, "placeholder")
    return match
