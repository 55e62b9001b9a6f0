"""The user's choice of periods, times, teams, players and events."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from homerange.core.arrays import Mask
from homerange.core.errors import InputError
from homerange.options.sport import Selecting
from homerange.reading.columns.names import listed
from homerange.reading.parse.labels import from_codes
from homerange.sport.clock import Clock
from homerange.sport.match import Match, key
from homerange.sport.sports import FOOTBALL

Offered = dict[str, set[str]]
"""For each option that picks by name, the names that the input has."""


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


def unwanted(match: Match, options: Selecting) -> Iterator[tuple[Mask, str]]:
    """The rows that each of the other options leaves out, with the reason."""
    if options.teams:
        yield ~match.having("team", *options.teams), "other_team"
    if options.players:
        yield ~match.having("player", *options.players), "other_player"
    if options.events:
        yield ~match.doing(*options.events), "other_event"
    if options.start or options.end:
        clock = _clock(match, "--start" if options.start else "--end")
        if "period" in match.labels:
            clock = clock.running_on(match.labels["period"], football=match.pitch.sport == FOOTBALL)
        yield np.isnan(clock.ticks), "no_time"
        if options.start:
            yield clock.before(options.start), "before_start"
        if options.end:
            yield ~clock.before(options.end), "after_end"


def offered(match: Match, options: Selecting) -> Offered:
    labels = match.labels | {"player": match.fixes.id}
    sources = {"teams": ["team"], "players": ["player"], "events": ["event", "detail"]}
    sources |= {} if options.spans else {"periods": ["period"]}
    return {
        option: {name for role in roles if role in labels for name in labels[role].categories}
        for option, roles in sources.items()
        if getattr(options, option)
    }


def refuse_absent(names: Mapping[str, set[str]], options: Selecting) -> None:
    """A name that no file has is a slip, which would otherwise pass unseen."""
    for option, found in names.items():
        for wanted in getattr(options, option):
            if key(wanted) not in map(key, found):
                choice = f"Use one of {listed(sorted(found))}"
                if not found:
                    choice = f"No column of {option} was found: add one, or leave out --{option}"
                raise InputError(
                    f"--{option} names {wanted!r}, which is not in the data. {choice}."
                )


def _clock(match: Match, purpose: str) -> Clock:
    if match.clock is None:
        raise InputError(
            f"{purpose} needs times, and no column of times was found. Name the column with --time."
        )
    return match.clock
