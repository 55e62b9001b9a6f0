"""When and whose each of an animal table's rows is. Names propose, and the movement decides."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from homerange.core.arrays import Ints, Mask
from homerange.core.errors import InputError
from homerange.options.reading import Reading
from homerange.reading.assembly import Subject
from homerange.reading.columns.id_search import Candidate, Search, id_candidates
from homerange.reading.columns.ids import NO_ID, FoundIds, pooled_column, read_ids
from homerange.reading.columns.names import find_column, listed
from homerange.reading.columns.positions import Positions
from homerange.reading.columns.time_search import (
    Rival,
    best_rivals,
    is_credible,
    read_rival,
    rivals,
)
from homerange.reading.columns.times import FoundTimes, read_times
from homerange.reading.columns.vocabulary import SIGHTINGS
from homerange.reading.copies import copied_rows
from homerange.reading.doubts import Glance, is_tangled
from homerange.reading.parse.labels import joined, labels, replaced, uniform
from homerange.reading.table import Table
from homerange.reading.walks import FEWEST, Walk

AS_ONE = "`--id none`"


@dataclass(frozen=True)
class Identified:
    ids: FoundIds
    times: FoundTimes | None
    pooled: str | None = None
    """A column of animals that share the ids which the user asked for."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Inquiry:
    """One table, and what the user has said about it."""

    table: Table
    load_all: Callable[[], Table]
    """The table with every column, which may mean reading the file again."""
    positions: Positions
    usable: Mask
    subject: Subject
    options: Reading
    trust_times: bool

    @cached_property
    def whole(self) -> Table:
        if len(self.table.cells) == len(self.table.header):
            return self.table
        return replace(self.table, cells=self.load_all().cells)

    def identify(self) -> Identified:
        try:
            times, trouble = read_times(self.table, self.subject.notation), None
        except InputError as error:
            if self.trust_times:
                raise
            times, trouble = None, error
        ids, sample = self._ids(times), None
        if times and not trouble:
            sample = self._glance(ids, times).sample()
        if not self.trust_times and self._doubts_times(times, sample):
            best = self._best_times(times, trouble)
            if best is not times:
                times, ids, sample = best, self._ids(best), None
        if times is None:
            return Identified(ids, None)
        glance = self._glance(ids, times)
        if self.subject.trust_ids and (pooled := pooled_column(self.table, ids, glance.times)):
            return Identified(ids, times, pooled)
        tangled = is_tangled(sample or glance.sample())
        if tangled or (
            self._search(ids).successions
            and self._has_spare_columns(ids, times)
            and glance.breaks_off(at_gaps=ids.column is None)
        ):
            return self._untangled(ids, times, tangled=tangled)
        return Identified(ids, times)

    def _ids(self, times: FoundTimes | None) -> FoundIds:
        """By name. A column that is part of the time is none: Tag is German for day."""
        names = [n for n in self.table.candidates("id") if not times or n not in times.columns]
        table = self.table if self.subject.trust_ids else replace(self.table, roles={"id": names})
        return read_ids(table, "id", trusted=self.subject.trust_ids, unnamed=self.subject.noun)

    def _glance(self, ids: FoundIds, times: FoundTimes) -> Glance:
        utc = times.dated
        return Glance(
            self.positions, self._rows(ids) & ~np.isnat(utc), self._tracks(ids).codes, utc
        )

    def _tracks(self, ids: FoundIds) -> pd.Categorical:
        """An id is one animal only within its study."""
        study = self._study
        several = study is not None and len(study.categories) > 1 and ids.kind
        return joined(ids.values, study, "{} ({})") if study is not None and several else ids.values

    @cached_property
    def _study(self) -> pd.Categorical | None:
        names = self.table.candidates("study")
        return labels(self.table.cells[names[0]], blank="-") if names else None

    def _rows(self, ids: FoundIds) -> Mask:
        blank = NO_ID in ids.values.categories
        return self.usable & (ids.values.codes > 0) if blank else self.usable

    def _has_spare_columns(self, ids: FoundIds, times: FoundTimes) -> bool:
        used = {*self.positions.columns, *times.columns, ids.column}
        return not used.issuperset(self.table.header)

    def _doubts_times(self, times: FoundTimes | None, sample: Walk | None) -> bool:
        if times is None or sample is None or times.dates_only:
            return True
        if times.from_maker or not self._has_spare_columns(self._ids(times), times):
            return False
        # Satellites pass when they will, so Argos keeps no schedule.
        unsteady = sample.steadiness < 0.6 and "argos_class" not in self.table.roles
        return len(sample.legs) >= FEWEST and (unsteady or is_tangled(sample))

    def _search(self, ids: FoundIds) -> Search:
        asked = self.subject.trust_ids
        return Search(
            herds=ids.kind != "animal",
            successions=ids.kind != "animal" and not asked and self.options.deployments is None,
            sightings=ids.column is None and self.table.has_any(SIGHTINGS),
        )

    @cached_property
    def _candidates(self) -> list[Candidate]:
        error = find_column(str(self.options.location_error), self.table.header) or ""
        measures = (*self.positions.columns, *self.table.candidates("dop"), error)
        return list(id_candidates(self.whole, measures))

    def _untangle(self, ids: FoundIds, times: FoundTimes) -> tuple[Walk, list[Candidate], bool]:
        glance = self._glance(ids, times)
        rows = np.flatnonzero(glance.usable)
        copies = copied_rows(self.positions.x, self.positions.y, glance.times, glance.ids, rows)
        walk = self._walk(np.setdiff1d(rows, copies, assume_unique=True), self._tracks(ids), times)
        spare = [each for each in self._candidates if each.name not in (*times.columns, ids.column)]
        return walk, *self._search(ids).untangle(walk, spare if len(walk) > FEWEST else [])

    def _walk(self, rows: Ints, ids: pd.Categorical, times: FoundTimes) -> Walk:
        return Walk.of(self.positions, rows, ids.codes[rows], times.seconds[rows])

    def _best_times(
        self, first: FoundTimes | None, trouble: InputError | None
    ) -> FoundTimes | None:
        notation = self.subject.notation
        named = read_rival(self.table, notation) if trouble else first and Rival(first)
        found = [replace(named, named=True)] if named else []
        for rival in rivals(self.whole, self.positions.columns, notation):
            timed = np.isfinite(rival.found.seconds[self.usable])
            if 2 * timed.sum() > len(timed) and all(rival.typed != each.typed for each in found):
                found.append(rival)
        if any(not rival.named for rival in found):
            scored = [(rival, self._tracks_under(rival.found)) for rival in found]
            scored = [
                (r, walk) for r, walk in scored if r.named or is_credible(r, self.whole, walk)
            ]
            found = best_rivals(scored) if scored else []
        if len(found) > 1:
            raise InputError(
                f"The fixes could have been taken at the times in {found[0].typed!r} or at those "
                f"in {found[1].typed!r}. Say which, as in `--time {found[0].typed!r}`."
            )
        if trouble := found[0].trouble if found else trouble:
            raise trouble
        if not found or found[0].named:
            return first
        instead = f", not {' + '.join(first.columns)}" if first else ""
        return found[0].found.remarking(f"chosen by its values{instead}")

    def _tracks_under(self, times: FoundTimes) -> Walk:
        """The tracks that these times give, with the ids that suit them best."""
        ids = self._ids(times)
        rows = np.random.default_rng(0).permutation(np.flatnonzero(self._rows(ids)))
        walk = self._walk(rows, self._tracks(ids), times)
        able = self._untangle(ids, times)[1] if is_tangled(walk) else []
        return walk.split(able[0].values.codes)[0] if able else walk

    def _untangled(self, ids: FoundIds, times: FoundTimes, *, tangled: bool) -> Identified:
        walk, able, sure = self._untangle(ids, times)
        names = [each.name for each in able]
        if self.subject.trust_ids:
            return Identified(ids, times, names[0] if sure else None)
        if able and not sure:
            keep = f"`--id {ids.column!r}`" if ids.column else AS_ONE
            raise InputError(
                f"The fixes seem to be those of several animals, which {listed(names)} could tell "
                f"apart. Name the animals' column, as in `--id {names[0]!r}`, or give {keep} to "
                "keep the fixes together."
            )
        if able:
            ids, walk = self._divided(ids, able[0], times), walk.split(able[0].values.codes)[0]
        notes = self._unexplained(walk, ids, times) if tangled else ()
        if ids.column is None and (hinted := [c.name for c in self._candidates if c.named_as_id]):
            notes += (f"If {hinted[0]!r} names several animals, say so with --id.",)
        return Identified(ids, times, notes=notes)

    def _divided(self, ids: FoundIds, chosen: Candidate, times: FoundTimes) -> FoundIds:
        """The column's values; or both columns', where animals are numbered within each group."""
        # A label that only rows with no time have, such as Total, is no animal's.
        untimed = ~np.asarray(
            chosen.values.isin(chosen.values[np.isfinite(times.seconds)].unique())
        )
        values = replaced(chosen.values, untimed, uniform(len(untimed), NO_ID))
        found = FoundIds(values, chosen.name, "chosen because it untangles the tracks")
        if ids.column is None:
            return found
        walk = self._walk(np.flatnonzero(self._rows(ids)), chosen.values, times)
        group = Candidate(ids.column, ids.values, 0, unlikely=False)
        if Search(herds=True, successions=False, sightings=False).evidence(walk, group):
            both = joined(ids.values, values, "{}_{}")
            return FoundIds(both, chosen.name, f"within each {ids.column}")
        return found

    def _unexplained(self, walk: Walk, ids: FoundIds, times: FoundTimes) -> tuple[str, ...]:
        """Refuse tracks that are still several animals, unless they could be sightings."""
        places, scheduled = walk.jumbled()
        if not len(places):
            return ()
        trouble = jumble_text(ids.values[walk.rows[places[0]]], self.table.rows[walk.rows], places)
        spare = [each.name for each in self._candidates if each.name not in times.columns]
        if not (scheduled or {"argos_class", "dop"} & set(self.table.roles)):
            return (f"{trouble} If they are, name their column with --id.",)
        tried = f" None of the columns {listed(spare)} tells them apart." if spare else ""
        raise InputError(
            f"{trouble}{tried} Add a column called animal. To treat the fixes as one set of "
            f"points, give {AS_ONE} and `--time none`; if they are one animal's, give "
            + (f"`--id {ids.column!r}`." if ids.column else f"{AS_ONE} alone.")
        )


def jumble_text(id: str, rows: Ints, places: Ints) -> str:
    return (
        f"The fixes of {id!r} keep jumping between places, as from row {rows[places[0]]} to row "
        f"{rows[places[0] + 1]}, so they seem to be those of several animals."
    )
