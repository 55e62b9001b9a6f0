"""Each piece of work has a worker process to itself, so that it can be stopped at once.

The page stays responsive meanwhile, and a library that crashes takes nothing else with it.
"""

import json
import threading
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from secrets import token_hex
from shutil import rmtree
from typing import Any

from homerange.app import worker
from homerange.run.pool import Pool

MOST_IDLE = 2
"""Workers take one task after another, so that their libraries are loaded once."""
CRASHED = {
    "title": "Is the job too large?",
    "text": "The work stopped without a result, most likely because this computer ran out of "
    "memory. Try with fewer animals, or with larger cells.",
}


@dataclass
class Task:
    folder: Path
    outcome: Future[dict[str, Any]]
    pool: Pool | None
    """None once it has ended."""
    cancelled: bool = False

    def status(self, patience: float | None = None) -> dict[str, Any]:
        """Its `answer`, a `question` or `cancelled`; or after so many seconds, its `progress`."""
        ended = wait([self.outcome], patience).done
        if self.cancelled:
            return {"cancelled": True}
        if ended:
            return {"question": CRASHED} if self.outcome.exception() else self.outcome.result()
        with suppress(OSError, ValueError):  # it may be being written
            return {"progress": json.loads((self.folder / worker.PROGRESS).read_bytes())}
        return {}


class Tasks:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._tasks: dict[str, Task] = {}
        self._idle = [self._new_pool()]
        self._lock = threading.Lock()

    def __getitem__(self, id: str) -> Task:
        return self._tasks[id]

    def _new_pool(self) -> Pool:
        (pool := Pool()).grow(1)
        pool.submit(worker.prepare, self.root)
        return pool

    def start(self, work: str, request: dict[str, Any]) -> str:
        (folder := self.root / token_hex(16)).mkdir()
        with self._lock:
            pool = self._idle.pop() if self._idle else self._new_pool()
            task = Task(folder, pool.submit(worker.outcome, work, folder, request), pool)
            self._tasks[folder.name] = task
        task.outcome.add_done_callback(partial(self._release, task))
        return folder.name

    def _release(self, task: Task, outcome: Future[dict[str, Any]]) -> None:
        with self._lock:
            pool, task.pool = task.pool, None
            if pool and len(self._idle) < MOST_IDLE and not outcome.exception():
                self._idle.append(pool)
            elif pool:
                pool.shutdown()

    def cancel(self, id: str) -> None:
        """Stop a task that is under way. One that has ended keeps its results."""
        with self._lock:
            task = self._tasks[id]
            pool, task.pool = task.pool, None
            if pool is not None:
                task.cancelled = True
                pool.shutdown()
                self._idle = self._idle or [self._new_pool()]
                rmtree(task.folder, ignore_errors=True)

    def forget(self, id: str) -> None:
        """Stop a task, and free its files."""
        self.cancel(id)
        rmtree(self._tasks.pop(id).folder, ignore_errors=True)

    def close(self) -> None:
        with self._lock:
            for pool in filter(None, (*self._idle, *(t.pool for t in self._tasks.values()))):
                pool.shutdown()
