"""Who hears of a run's progress: the user's own function, a progress bar, or nobody."""

import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from tqdm import tqdm

from homerange.core.progress import Listener, Progress, told_to
from homerange.options.fields import parsed, truth

QUIET_SECONDS = 1


@contextmanager
def watched(progress: bool | Listener) -> Iterator[None]:
    """True draws a bar on standard error, but only in a terminal or a notebook."""
    if callable(progress):
        with told_to(progress):
            yield
        return
    seen = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    wanted = parsed("progress", progress, truth) and seen
    with closing(_Bar()) as bar, told_to(bar.show if wanted else None):
        yield


class _Bar:
    """A bar for the stage under way, once the run has turned out to be long."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._showing: tuple[str, int] | None = None
        self._bar: tqdm[Any] | None = None

    def show(self, progress: Progress) -> None:
        if time.monotonic() - self._start < QUIET_SECONDS:
            return
        if self._bar is None or self._showing != (progress.stage, progress.total):
            self.close()
            self._showing = progress.stage, progress.total
            name, total = progress.stage.capitalize(), progress.total
            self._bar = tqdm(desc=name, total=total, initial=progress.done, leave=False, unit="")
        self._bar.update(progress.done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
