"""What the pictures tell of each map besides its heat, and each team's average positions."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from homerange.core.arrays import Floats
from homerange.core.errors import InputError
from homerange.core.units import some
from homerange.sport.lineup import Appearance
from homerange.sport.match import key

LINES = (
    r"goal ?keeper|keeper|goalie|^gk?$",
    r"back|defender|defence|^(def?|df|[lr]?c?b|[lr]wb|fb)$",
    r"defensive mid|^[lcr]?dmf?$",
    r"(?<!attacking )mid|^([lr]?c?m|mf|md|wm)$",
    r"attacking mid|wing|^([lcr]?amf?|[lr]w)$",
    r"forward|striker|attacker|^(st|[lcr]f|fwd?|att)$",
)
"""The roles in each line of a formation, from the back."""
FEWEST_IN_A_TEAM = 5
Matches = Sequence[Sequence[Appearance]]
"""The appearances in each file."""


@dataclass(frozen=True, kw_only=True)
class Card:
    """Whatever is not known is empty."""

    name: str = ""
    """The player's, as a coach would say it."""
    shirt: str = ""
    role: str = ""
    starter: bool | None = None
    rank: int | None = None
    """The player's place in the team: starters in formation order, and then substitutes."""
    played: float | None = None
    watched: float | None = None
    """In minutes. See `Appearance`."""
    estimated: bool = False
    zones: Sequence[float] = ()
    """The share in each zone of the grid, by columns from the own goal and the player's right."""


@dataclass(frozen=True, kw_only=True)
class Average:
    """One starter's average positions."""

    team: str
    name: str
    shirt: str
    keeper: bool
    places: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """The x and y in `all` of the play, and `in` and `out` of possession."""


class Lineups:
    def __init__(self, files: Matches) -> None:
        self._all = [(at, each) for at, file in enumerate(files) for each in file]
        self._single = len({(at, each.match) for at, each in self._all}) == 1
        self._by_player: dict[tuple[str, str], list[Appearance]] = defaultdict(list)
        self._longest: dict[tuple[int, str, str], dict[str, float]] = defaultdict(dict)
        for at, each in self._all:
            self._by_player[each.team, each.name].append(each)
            _lengthen(self._longest[at, each.match, each.team], each.played)
        self._surnames = Counter(own[0].player.surname for own in self._by_player.values())
        self._ranks = self._ranked()

    def card(self, labels: Mapping[str, str], zones: Sequence[float]) -> Card:
        if "player" not in labels:
            played = self._team_minutes(labels)
            return Card(played=played, watched=played, zones=zones)
        who = labels.get("team", ""), labels["player"]
        own = [a for a in self._by_player[who] if labels.get("match", a.match) == a.match]
        return Card(
            name=self._name(own[0]),
            shirt=own[-1].player.shirt,
            role=_role(own),
            starter=own[0].player.starter if self._single else None,
            rank=self._ranks.get(who),
            played=_minutes([each.played for each in own], labels),
            watched=_minutes([each.watched for each in own], labels),
            estimated=any(each.estimated for each in own),
            zones=zones,
        )

    def averages(self) -> tuple[Average, ...]:
        """Of one match's teams, if enough of a team was mapped to show a shape."""
        shown = [
            each
            for _, each in self._all
            if self._single and each.player.starter is not False and each.places["all"][0]
        ]
        sizes = Counter(each.team for each in shown)
        return tuple(
            Average(
                team=each.team,
                name=self._name(each),
                shirt=each.player.shirt,
                keeper=_line(each.player.role) == 0,
                places={phase: _mean(sums) for phase, sums in each.places.items() if sums[0]},
            )
            for each in shown
            if sizes[each.team] >= FEWEST_IN_A_TEAM
        )

    def _name(self, each: Appearance) -> str:
        """The last part of a longer name, as in Portuguese, need not be the one in use."""
        surname, words = each.player.surname, each.name.split()
        return (
            surname if words[1:] == [surname] and self._surnames[surname] == 1 else " ".join(words)
        )

    def _ranked(self) -> dict[tuple[str, str], int]:
        keys = {}
        for who, own in self._by_player.items():
            player, role = own[0].player, _role(own)
            x, y = _mean(np.sum([each.usual for each in own], axis=0))
            if self._single and player.starter is False:
                keys[who] = (len(LINES) + 1, -sum(own[0].played.values()), 0.0)
            elif (line := _line(role)) is not None:
                keys[who] = (line, _side(role), y)
            elif player.starter:
                keys[who] = (len(LINES), x, y)
        return {who: rank for rank, who in enumerate(sorted(keys, key=keys.__getitem__))}

    def _team_minutes(self, labels: Mapping[str, str]) -> float | None:
        longest: dict[tuple[int, str], dict[str, float]] = defaultdict(dict)
        for (at, match, team), periods in self._longest.items():
            if (labels.get("team", team), labels.get("match", match)) == (team, match):
                _lengthen(longest[at, match], periods)
        return _minutes(list(longest.values()), labels)


def _lengthen(periods: dict[str, float], played: Mapping[str, float]) -> None:
    """A period lasts as long as anyone played in it."""
    periods |= {name: max(minutes, periods.get(name, 0)) for name, minutes in played.items()}


def require_minutes(cards: Mapping[str, Card]) -> None:
    if unknown := [id for id, card in cards.items() if not card.watched]:
        raise InputError(
            f"`--scale per90` needs the minutes played, and the input doesn't show those of "
            f"{some(unknown)}. Give all of a match's events with their times, add a column called "
            "minutes_played, or use `--scale total`."
        )


def _minutes(matches: Sequence[Mapping[str, float]], labels: Mapping[str, str]) -> float | None:
    """None if any match's are unknown, since its events would still be counted."""
    if not all(matches):
        return None
    if "period" in labels:
        return sum(periods.get(labels["period"], 0) for periods in matches) or None
    return sum(periods.get("") or sum(periods.values()) for periods in matches) or None


def _role(own: Iterable[Appearance]) -> str:
    roles = Counter(each.player.role for each in own if each.player.role)
    return max(roles, key=roles.__getitem__, default="")


def _line(role: str) -> int | None:
    return next((at for at, words in enumerate(LINES) if re.search(words, role.lower())), None)


def _side(role: str) -> float:
    """Line-ups are read from right to left."""
    side = {"r": -1, "l": 1}.get(key(role)[:1], 0)
    return side / 2 if re.search(r"cent|^[lr]c", role.lower()) else side


def _mean(sums: Floats) -> list[float]:
    return [float(value / sums[0]) if sums[0] else math.inf for value in sums[1:]]
