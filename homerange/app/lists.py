"""What the page's lists offer, in plain words. A user can also type anything an option takes."""

from typing import Any

from homerange.options.estimating import RULES
from homerange.options.speeds import NAMED
from homerange.options.sport import COORDINATES, PROVIDERS, SPORTS

ANALYSIS_LABELS = {
    "estimate": "None",
    "overlap": "How much do the ranges overlap?",
    "population": "What is the population's mean range?",
    "use": "Which habitats or zones are used?",
    "enough": "Are there enough fixes?",
    "compare": "Which method predicts best?",
}
LEVELS = {"50,95": "50% core and 95% range", "95": "95% alone", "50,75,95": "50%, 75% and 95%"}
SEASONS = "{}=12-01,{}=03-01,{}=06-01,{}=09-01"
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
}
ENDS = {"north": "south", "south": "north", "east": "west", "west": "east"}
SHARED: dict[str, Any] = {
    "levels": LEVELS,
    "encoding": ENCODINGS,
    "id": {"none": "None: each file is one"},
    "time": {"none": "None: ignore times"},
    "picture_formats": {"svg": "SVG", "pdf": "PDF", "svg,pdf": "SVG and PDF"},
}
ANIMAL_LISTS: dict[str, Any] = SHARED | {
    "method": {
        "kde": "Where does it live? (kernel density)",
        "bridge": "Where did it travel? (Brownian bridge)",
        "mcp": "How far does it reach? (convex polygon)",
        "locoh": "Where are its edges? (local hulls)",
    },
    "by": {
        "": "Nothing",
        "stay": "Stay: each range that it settles in",
        "trip": "Trip from a colony or den",
        "year": "Year",
        "month": "Month",
        "calendar_month": "Month, with the years together",
        "week": "Week",
        "daynight": "Day and night",
    },
    "seasons": {
        "": "Don't split by season",
        SEASONS.format("winter", "spring", "summer", "autumn"): "Four northern: winter from 1 Dec",
        SEASONS.format("summer", "autumn", "winter", "spring"): "Four southern: summer from 1 Dec",
    },
    "time_format": {
        "dmy": "Day first, as 31/01/2024",
        "mdy": "Month first, as 01/31/2024",
        "ymd": "Year first, as 24/01/31",
        "unix": "Seconds since 1970",
        "unix_ms": "Milliseconds since 1970",
        "excel": "Excel's count of days",
    },
    "bandwidth": RULES,
    "weights": ("auto", "equal"),
    "location_error": ("none",),
    "barrier": {"land": "All land, for animals at sea"},
}
PLAYER_LISTS: dict[str, Any] = SHARED | {
    "by": {
        "player": "Player",
        "team": "Team",
        "player,period": "Player and period",
        "player,possession": "Player, in and out of possession",
        "player,match": "Player and match",
        "player,speed": "Player and speed",
        "position": "Position",
        "event": "Type of event",
    },
    "attacking": {
        "auto": "Work it out",
        "right,left": "Right in the first half, then left",
        "left,right": "Left in the first half, then right",
        "right": "Always to the right",
        "left": "Always to the left",
        "none": "Map the positions as they are",
        **{f"{a},{b}": f"GPS: {a} in the first half, then {b}" for a, b in ENDS.items()},
        **{end: f"GPS: always to the {end}" for end in ENDS},
    },
    "pitch": SPORTS,
    "coordinates": COORDINATES,
    "provider": PROVIDERS,
    "speed": tuple(NAMED),
    "where": ("open play", "set pieces", "touches", "in possession", "out of possession"),
    "substitutions": {"none": "None: count time on the bench too"},
}


def words_for(name: str, value: str) -> str:
    """What a value is called in its list."""
    listed = (lists.get(name) for lists in (ANIMAL_LISTS, PLAYER_LISTS))
    return next((each[value] for each in listed if isinstance(each, dict) and value in each), value)
