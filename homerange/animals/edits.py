"""Apply the user's edits. Tracks are trimmed before screening, and single fixes overrule it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from homerange.core.arrays import Ints, Mask
from homerange.core.errors import InputError
from homerange.core.fixes import LEFT_OUT, Fixes
from homerange.reading.columns.ids import NO_ID
from homerange.reading.columns.names import listed

MARKS = ("marked_bad", "argos_z", "failed_fix", "max_dop")
JUDGEMENTS = ("spike", "far_from_track", "carried", "still_at_end", "max_speed", "shifted_copy")
"""These and the marks are the reasons that a user can overrule."""
BY_HAND, TRIMMED = "by_hand", "trimmed"


@dataclass(frozen=True)
class Edits:
    tracks: pd.DataFrame
    """The lines that name an animal."""
    excluded: Ints
    restored: Ints
    """Places among the fixes."""

    @classmethod
    def of(cls, lines: pd.DataFrame, fixes: Fixes) -> Self:
        """Where several lines name one fix, the last holds."""
        found = places_of(lines, fixes).drop_duplicates("place", keep="last")
        places, restores = found["place"].to_numpy(), (found["action"] == "restore").to_numpy()
        return cls(lines[lines["row"].isna()], places[~restores], places[restores])

    def unmarked(self, fixes: Fixes) -> Fixes:
        """Restore what the file itself condemned, so that the later steps see those rows too."""
        rows = self.restored[fixes.excluded[self.restored].isin(MARKS)]
        rows = rows[fixes.id[rows] != NO_ID]
        return fixes.restore(rows if fixes.time is None else rows[~np.isnat(fixes.time[rows])])

    def trimmed(self, fixes: Fixes) -> Fixes:
        """Apply the lines that name an animal."""
        known = list(fixes.id.categories)
        for name, lines in self.tracks.groupby("id"):
            rows = np.flatnonzero(
                fixes.id.codes == known.index(id_among(str(name), known, "--edits"))
            )
            keeps, drops = (lines[lines["action"] == action] for action in ("keep", "exclude"))
            if (drops["start"].isna() & drops["end"].isna()).any():
                fixes = fixes.restore(rows).exclude(rows, LEFT_OUT)
                continue
            kept = _within(fixes, rows, keeps) | keeps.empty
            fixes = fixes.exclude(rows[~kept | _within(fixes, rows, drops)], TRIMMED)
        return fixes

    def overruling(self, fixes: Fixes) -> Fixes:
        """The user's word on single fixes, after screening has had its own."""
        rows = self.restored[fixes.excluded[self.restored].isin(JUDGEMENTS)]
        return fixes.restore(rows).exclude(self.excluded, BY_HAND)


def places_of(lines: pd.DataFrame, fixes: Fixes) -> pd.DataFrame:
    """The `line`, `action` and `place` of each fix that a line names, in the lines' order."""
    lines = lines[lines["row"].notna()]
    near = np.flatnonzero(np.isin(fixes.row, lines["row"]))
    own = pd.DataFrame({"place": near, "row": fixes.row[near].astype(float)})
    pairs = lines.reset_index(names="line").merge(own, on="row")
    places, files = pairs["place"].to_numpy(), list(fixes.file.categories)
    placed = (pairs["x"].notna() & pairs["y"].notna()).to_numpy()
    # A spreadsheet keeps about ten digits.
    there = np.isclose(pairs["x"], fixes.x[places], 1e-7, 1e-6)
    there &= np.isclose(pairs["y"], fixes.y[places], 1e-7, 1e-6)
    # Its position vouches for a fix of a file that has been renamed.
    same_file = (pairs["file"] == np.asarray(fixes.file[places])).to_numpy()
    same_file = same_file | (placed & ~pairs["file"].isin(files).to_numpy())
    same_file |= (pairs["file"] == "").to_numpy() & (len(files) == 1)
    pairs = pairs[same_file & (there | ~placed)]
    if len(lost := lines[~lines.index.isin(pairs["line"])]):
        raise InputError(
            f"Line {lost.index[0]} of --edits is for row {lost['row'].iloc[0]:.0f} of "
            f"{lost['file'].iloc[0] or 'the input'}, and that fix is not there. The file, or the "
            "way it is read, has changed since. Go back to that, or make the edits again."
        )
    return pairs[["line", "action", "place"]]


def id_among(name: str, known: list[str], option: str) -> str:
    """An id that a spreadsheet would take for a formula is written after an apostrophe."""
    for id in (name, name.removeprefix("'")):
        if id in known:
            return id
    raise InputError(
        f"{option} names the animal {name!r}, which is not among {listed(known)}. Correct that "
        "id, or read the fixes with the ids that they had when the table was made."
    )


def _within(fixes: Fixes, rows: Ints, spans: pd.DataFrame) -> Mask:
    inside = np.zeros(len(rows), dtype=bool)
    for start, end in zip(spans["start"].to_numpy(), spans["end"].to_numpy(), strict=True):
        if fixes.time is None:
            raise InputError(
                "The dates in --edits need times, and no column of times was found. Name the "
                "column with --time."
            )
        inside |= ~(fixes.time[rows] < start) & ~(fixes.time[rows] > end)
    return inside
