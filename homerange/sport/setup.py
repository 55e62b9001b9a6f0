"""The pitch, the direction of play and the grid that follow from a run's options."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from homerange.core.errors import InputError
from homerange.geometry.grid import Grid
from homerange.geometry.projection import parse_crs
from homerange.kde.kernels import bandwidth_matrix
from homerange.options.conditions import Comparison, leaves, parse_condition, plain_name
from homerange.options.plan import Plan
from homerange.options.sport import Drawing, Playing, Selecting, Smoothing
from homerange.sport.bench import Spell, read_spells
from homerange.sport.corners import COMPASS, read_venue
from homerange.sport.names import Names
from homerange.sport.pitch import Pitch, parse_pitch
from homerange.sport.where import PLACES

OWN_KEYS = ("player", "team", "period", "match", "event", "possession", "position", "speed")
"""What `by` can name without a column of that name."""
MAX_CELLS_ALONG = 2000
_OPPOSITE = {"right": "left", "left": "right"}


@dataclass(frozen=True)
class Setup:
    """All that a worker needs to reduce a file."""

    playing: Playing
    selecting: Selecting
    smoothing: Smoothing
    pitch: Pitch
    attacking: str
    """With right and left in place of compass points."""
    notes: tuple[str, ...] = ()
    spells: tuple[Spell, ...] = ()
    """From the table of substitutions."""
    benches: bool = True
    """Whether time on the bench is left out."""
    names: Names | None = None
    """Those of all the files, where one file's own would mislead."""

    @classmethod
    def of(cls, plan: Plan) -> Self:
        playing = plan[Playing]
        pitch = parse_pitch(playing.pitch, playing.crs and parse_crs(playing.crs))
        pitch = replace(pitch, style=plan[Drawing])
        setup = cls(playing, plan[Selecting], plan[Smoothing], pitch, playing.attacking)
        if isinstance(playing.substitutions, str) and playing.substitutions.lower() == "none":
            setup = replace(setup, benches=False)
        elif playing.substitutions is not None:
            setup = replace(setup, spells=read_spells(playing.substitutions))
        ways = set(playing.attacking.rpartition("=")[2].split(","))
        if pitch.polygon is not None and (playing.provider or ways - {"auto", "none", "right"}):
            raise InputError(
                "A pitch that is given as a polygon has no ends to attack. Leave out --provider "
                "and --attacking, or give --pitch a sport or a size."
            )
        if playing.corners is not None:
            return setup._at_venue()
        if ways & set(COMPASS):
            raise InputError(
                "A point of the compass needs the pitch's place on the map. Add --corners, "
                "or give a side, as in `--attacking right`."
            )
        return setup

    def _at_venue(self) -> Self:
        if self.pitch.sized:
            raise InputError(
                "The corners already give the pitch's size. Give --pitch only the sport, "
                "as in `--pitch futsal`."
            )
        venue, attacking = read_venue(self.playing.corners, self.playing.crs), self.attacking
        if attacking not in ("auto", "none"):
            team, equals, typed = attacking.rpartition("=")
            ways = [venue.side(way) for way in typed.split(",")]
            if ways[0] == "left":  # so that the first period lies where it was played
                venue, ways = venue.turned(), [_OPPOSITE[way] for way in ways]
            attacking = team + equals + ",".join(ways)
        pitch = replace(
            self.pitch, length=venue.length, width=venue.width, sized=True, crs=venue.crs
        )
        note = (
            f"The corners give a pitch of {venue.length:.1f} × {venue.width:.1f} m, with x "
            f"growing towards {venue.bearing:.0f}° from north."
        )
        return replace(self, pitch=pitch, attacking=attacking, notes=(note,))

    @property
    def by(self) -> tuple[str, ...]:
        words = {name: name for name in OWN_KEYS} | {"id": "player", "half": "period"}
        names = (words.get(name.lower(), name) for name in self.selecting.by)
        return tuple(dict.fromkeys(names)) or ("player",)

    @property
    def weight_column(self) -> str | None:
        name = self.smoothing.weights
        return None if name is None or name.lower() in ("auto", "equal") else name

    @property
    def outcome_column(self) -> str:
        return (self.smoothing.outcome or "").partition("=")[0].strip()

    @property
    def columns(self) -> list[str]:
        """The columns to carry along, besides those that have a role."""
        others = [name for name in self.by if name not in OWN_KEYS]
        others += [
            leaf.column
            for leaf in self._conditions
            if isinstance(leaf, Comparison) and leaf.column.lower() not in PLACES
        ]
        others += [self.outcome_column] if self.outcome_column else []
        return others + ([self.weight_column] if self.weight_column else [])

    @property
    def _conditions(self) -> list[Comparison | str]:
        return list(leaves(parse_condition(self.selecting.where))) if self.selecting.where else []

    def names_any(self, *wanted: str) -> bool:
        """Whether --by, --where or --events uses one of these columns or plain names."""
        named = [leaf if isinstance(leaf, str) else leaf.column for leaf in self._conditions]
        plain = [plain_name(name) for name in self.selecting.events]
        return any(name and name.lower() in wanted for name in (*named, *plain, *self.by))

    @property
    def typed(self) -> dict[str, tuple[str, ...]]:
        """The names that each option asks for."""
        chosen = self.selecting
        return {
            "teams": chosen.teams,
            "players": chosen.players,
            "events": chosen.events,
            "periods": () if chosen.spans else chosen.periods,
            "substitutions": tuple(spell.player for spell in self.spells),
        }

    def grid(self, pitch: Pitch) -> Grid:
        """The sport's own cells, halved as often as a narrow bandwidth needs."""
        cell, longest = self.smoothing.cell_size, max(pitch.length, pitch.width)
        if cell is None:
            cell, least = pitch.sport.cell, pitch.bandwidth(tracking=True)
            if self.smoothing.bandwidth != "auto":
                least = np.sqrt(np.linalg.eigvalsh(bandwidth_matrix(self.smoothing.bandwidth))[0])
            while cell > least / 2 and longest / cell < MAX_CELLS_ALONG / 4:
                cell /= 2
        elif longest / cell > MAX_CELLS_ALONG:
            raise InputError(
                f"`--cell-size {cell:g}` puts over {MAX_CELLS_ALONG:,} cells along the pitch. "
                f"Use {longest / MAX_CELLS_ALONG * 1.1:.2g} or more."
            )
        return Grid.filling(pitch.bounds, cell)
