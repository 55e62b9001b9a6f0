"""A progress bar for runs that turn out to be long."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def with_progress(items: Iterator[Item], count: int) -> Iterator[Item]:
    """Draws on standard error, after a second, and only in a terminal or a notebook."""
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if count < 2 or not watched:
        return items
    bar: Iterable[Item] = tqdm(items, "Estimating", count, leave=False, delay=1, unit="")
    return iter(bar)
