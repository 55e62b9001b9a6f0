"""Who came on for whom and when, worked out from the first and the last record of each player."""

import math
from collections.abc import Mapping
from dataclasses import replace

from homerange.sport.squads import END, KICK_OFF, Moment, Player

SIDE = 11
LATE = 60.0
"""Seconds. Tracking that starts so long after that of eleven others is a substitute's."""
ABSENCE = 1200.0
"""Seconds. Hardly anyone who is still on the pitch goes unrecorded for so long."""
Span = tuple[float, float]


def substituted(
    players: Mapping[str, Player],
    spans: Mapping[str, list[Moment]],
    periods: Mapping[int, Span],
    *,
    tracking: bool,
) -> dict[str, Player]:
    """The first eleven to appear started, and those who vanish made way for the others."""

    def elapsed(moment: Moment) -> float:
        earlier = sum(end - start for at, (start, end) in periods.items() if at < moment[0])
        return earlier + moment[1] - periods[moment[0]][0]

    order = sorted(spans, key=lambda name: (not players[name].starter, spans[name][0]))
    first, last = ({name: elapsed(spans[name][end]) for name in order} for end in (0, 1))
    if tracking and order[SIDE:] and first[order[SIDE]] < first[order[SIDE - 1]] + LATE:
        return {}  # the bench is tracked too
    found = {name: replace(players[name], starter=True, on=KICK_OFF, off=END) for name in order}
    playing = sorted(order, key=last.__getitem__)
    for arrival in order[SIDE:]:
        change = spans[arrival][0]
        gone = [name for name in playing if last[name] <= first[arrival] and name != arrival]
        # One who vanished long before was more likely sent off.
        lately = [name for name in gone if first[arrival] - last[name] < ABSENCE]
        for leaver in lately[:1] or gone[-1:]:
            period, tick = spans[leaver][1]
            change = (change[0], (change[1] + tick) / 2 if period == change[0] else -math.inf)
            found[leaver] = replace(found[leaver], off=change)
            playing.remove(leaver)
        found[arrival] = replace(found[arrival], starter=False, on=change)
    for name in playing:
        if max(last.values()) - last[name] > ABSENCE:
            found[name] = replace(found[name], off=spans[name][1])
    return found
