"""How far a run has got. Whoever started the run is told, and can stop it by raising."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal, TypeVar

Item = TypeVar("Item")
Stage = Literal["reading", "estimating", "analysing", "writing", "drawing"]


@dataclass(frozen=True)
class Progress:
    """`done` of the `total` files, groups or pictures of this `stage` are finished."""

    stage: Stage
    done: int
    total: int


Listener = Callable[[Progress], object]

# Each thread has its own values, so that two runs in one process never hear of each other.
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_latest: ContextVar[Progress | None] = ContextVar("latest", default=None)


@contextmanager
def told_to(listener: Listener | None) -> Iterator[None]:
    """Send the progress of everything inside the block to `listener`."""
    listening, latest = _listener.set(listener), _latest.set(None)
    try:
        yield
    finally:
        _listener.reset(listening)
        _latest.reset(latest)


def report(stage: Stage, done: int, total: int) -> None:
    if _listener.get() is not None:
        _latest.set(Progress(stage, done, total))
        still_working()


def still_working() -> None:
    """Repeat the latest report, which gives the listener a chance to stop a long step."""
    listener, latest = _listener.get(), _latest.get()
    if listener is not None and latest is not None:
        listener(latest)


def counted(items: Iterable[Item], stage: Stage, total: int) -> Iterator[Item]:
    """Pass the items on, and report each one as done once it has been used."""
    report(stage, 0, total)
    for done, item in enumerate(items, 1):
        yield item
        report(stage, done, total)
