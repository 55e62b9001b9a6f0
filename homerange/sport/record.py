"""The record of a study of players, which has a pitch."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar

from homerange.results.record import Run
from homerange.sport.cards import Average, Card
from homerange.sport.measure import Measure
from homerange.sport.pitch import Pitch
from homerange.sport.sports import SPORTS


@dataclass(frozen=True, kw_only=True, repr=False)
class MatchRun(Run):
    command: ClassVar[str] = "heatmap"

    pitch: Pitch
    measure: Measure
    cards: Mapping[str, Card] = field(default_factory=dict)
    """By id. Early folders have none."""
    averages: tuple[Average, ...] = ()
    offered: Mapping[str, set[str]] = field(default_factory=dict)
    """The players, teams, events and periods that the input has. A folder doesn't keep them."""

    def particulars(self) -> dict[str, Any]:
        pitch = self.pitch
        sport = next((name for name, each in SPORTS.items() if each == pitch.sport), None)
        size = {"length": pitch.length, "width": pitch.width}
        crop = {"crop": list(pitch.crop)} if pitch.crop else {}
        return {
            "pitch": {"sport": sport, **size, "directed": pitch.directed, **crop},
            "measure": asdict(self.measure),
            "cards": {id: asdict(card) for id, card in self.cards.items()},
            "averages": [asdict(each) for each in self.averages],
        }


def match_run(run: Run) -> MatchRun:
    """For the parts that are only ever given a study of players."""
    assert isinstance(run, MatchRun)
    return run


def pitch_of(run: Run) -> Pitch:
    return match_run(run).pitch
