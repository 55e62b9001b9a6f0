"""Run tasks in order: here, on every core, or on an executor."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from typing import Any, Generic, TypeVar

from threadpoolctl import ThreadpoolController

from homerange.core.errors import InputError
from homerange.core.extras import optional
from homerange.core.progress import Stage, counted, still_working
from homerange.core.threads import cores
from homerange.options.estimating import Running
from homerange.run.pool import Pool, borrowed

Item = TypeVar("Item")
Result = TypeVar("Result")

WORTH_STARTING_WORKERS = 2.0
"""Seconds of work still to do. A worker takes about one to start."""
SECONDS_PER_TASK = 0.2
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
        elif options.jobs is None:
            with borrowed() as pool:
                yield from _helped(function, items, count, pool)
        elif options.jobs > 1 and count > 1:
            with borrowed() as pool:
                pool.grow(min(workers, count))
                yield from _farmed(function, items, pool, size, workers)
        else:
            yield from map(function, items)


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


def _helped(
    function: Callable[[Item], Result], items: Iterator[Item], count: int, pool: Pool
) -> Iterator[Result]:
    """Work here, and let workers take what they are ready for, so that none is waited for."""
    task, pace = partial(_run_batch, function), _Pace()
    pending: deque[_Batch[Item, Result]] = deque()
    while True:
        ahead = TASKS_PER_WORKER * (pool.size + 1) if pool.size else 1
        # Batches shrink towards the end, so that everyone finishes together.
        size = max(min(pace.batch_size, count // (2 * ahead)), 1)
        while len(pending) < ahead and (batch := list(islice(items, size))):
            pending.append(_Batch(batch, pool.submit(task, batch) if pool.size else Future()))
        if not pending:
            return
        if pending[0].future.done():
            count -= len(pending[0].items)
            yield from pending.popleft().future.result()
            if count > 1 and pace.seconds_for(count) > WORTH_STARTING_WORKERS:
                pool.grow(min(cores(), count) - 1)
        elif unclaimed := next((each for each in pending if each.future.cancel()), None):
            unclaimed.future = pace.run(function, unclaimed.items)
            still_working()
        elif not wait([pending[0].future], SECONDS_BETWEEN_REPORTS).done:
            still_working()


@dataclass
class _Batch(Generic[Item, Result]):
    items: list[Item]
    future: Future[list[Result]]


class _Pace:
    """How long the items take, by those that have been done here."""

    done, spent = 0, 0.0

    def run(self, function: Callable[[Item], Result], items: list[Item]) -> Future[list[Result]]:
        start = time.perf_counter()
        future: Future[list[Result]] = Future()
        try:
            future.set_result([function(item) for item in items])
        except InputError as error:  # it waits its turn, so that the first is the one reported
            future.set_exception(error)
        self.done, self.spent = self.done + len(items), self.spent + time.perf_counter() - start
        return future

    def seconds_for(self, count: int) -> float:
        # The first items also pay for imports, so they are not taken at their word.
        return (
            count * (self.spent - min(self.spent / 2, 0.3)) / self.done if self.spent > 0.2 else 0
        )

    @property
    def batch_size(self) -> int:
        return int(SECONDS_PER_TASK / each) if (each := self.seconds_for(1)) else 1


def _farmed(
    function: Callable[[Item], Result],
    items: Iterator[Item],
    executor: Executor,
    size: int,
    workers: int,
) -> Iterator[Result]:
    task = partial(_run_batch, function)
    pending: deque[Future[list[Result]]] = deque()
    try:
        while True:
            while len(pending) < TASKS_PER_WORKER * workers and (
                batch := list(islice(items, size))
            ):
                pending.append(executor.submit(task, batch))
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
