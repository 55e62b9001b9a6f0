"""What every methods paragraph has: the rows that were left out, and its references."""

from collections import Counter
from collections.abc import Iterable, Mapping

from homerange.core.units import in_words
from homerange.results.record import Run

REASONS = {
    "extra_values": "malformed",
    "no_position": "without a position",
    "impossible_position": "at impossible positions",
    "zero_position": "at 0, 0",
    "marked_bad": "flagged as bad in the source",
    "argos_z": "of Argos class Z",
    "failed_fix": "recorded as failed",
    "no_time": "without a time",
    "no_id": "without an identity",
    "max_dop": "with too high a dilution of precision",
    "before_start": "before the study period",
    "after_end": "after the study period",
    "not_deployed": "outside deployments",
    "trimmed": "outside the periods chosen for their animals",
    "animal_left_out": "of animals that were not analysed",
    "by_hand": "on visual inspection",
    "shifted_copy": "duplicated with a shift in time",
    "repeat": "duplicated",
    "spike": "as out-and-back spikes",
    "far_from_track": "far from the rest of the track",
    "carried": "while the tag was in transit",
    "still_at_end": "after the tag had stopped moving",
    "max_speed": "implying too high a speed",
    "outside_boundary": "on the wrong side of a boundary",
    "no_group": "outside the groups analysed",
    "not_travelling": "outside journeys",
    "missing_weight": "without a weight",
}
"""The reasons for exclusion in a paper's words, each to follow a count."""


def references(sources: Mapping[str, str], paragraph: str) -> list[str]:
    cited = {words: text for words, text in sources.items() if words in paragraph}
    return [t if t.startswith(words.split()[0]) else f"{words}. {t}." for words, t in cited.items()]


def rows_used(run: Run, reasons: Iterable[str]) -> str:
    counts = Counter(reasons)
    if not counts:
        return f"Of {run.rows_read:,} records, none was excluded."
    causes = [
        f"{n:,} {REASONS.get(reason) or 'as “' + reason.replace('_', ' ') + '”'}"
        for reason, n in counts.most_common()
    ]
    total = f"{counts.total():,}: " * (len(causes) > 1)
    return f"Of {run.rows_read:,} records, we excluded {total}{in_words(causes)}."
