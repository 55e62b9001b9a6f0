"""Columns as labels, such as ids, teams and periods."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from homerange.core.arrays import Ints, Mask
from homerange.reading.parse.text import distinct_texts


def labels(cells: pd.Series, *, blank: str | None = None) -> pd.Categorical:
    """Text with sorted categories: `007`, `7` and `NA` differ. Empty cells get `blank`."""
    codes, written = distinct_texts(cells)
    # The last place is for the code -1.
    names = [*(_tidy(name) or blank for name in written), blank]
    used = np.zeros(len(names), dtype=bool)
    used[codes] = True
    present = sorted({n for n, seen in zip(names, used, strict=True) if seen and n is not None})
    position: dict[str | None, int] = {name: code for code, name in enumerate(present)}
    recoded = np.array([position.get(name, -1) for name in names], np.min_scalar_type(-len(names)))
    return from_codes(recoded.take(codes), present)


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\0", "").strip()


def plainly_spaced(values: pd.Categorical) -> pd.Categorical:
    """A name pasted with a no-break space, or with two spaces, is the same name."""
    names = [" ".join(name.split()) for name in values.categories]
    if names == list(values.categories):
        return values
    distinct = sorted(set(names))
    return from_codes(np.array([*map(distinct.index, names), -1])[values.codes], distinct)


def joined(first: pd.Categorical, second: pd.Categorical, form: str) -> pd.Categorical:
    """Each row's two labels as one, written by `form`. If either is empty, so is the result."""
    width = len(second.categories)
    codes, pairs = pd.factorize(first.codes.astype(np.int64) * width + second.codes)
    both = [(first.categories[pair // width], second.categories[pair % width]) for pair in pairs]
    return labels(pd.Series([form.format(*pair) * all(pair) for pair in both]), blank="")[codes]


def replaced(values: pd.Categorical, rows: Mask, others: pd.Categorical) -> pd.Categorical:
    """The labels, with those of `others` in these rows. Neither may hold nulls."""
    codes = np.where(rows, others.codes.astype(np.int64) + len(values.categories), values.codes)
    names = labels(pd.Series([*values.categories, *others.categories]), blank="")
    return names[codes].remove_unused_categories()


def uniform(length: int, label: str | None = None) -> pd.Categorical:
    """One label for every row, or null for every row."""
    names = [] if label is None else [label]
    return from_codes(np.full(length, len(names) - 1, np.int8), names)


def from_codes(codes: Ints, names: Sequence[str]) -> pd.Categorical:
    """Labels from each row's place among `names`, or -1 for null."""
    return pd.Categorical.from_codes(codes, dtype=_categories(*names), validate=False)


@lru_cache(maxsize=16)
def _categories(*names: str) -> pd.CategoricalDtype:
    """Kept, because making one costs as much as screening thousands of fixes."""
    return pd.CategoricalDtype(pd.Index(names, dtype=object))
