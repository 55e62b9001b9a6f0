"""What went wrong with one group, as its status, so that the other groups go on."""

import logging
from dataclasses import replace

from homerange.core.errors import Cancelled, InputError, LimitError
from homerange.results.home_range import Estimate, HomeRange

log = logging.getLogger("homerange")

OUT_OF_MEMORY = (
    "The machine ran out of memory on this group. Give a larger --cell-size, or run fewer groups "
    "at once with `--jobs 1`."
)


def failure(result: HomeRange, error: Exception) -> HomeRange:
    """The result with no area, and the error for its status. A wish to stop is raised again."""
    if isinstance(error, Cancelled):
        raise error
    if isinstance(error, MemoryError):
        error = InputError(OUT_OF_MEMORY)
    elif not isinstance(error, InputError):
        log.debug("%s failed", result.id, exc_info=error)
        error = InputError(f"This is a fault in homerange: {error!r}. Please report it.")
    status = "too_large" if isinstance(error, LimitError) else getattr(error, "status", "failed")
    nothing = Estimate(status=status, message=error.text)
    return replace(result, **vars(nothing), _outlines={}, _sample=None)
