"""What is known of a study before any group is estimated."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from pyproj import CRS

from homerange.options.estimating import Running
from homerange.options.plan import Plan
from homerange.results.inputs import Input


@dataclass(frozen=True, kw_only=True, repr=False)
class Run:
    command: ClassVar[str] = "estimate"

    levels: tuple[float, ...]
    crs: CRS
    """The input's."""
    plan: Plan
    inputs: tuple[Input, ...]
    rows_read: int
    notes: tuple[str, ...] = ()
    """What was taken and assumed, in words for the user."""
    has_limits: bool = False
    """Whether the method gives confidence limits."""

    def __post_init__(self) -> None:
        running = self.plan[Running]
        if running.executor is not None:  # it is the user's, and may be shut down by now
            object.__setattr__(
                self, "plan", self.plan.including(replace(running, executor=None, jobs=1))
            )

    def __repr__(self) -> str:
        return f"Run({self.command!r}, rows_read={self.rows_read}, levels={self.levels})"

    def particulars(self) -> dict[str, Any]:
        """Whatever else run.json must hold for this kind of run to be opened again."""
        return {}
