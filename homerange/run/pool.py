"""Worker processes that never outlive their parent.

The pools of multiprocessing and loky share one queue, guarded by named semaphores. Their workers
stay when the parent is killed, print a traceback if Ctrl-C finds them starting, and hang the parent
by dying halfway through a result. Here each worker has two pipes of its own and shares nothing.
It never runs the user's script, which therefore needs no __main__ guard.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any, ParamSpec, TypeVar

import cloudpickle

from homerange.core.errors import InputError
from homerange.core.threads import cores
from homerange.options.estimating import Running
from homerange.run.worker import GREETING, receive, send

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Calls = SimpleQueue[tuple[Future[Any], object, bytes] | None]
"""Each pickled, with its future and its function. None tells a worker's thread to end."""

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
START = "import sys; sys.path[:] = sys.argv[1:]; from homerange.run.worker import serve; serve()"


class Pool(Executor):
    """Shutting it down kills its workers, whatever they are doing. It can then grow again."""

    def __init__(self, jobs: int | None = None) -> None:
        self.jobs = jobs
        """How many workers the user asked for, if they did."""
        self._calls: Calls = SimpleQueue()
        self._workers: list[_Worker] = []

    @property
    def size(self) -> int:
        return len(self._workers)

    def grow(self, size: int) -> None:
        while self.size < size:
            self._workers.append(worker := _Worker())
            Thread(target=worker.feed, args=(self._calls,), daemon=True).start()

    def submit(
        self, fn: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        future: Future[Result] = Future()
        # Pickled now, since the caller may go on to change what the call holds.
        self._calls.put((future, fn, cloudpickle.dumps(partial(fn, *args, **kwargs))))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for worker in self._workers:
            worker.process.kill()
            self._calls.put(None)
        for worker in self._workers:
            worker.process.wait()
        self._calls, self._workers = SimpleQueue(), []


_kept: ContextVar[Pool | None] = ContextVar("kept", default=None)


@contextmanager
def head_start(module: str, jobs: int | None = None) -> Iterator[None]:
    """Keep one pool for all the stages of a run. Its first worker imports `module` from now."""
    with Pool(jobs) as pool:
        token = _kept.set(pool)
        try:
            pool.grow(min(cores() - 1, 1))
            pool.submit(_load, module)
            yield
        finally:
            _kept.reset(token)


def if_started() -> Running:
    """For work that is only shared with workers that have had a head start, as a command's have."""
    kept = _kept.get()
    return Running(jobs=1 if kept is None else kept.jobs)


@contextmanager
def borrowed() -> Iterator[Pool]:
    """The run's pool, or else a new one. A stage that is cut short leaves no work going on."""
    with ExitStack() as stack:
        kept = _kept.get()
        yield stack.enter_context(kept or Pool())
        if kept:
            stack.pop_all()


def _module_path() -> list[str]:
    """Ours, less the working folder: that may have changed since, to one full of users' files."""
    path, home = [str(each) for each in sys.path if each], str(Path(__file__).parents[2])
    return path if home in path else [home, *path]


def _receive_only(call: bytes) -> None:
    pickle.loads(call)


def _load(module: str) -> None:
    import_module(module)


class _Worker:
    def __init__(self) -> None:
        # In a group of its own it is spared the terminal's Ctrl-C, which is for the parent.
        self.process = subprocess.Popen(
            [sys.executable, "-c", START, *_module_path()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ONE_THREAD,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._greeted = False

    def feed(self, calls: Calls) -> None:
        known = None
        with suppress(OSError), self.process:
            while task := calls.get():
                future, function, call = task
                if function is not known and not future.cancelled():
                    # Receiving a new kind of call imports its modules. It is only claimed after
                    # that, so that whoever is free meanwhile can take it.
                    known = function
                    with suppress(Exception):
                        self._run(pickle.dumps(partial(_receive_only, call)))
                if future.set_running_or_notify_cancel():
                    try:
                        future.set_result(self._run(call))
                    except BaseException as error:
                        future.set_exception(error)

    def _run(self, message: bytes) -> Any:
        calls, outcomes = self.process.stdin, self.process.stdout
        assert calls and outcomes
        try:
            send(calls, message)
            self._greeted = self._greeted or any(line.endswith(GREETING) for line in outcomes)
            message = receive(outcomes)
        except (OSError, EOFError):
            raise InputError(
                "A worker process ended unexpectedly, most likely because the machine ran out of "
                "memory. Nothing was saved. To use less memory, give `--jobs 1`."
            ) from None
        outcome, trace = pickle.loads(message)
        if trace is not None:
            raise outcome from RuntimeError(f"in a worker process\n{trace}")
        return outcome
