"""Run tasks in order: here, on every core, or on an executor."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, wait
from contextlib import closing, contextmanager
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from homerange.core.errors import InputError
from homerange.core.extras import optional
from homerange.core.progress import Stage, counted, still_working
from homerange.options.estimating import Running
from homerange.run.pool import Pool

Item = TypeVar("Item")
Result = TypeVar("Result")

WORTH_STARTING_WORKERS = 2.5
"""Seconds of work still to do."""
SECONDS_PER_TASK = 0.15
SECONDS_BETWEEN_REPORTS = 0.2
REMOTE_WORKERS = 16
"""Assumed, unless `jobs` says otherwise."""
TASKS_PER_WORKER = 4
"""Given out ahead of the results that have been taken."""


def run_all(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    count: int,
    options: Running,
    stage: Stage,
) -> Generator[Result, None, None]:
    """`map`, holding only a few results at a time. Closing it stops any workers that it started."""
    with closing(_mapped(function, iter(items), count, options)) as results:
        yield from counted(results, stage, count)


def _mapped(
    function: Callable[[Item], Result], items: Iterator[Item], count: int, options: Running
) -> Generator[Result, None, None]:
    with _blas().limit(limits=1), connected(options) as executor:
        workers = options.jobs or REMOTE_WORKERS
        size = min(max(count // (100 * workers), 1), 50)
        if executor is not None:
            yield from _farmed(function, items, executor, size, workers)
            return
        if options.jobs and options.jobs > 1 and count > 1:
            yield from _on_cores(function, items, options.jobs, size)
            return
        spent = 0.0
        for done, item in enumerate(items, 1):
            start = time.perf_counter()
            result = function(item)
            spent += time.perf_counter() - start
            yield result
            # The first items also pay for imports, so they are not taken at their word.
            each = (spent - min(spent / 2, 0.3)) / done
            worthwhile = count - done > 1 and each * (count - done) > WORTH_STARTING_WORKERS
            if options.jobs is None and worthwhile and spent > 0.2 and _cores() > 1:
                yield from _on_cores(function, items, None, max(int(SECONDS_PER_TASK / each), 1))


@contextmanager
def connected(options: Running) -> Iterator[Executor | None]:
    """The user's executor, or one for their Dask scheduler, or None."""
    if options.scheduler is None:
        if not (options.executor is None or hasattr(options.executor, "submit")):
            raise InputError("executor must be a concurrent.futures.Executor or a Dask client.")
        dask_client = hasattr(options.executor, "get_executor")
        yield options.executor.get_executor(pure=False) if dask_client else options.executor
        return
    connect = optional("distributed").Client
    try:
        client = connect(options.scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {options.scheduler} ({error}). Check --scheduler."
        ) from None
    with client:
        yield client.get_executor(pure=False)


def _cores() -> int:
    import loky

    return int(loky.cpu_count())


def _on_cores(
    function: Callable[[Item], Result], items: Iterator[Item], jobs: int | None, size: int
) -> Iterator[Result]:
    workers = jobs or _cores()
    with Pool() as pool:
        pool.grow(workers)
        yield from _farmed(function, items, pool, size, workers)


def _farmed(
    function: Callable[[Item], Result],
    items: Iterator[Item],
    executor: Executor,
    size: int,
    workers: int,
) -> Iterator[Result]:
    pending: deque[Future[list[Result]]] = deque()
    try:
        while True:
            while len(pending) < TASKS_PER_WORKER * workers and (
                batch := list(islice(items, size))
            ):
                pending.append(executor.submit(_run_batch, function, batch))
            if not pending:
                return
            while not wait([pending[0]], SECONDS_BETWEEN_REPORTS).done:
                still_working()
            yield from pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def _run_batch(function: Callable[[Item], Result], batch: list[Item]) -> list[Result]:
    with _blas().limit(limits=1):
        return [function(item) for item in batch]


@cache
def _blas() -> Any:
    """Our products are small: more threads only fight each other and the other workers."""
    return ThreadpoolController().select(user_api="blas")
