"""How long each player of a team was on the pitch."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from homerange.core.arrays import Floats, Mask
from homerange.sport.clock import LONGEST_MATCH
from homerange.sport.match import Match
from homerange.sport.sports import FOOTBALL
from homerange.sport.squads import KICK_OFF, Moment, Player, tabled_player
from homerange.sport.stints import Stint, durations
from homerange.sport.substitutions import ABSENCE, SIDE, Span, substituted

WHOLE_FEED = 300
"""A team has more events than this in a match, unless the file holds only some types."""


@dataclass(frozen=True)
class Timing:
    match: Match
    present: Mask
    """The rows that show that a player was on the pitch."""
    timely: Mask
    """Those of them that are in the chosen periods and times."""
    tracking: bool
    _found: dict[tuple[int, int], list[float]] = field(default_factory=dict)

    def changes(self, squad: dict[str, list[Stint]]) -> tuple[dict[str, Player], bool]:
        """The players, with who came on and off when; and whether that had to be estimated."""
        players = {name: _player(self.match, own) for name, own in squad.items()}
        spans = {name: span for name, own in squad.items() if (span := self._span(own))}
        if all(players[name].on is not None for name in spans):
            return players, False
        players = {name: replace(player, on=None) for name, player in players.items()}
        periods = {
            self._place(name): ends for name, ends in self.periods(squad, self.present).items()
        }
        if self.match.pitch.sport != FOOTBALL or len(spans) < SIDE or not periods:
            return players, False
        return players | substituted(players, spans, periods, tracking=self.tracking), True

    def periods(self, squad: dict[str, list[Stint]], wanted: Mask) -> dict[str, Span]:
        """When each period starts and ends, if a team's rows show it."""
        stints = [stint for own in squad.values() for stint in own]
        ends: dict[str, list[float]] = defaultdict(list)
        for stint in stints if self._is_one_match(stints) else ():
            ends[stint.labels["period"]] += self._ends(stint, wanted)
        return {period: (min(ticks), max(ticks)) for period, ticks in ends.items() if ticks}

    def minutes(
        self, player: Player, own: list[Stint], periods: dict[str, Span]
    ) -> tuple[dict[str, float], dict[str, float]]:
        """Those played, and those watched, in each period."""
        played: dict[str, float] = {}
        for period, (start, end) in periods.items() if player.on is not None else ():
            first = max(player.on or KICK_OFF, (self._place(period), start))
            last = min(player.off, (self._place(period), end))
            played[period] = (last[1] - first[1]) / 60 if first < last else 0
        if not self.tracking:
            return played, played
        watched: dict[str, float] = {}
        for stint in own:
            if self.match.clock and (ends := self._ends(stint, self.timely)):
                period, span = stint.labels["period"], ends[1] - ends[0] + stint.interval
                watched[period] = self._seen(stint, self.match.clock.ticks) / 60
                if not period or span > LONGEST_MATCH or span / 60 < watched[period]:
                    played[period] = watched[period]  # the gaps may be breaks in play
                elif not 0 < 60 * played.get(period, 0) - span < ABSENCE:
                    # Short of that, a camera has lost a player whom the line-up still has on.
                    played[period] = span / 60
        return {period: played[period] for period in watched}, watched

    def _is_one_match(self, stints: list[Stint]) -> bool:
        """Not a few types of event, nor several matches that no column tells apart."""
        clock = self.match.clock
        if clock is None or sum(len(stint.rows) for stint in stints) < WHOLE_FEED:
            return False
        spans = [ends for stint in stints if (ends := self._ends(stint, self.present))]
        if not spans or np.ptp(spans) > LONGEST_MATCH:
            return False
        if self.tracking or self._in_order or self.match.squad:
            return True
        restarts = [(np.diff(clock.ticks[stint.rows]) < -ABSENCE).any() for stint in stints]
        return bool(2 * sum(restarts) < len(stints))

    def _span(self, own: list[Stint]) -> list[Moment]:
        """The first and the last that is seen of a player."""
        moments = [
            (self._place(stint.labels["period"]), tick)
            for stint in own
            for tick in self._ends(stint, self.present)
        ]
        return [min(moments), max(moments)] if moments else []

    def _ends(self, stint: Stint, wanted: Mask) -> list[float]:
        """The first and the last time among the stint's wanted rows, if there are any."""
        clock, timed = self.match.clock, "period" not in self.match.labels or stint.labels["period"]
        if not timed or clock is None or clock.frames:
            return []
        if (key := (id(stint), id(wanted))) not in self._found:
            rows = stint.rows
            if not (self._in_order and wanted[rows[[0, -1]]].all()):
                rows = stint.among(wanted)
            ticks = clock.ticks[rows[[0, -1]] if self._in_order and len(rows) else rows]
            ticks = ticks[~np.isnan(ticks)]
            self._found[key] = [float(ticks.min()), float(ticks.max())] if len(ticks) else []
        return self._found[key]

    @cached_property
    def _in_order(self) -> bool:
        clock = self.match.clock
        return clock is not None and bool((clock.ticks[1:] >= clock.ticks[:-1]).all())

    def _seen(self, stint: Stint, ticks: Floats) -> float:
        """Seconds with a position."""
        rows = stint.among(None if self._all_timely else self.timely)
        return len(rows) * stint.interval if stint.even else durations(stint, ticks, rows).sum()

    @cached_property
    def _all_timely(self) -> bool:
        return bool(self.timely.all())

    def _place(self, period: str) -> int:
        """Providers number their periods, and a table's are in order."""
        if period.isdecimal() or not period:
            return int(period or 0)
        return list(self.match.labels["period"].categories).index(period) + 1


def _player(match: Match, own: list[Stint]) -> Player:
    listed = match.squad.get(own[0].labels["number"])
    return listed or tabled_player(match.labels, [stint.rows for stint in own])
