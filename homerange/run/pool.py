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
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import Any, ParamSpec, TypeVar

import cloudpickle

from homerange.core.errors import InputError
from homerange.run.worker import GREETING, receive, send

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
START = "import sys; sys.path[:] = sys.argv[1:]; from homerange.run.worker import serve; serve()"


class Pool(Executor):
    """Shutting it down kills its workers, whatever they are doing."""

    def __init__(self) -> None:
        self._calls: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self._workers: list[_Worker] = []

    def grow(self, size: int) -> None:
        while len(self._workers) < size:
            self._workers.append(worker := _Worker())
            Thread(target=self._feed, args=(worker,), daemon=True).start()

    def submit(
        self, fn: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        future: Future[Result] = Future()
        self._calls.put((future, partial(fn, *args, **kwargs)))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for worker in self._workers:
            worker.process.kill()
            self._calls.put(None)
        for worker in self._workers:
            worker.process.wait()

    def _feed(self, worker: "_Worker") -> None:
        with suppress(OSError), worker.process:
            while task := self._calls.get():
                future, call = task
                if future.set_running_or_notify_cancel():
                    try:
                        future.set_result(worker.run(call))
                    except BaseException as error:
                        future.set_exception(error)


class _Worker:
    def __init__(self) -> None:
        # In a group of its own it is spared the terminal's Ctrl-C, which is for the parent.
        self.process = subprocess.Popen(
            [sys.executable, "-c", START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ONE_THREAD,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._greeted = False

    def run(self, call: Callable[[], Any]) -> Any:
        calls, outcomes, message = self.process.stdin, self.process.stdout, cloudpickle.dumps(call)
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
