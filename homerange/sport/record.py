"""The record of a study of players, which has a pitch."""

from dataclasses import dataclass
from typing import Any, ClassVar

from homerange.results.record import Run
from homerange.sport.pitch import Pitch
from homerange.sport.sports import SPORTS


@dataclass(frozen=True, kw_only=True, repr=False)
class MatchRun(Run):
    command: ClassVar[str] = "heatmap"

    pitch: Pitch

    def particulars(self) -> dict[str, Any]:
        pitch = self.pitch
        sport = next((name for name, each in SPORTS.items() if each == pitch.sport), None)
        size = {"length": pitch.length, "width": pitch.width}
        crop = {"crop": list(pitch.crop)} if pitch.crop else {}
        return {"pitch": {"sport": sport, **size, "directed": pitch.directed, **crop}}


def pitch_of(run: Run) -> Pitch:
    """For the parts that are only ever given a study of players."""
    assert isinstance(run, MatchRun)
    return run.pitch
