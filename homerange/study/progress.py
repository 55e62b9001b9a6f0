"""A progress bar for runs that turn out to be long."""

import time
from collections.abc import Iterator
from typing import TypeVar

Item = TypeVar("Item")

PATIENCE = 1.0


def with_progress(items: Iterator[Item], count: int) -> Iterator[Item]:
    """Draws on standard error, and only in a terminal or a notebook."""
    start, done = time.perf_counter(), 0
    for item in items:
        yield item
        done += 1
        if time.perf_counter() - start > PATIENCE and done < count:
            break
    else:
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    hidden = not (console.is_terminal or console.is_jupyter)
    with Progress(console=console, transient=True, disable=hidden, redirect_stdout=False) as bar:
        yield from bar.track(items, total=count, completed=done, description="Estimating")
