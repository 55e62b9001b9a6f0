"""A map's title, caption and warning in a coach's words, for the pictures and the report alike."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from homerange.options.sport import Playing
from homerange.results.home_range import HomeRange
from homerange.results.record import Run
from homerange.sport.cards import Card
from homerange.sport.record import MatchRun, match_run
from homerange.sport.sports import SPORTS

FEW_POINTS = 30
FEW_MINUTES = 10
"""Frames follow each other so closely that only the time they cover tells how much is known."""
IN_HALVES = ("football", "futsal", "handball", "rugby")
HALVES = {"1": "first half", "2": "second half", "1H": "first half", "2H": "second half"}
EXTRA_TIME = {"3": "first half of extra time", "4": "second half of extra time"}
PHASES = {"in": "in possession", "out": "out of possession"}
BALL_STATES = {"alive": "ball in play", "dead": "ball out of play"}


@dataclass(frozen=True)
class Captions:
    run: MatchRun
    periods: frozenset[str]
    """Those that have maps."""

    @classmethod
    def of(cls, run: Run, maps: Iterable[HomeRange]) -> Self:
        return cls(match_run(run), frozenset(each.labels.get("period", "") for each in maps))

    def card(self, each: HomeRange) -> Card:
        return self.run.cards.get(each.id, Card())

    def total(self, each: HomeRange) -> float:
        """In the measure's unit. Early folders kept none, and so have lost that of weights."""
        measure = self.run.measure
        if measure.weights is not None:
            return float(each.extras.get("total", math.nan))
        return float(each.extras["minutes"]) * 60 if measure.timed else each.n

    def title(self, each: HomeRange) -> str:
        """Such as `Müller, second half`."""
        labels = dict(each.labels)
        who = labels.pop("player", None) or labels.get("team")
        team = labels.pop("team", "")
        parts = [self._part(name, value, team) for name, value in labels.items()]
        if who is None:
            text = ", ".join(parts) or each.id
            return text[:1].upper() + text[1:]
        return ", ".join([self.card(each).name or who, *parts])

    def who(self, each: HomeRange, *, team: bool = True) -> list[str]:
        card, own = self.card(each), each.labels.get("team", "")
        named = own if team and own not in self.title(each) else ""
        return [fact for fact in (named, card.shirt and f"No. {card.shirt}", card.role) if fact]

    def amounts(self, each: HomeRange) -> list[str]:
        """The minutes played, if they say more than the total does, and the total."""
        card, measure, total = self.card(each), self.run.measure, self.total(each)
        amount = measure.amount(total, each.n)
        same = measure.unit == "seconds" and abs(total / 60 - (card.played or 0)) < 1
        if not card.played or card.played < 2 or same or "player" not in each.labels:
            return [amount]
        return [f"{'about ' * card.estimated}{card.played:,.0f} min played", amount]

    def caption(self, each: HomeRange) -> str:
        return " · ".join([*self.who(each), *self.amounts(each)])

    def is_thin(self, each: HomeRange) -> bool:
        measure = self.run.measure
        # A whole match holds only a minute or two of sprinting.
        minutes = self.card(each).watched or 0 if measure.efforts else each.extras["minutes"]
        brief = measure.timed and minutes < FEW_MINUTES
        return each.surface is not None and (each.n < FEW_POINTS or bool(brief))

    def _part(self, name: str, value: str, team: str) -> str:
        if name == "period":
            return self._period_names.get(value, f"period {value}" if value.isdigit() else value)
        if name == "possession" and value in PHASES:
            return PHASES[value]
        if name.lower() == "ball_owning_team" and team and not value.isdigit():
            return PHASES["in" if value == team else "out"]
        if name.lower() == "ball_state":
            return BALL_STATES.get(value, value)
        bare = value in ("True", "False") or not any(map(str.isalpha, value))
        return f"{name.replace('_', ' ')} {value}" if bare else value

    @cached_property
    def _period_names(self) -> dict[str, str]:
        """A table's third period may be a drill's, while a provider's is extra time."""
        if all(self.run.pitch.sport != SPORTS[name] for name in IN_HALVES):
            return {}
        if self.run.plan[Playing].provider:
            return HALVES | EXTRA_TIME
        return HALVES if self.periods <= set(HALVES) else {}
