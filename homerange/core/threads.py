"""Threads, for array work that waits on memory and lets go of the interpreter."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

FEWEST_ROWS = 500_000
MOST_THREADS = 4


def threaded(function: Callable[[Item], Result], items: Iterable[Item], rows: int) -> list[Result]:
    """`map`, on several threads if the table has enough `rows` to repay starting them."""
    if rows < FEWEST_ROWS:
        return list(map(function, items))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        return list(pool.map(function, items))
