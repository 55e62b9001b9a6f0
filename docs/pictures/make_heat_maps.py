"""Draw heat-map.png and team-sheet.png from the simulated match."""

from pathlib import Path

import homerange as hr

HERE = Path(__file__).parent

maps = hr.heatmap(HERE.parents[1] / "data" / "simulated_match.csv", teams="Home", bandwidth=3)
maps.sheet(["Home 3"]).savefig(HERE / "heat-map.png", dpi=100)
maps.sheet().savefig(HERE / "team-sheet.png", dpi=80)
