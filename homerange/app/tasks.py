"""Each piece of work runs in a process of its own kind, so that it can be stopped at once.

The page stays responsive meanwhile, and a library that crashes takes nothing else with it.
"""

import multiprocessing
import threading
from dataclasses import dataclass, field
from pathlib import Path
from secrets import token_hex
from shutil import rmtree
from typing import Any

from homerange.app.worker import work_for

MOST_IDLE = 2
CRASHED = (
    "The work stopped without a result, most likely because this computer ran out of memory. "
    "Try with fewer animals, or with larger cells."
)


class Worker:
    """A process that takes one task after another, so that its libraries are loaded once."""

    def __init__(self, root: Path) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, its_end = context.Pipe()
        self.process = context.Process(target=work_for, args=(its_end, root))
        self.process.start()
        its_end.close()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()


@dataclass
class Task:
    folder: Path
    worker: Worker | None
    """None once it has ended."""
    status: dict[str, Any] = field(default_factory=dict)
    """The latest `progress`; and in the end an `answer`, a `question` or `cancelled`."""
    ended: threading.Event = field(default_factory=threading.Event)


class Tasks:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._tasks: dict[str, Task] = {}
        self._idle = [Worker(root)]
        self._lock = threading.Lock()

    def __getitem__(self, id: str) -> Task:
        return self._tasks[id]

    def start(self, work: str, request: dict[str, Any]) -> str:
        id = token_hex(16)
        with self._lock:
            self._idle = [each for each in self._idle if each.process.is_alive()]
            worker = self._idle.pop() if self._idle else Worker(self.root)
            self._tasks[id] = task = Task(self.root / id, worker)
        task.folder.mkdir()
        order = (work, task.folder, request)
        threading.Thread(target=self._follow, args=(task, worker, order), daemon=True).start()
        return id

    def _follow(self, task: Task, worker: Worker, order: object) -> None:
        try:
            worker.pipe.send(order)
            while "progress" in (status := worker.pipe.recv()):
                task.status = status
        except (EOFError, OSError):
            status = {"question": {"title": "Is the job too large?", "text": CRASHED}}
        with self._lock:
            if task.worker is None:
                status = {"cancelled": True}
            elif len(self._idle) < MOST_IDLE:
                self._idle.append(worker)
            else:
                worker.stop()
            task.worker, task.status = None, status
        task.ended.set()

    def cancel(self, id: str) -> None:
        """Stop a task that is under way. One that has ended keeps its results."""
        with self._lock:
            task = self._tasks[id]
            worker, task.worker = task.worker, None
            if worker is not None:
                worker.stop()
                self._idle = self._idle or [Worker(self.root)]
                rmtree(task.folder, ignore_errors=True)

    def forget(self, id: str) -> None:
        """Stop a task, and free its files."""
        self.cancel(id)
        rmtree(self._tasks.pop(id).folder, ignore_errors=True)

    def close(self) -> None:
        with self._lock:
            for worker in (*self._idle, *(task.worker for task in self._tasks.values())):
                if worker is not None:
                    worker.stop()
