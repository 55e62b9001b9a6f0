"""The real matches, as tables of positions that attack to the right."""

from pathlib import Path

import pandas as pd

import homerange as hr
from homerange.results.home_range import sample_of


def _table(maps):
    samples = {" ".join(id.split()): sample_of(m) for id, m in maps.items() if m.has_area}
    return pd.concat(
        pd.DataFrame({"player": id, "period": s.period, "time": s.moment, "x": s.x, "y": s.y})
        for id, s in samples.items()
    ).reset_index(drop=True)


def tracking(folder):
    """SkillCorner's match, with a frame every two seconds."""
    folder = Path(folder, "data", "sport")
    maps = hr.heatmap(
        folder / "skillcorner_2417_tracking_0.5hz.json",
        provider="skillcorner",
        meta=folder / "skillcorner_2417_match_data.json",
    )
    table = _table(maps)
    return table.assign(time=2 * table["time"], period=pd.factorize(table["period"])[0] + 1)


def events(folder, **options):
    """Wyscout's match and Metrica's, by name."""
    folder = Path(folder, "data", "sport")
    sources = {
        "Wyscout": ("wyscout_2499943_liverpool_mancity.json", {"provider": "wyscout"}),
        "Metrica": ("metrica_game1_events.csv", {"coordinates": "metrica"}),
    }
    return {
        name: _table(hr.heatmap(folder / file, **own, **options)).assign(event="event")
        for name, (file, own) in sources.items()
    }
