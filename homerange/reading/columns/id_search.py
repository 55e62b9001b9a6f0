"""The column that untangles several animals in one track, whatever it is called."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from homerange.reading.columns.evidence import Evidence, in_succession, taking_turns
from homerange.reading.columns.ids import NO_ID
from homerange.reading.columns.names import has_word
from homerange.reading.columns.time_search import holds_times, sample_of
from homerange.reading.columns.vocabulary import ID_WORDS, NOT_ID_WORDS, SWITCHES
from homerange.reading.parse.labels import labels
from homerange.reading.table import Table
from homerange.reading.walks import Walk

_FEWEST_FIXES = 5


@dataclass(frozen=True)
class Candidate:
    """A column with few enough values to name animals."""

    name: str
    values: pd.Categorical
    known: int
    """Its place among the columns that have an id's name; past them all if it has none."""
    unlikely: bool
    """Whether its name or its values say that it is something else, such as the sex."""

    @property
    def named_as_id(self) -> bool:
        return has_word(self.name, ID_WORDS) and not self.unlikely

    @property
    def like_ids(self) -> bool:
        """Whether the name suggests ids, or the values mix letters and digits or are long codes."""
        codes = self.values.categories.str.contains(r"\d{3}|\d\D*[^\W\d]|[^\W\d]\D*\d")
        return self.named_as_id or bool(codes.all())

    @property
    def rank(self) -> tuple[bool, int, bool, bool, bool]:
        """Lowest for the best names for animals, among columns that divide the rows alike."""
        names = self.values.categories
        measured = bool(names.str.fullmatch(r"-?\d+[.,]\d+").any())
        letter = bool(names.str.len().max() == 1)
        return self.unlikely, self.known, not self.named_as_id, measured, letter


def id_candidates(table: Table, taken: Collection[str]) -> Iterator[Candidate]:
    known = table.candidates("id")
    for name, column in table.cells.items():
        if name in taken or column.dtype.kind in "bMm":
            continue
        sample = sample_of(column, 5000)
        if labels(sample).categories.size > 0.5 * len(sample) or holds_times(column):
            continue
        values = labels(column, blank=NO_ID)
        names = values.categories
        blanks = np.count_nonzero(values.codes == 0) if NO_ID in names else 0
        if 1 < len(names) - bool(blanks) <= len(table) / _FEWEST_FIXES and 5 * blanks < len(table):
            other = has_word(name, NOT_ID_WORDS) or set(names.str.lower()) <= set(SWITCHES)
            place = known.index(name) if name in known else len(known)
            yield Candidate(name, values, place, other and name not in known)


@dataclass(frozen=True, kw_only=True)
class Search:
    """What may be hidden under the ids that the columns' names gave."""

    herds: bool
    """Animals that keep together. Under an animal's own name, those would be its two tags."""
    successions: bool
    sightings: bool
    """Whether the table has the columns of a list of sightings or nests."""

    def evidence(self, walk: Walk, candidate: Candidate) -> Evidence:
        values, like_ids = candidate.values, candidate.like_ids
        found = taking_turns(walk, values, herds=self.herds, like_ids=like_ids)
        if candidate.unlikely or self.sightings:
            return found if found is Evidence.SCHEDULES else Evidence.NONE
        if not found and self.successions:
            found = in_succession(walk, values, like_ids=like_ids)
        return Evidence.PATHS if found is Evidence.POSSIBLE and candidate.named_as_id else found

    def untangle(
        self, walk: Walk, candidates: Collection[Candidate]
    ) -> tuple[list[Candidate], bool]:
        """The columns that could, best first, and whether the first is beyond doubt."""
        evidence = {each.name: self.evidence(walk, each) for each in candidates}
        able = sorted((each for each in candidates if evidence[each.name]), key=lambda c: c.rank)
        whole = [each for each in able if not self._leaves_some(walk, each, able)]
        whole = [each for each in whole if not each.unlikely] or whole
        # Trips cut the animals' tracks into pieces, and a second name for them divides them alike.
        whole.sort(key=lambda each: len(each.values.categories))
        distinct: list[Candidate] = []
        for each in whole:
            if not any(_lies_within(walk, each, wider) for wider in distinct):
                distinct.append(each)
        if len(distinct) != 1:
            return distinct or able, False
        if evidence[distinct[0].name] > Evidence.POSSIBLE and not distinct[0].unlikely:
            return distinct, True
        return whole, False

    def _leaves_some(self, walk: Walk, candidate: Candidate, others: list[Candidate]) -> bool:
        """Whether another column finds several animals under one of this one's values."""
        rest = [other for other in others if other is not candidate and not other.unlikely]
        own = walk.split(candidate.values.codes)[0] if rest else walk
        return any(self.evidence(own, other) for other in rest)


def _lies_within(walk: Walk, narrower: Candidate, wider: Candidate) -> bool:
    """Whether each value of one column goes with a single value of the other."""
    own = walk.split(narrower.values.codes)[0]
    codes = wider.values.codes[own.rows]
    return bool((codes[own.starts] == codes[own.starts + 1]).all())
