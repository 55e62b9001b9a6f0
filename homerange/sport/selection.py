"""The user's choice of periods, times, teams, players and events."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from homerange.core.arrays import Mask
from homerange.core.errors import InputError
from homerange.options.conditions import parse_condition, plain_name
from homerange.options.speeds import bands
from homerange.options.sport import Selecting
from homerange.reading.parse.labels import from_codes
from homerange.sport.clock import Clock
from homerange.sport.match import Match
from homerange.sport.names import Names, Offered
from homerange.sport.running import in_bands
from homerange.sport.sports import FOOTBALL
from homerange.sport.where import Judge


def within_periods(match: Match, options: Selecting) -> Match:
    """Keep or set the periods. The rest, such as a warm-up, need have no direction."""
    if options.spans:
        clock, codes = _clock(match, "--periods"), np.full(len(match.fixes), -1, dtype=np.int16)
        for code, (start, end) in enumerate(options.spans):
            inside = clock.between(start, end)
            if (codes[inside] >= 0).any():
                raise InputError(
                    f"In --periods, {start}..{end} overlaps an earlier period. Start each period "
                    "after the last one ends, as in `--periods 0..47,62..110`."
                )
            codes[inside] = code
        names = [str(code + 1) for code in range(len(options.spans))]
        periods = from_codes(codes, names)
        match = replace(match, labels=match.labels | {"period": periods})
    if options.periods:
        kept = match.labels["period"].categories if options.spans else options.periods
        return match.exclude(~match.having("period", *kept), "other_period")
    if "period" in match.labels:
        return match.exclude(match.labels["period"].codes < 0, "no_period")
    return match


def unwanted(judge: Judge, options: Selecting, names: Names) -> Iterator[tuple[Mask, str]]:
    """The rows that each of the other options leaves out, with the reason."""
    match = judge.match
    if options.teams:
        yield ~match.having("team", *names.meant("teams", *options.teams)), "other_team"
    if options.players:
        yield ~match.having("player", *names.meant("players", *options.players)), "other_player"
    if options.events:
        plain = [judge.meeting(name) for name in _plain_events(match, options)]
        yield ~np.any([match.doing(*options.events), *plain], axis=0), "other_event"
    yield from other_times(match, options)
    if options.where:
        yield ~judge.meeting(parse_condition(options.where)), "not_where"
    if options.speed:
        yield in_bands(match, judge.stints, bands(options.speed)).codes < 0, "other_speed"


def _plain_events(match: Match, options: Selecting) -> list[str]:
    """A type of the file's own, such as Wyscout's Touch, comes before a plain name."""
    own = {name.casefold() for kind in match.kinds for name in kind.categories}
    return [name for e in options.events if (name := plain_name(e)) and e.casefold() not in own]


def other_times(match: Match, options: Selecting) -> Iterator[tuple[Mask, str]]:
    if options.start or options.end:
        clock = match_time(match, "--start" if options.start else "--end")
        yield np.isnan(clock.ticks), "no_time"
        if options.start:
            yield clock.before(options.start), "before_start"
        if options.end:
            yield ~clock.before(options.end), "after_end"


def offered(match: Match) -> Offered:
    """The names that the match has, for each option that picks by name."""
    columns: dict[str, list[pd.Categorical | None]] = {
        "players": [match.fixes.id],
        "substitutions": [match.fixes.id],
        "teams": [match.labels.get("team")],
        "periods": [match.labels.get("period")],
        "events": list(match.kinds),
    }
    return {
        option: {name for c in columns[option] if c is not None for name in c.categories if name}
        for option in columns
    }


def match_time(match: Match, purpose: str) -> Clock:
    """The clock, running on through the periods."""
    clock = _clock(match, purpose)
    if "period" not in match.labels:
        return clock
    return clock.running_on(match.labels["period"], football=match.pitch.sport == FOOTBALL)


def _clock(match: Match, purpose: str) -> Clock:
    if match.clock is None:
        raise InputError(
            f"{purpose} needs times, and no column of times was found. Name the column with --time."
        )
    return match.clock
