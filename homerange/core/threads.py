"""The cores at hand, and threads for array work that lets go of the interpreter."""

import math
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

FEWEST_ROWS = 500_000
MOST_THREADS = 4
CGROUP = Path("/sys/fs/cgroup")
QUOTAS = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])
"""The files that give a container's processor time and its period, in cgroups v2 and v1."""


@cache
def cores() -> int:
    """How many this process may use, which a job scheduler or a container may limit."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    for names in QUOTAS:
        with suppress(OSError, ValueError):  # no quota is written "max", or -1
            quota, period = (int(e) for name in names for e in (CGROUP / name).read_text().split())
            if quota > 0:
                return min(count or 1, math.ceil(quota / period))
    return count or 1


def threaded(function: Callable[[Item], Result], items: Iterable[Item], rows: int) -> list[Result]:
    """`map`, on several threads if the table has enough `rows` to repay starting them."""
    if rows < FEWEST_ROWS:
        return list(map(function, items))
    with ThreadPoolExecutor(min(cores(), MOST_THREADS)) as pool:
        return list(pool.map(function, items))
