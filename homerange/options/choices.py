"""The words that options can take, as types that an editor or mypy can check."""

from typing import Literal

KernelName = Literal["gaussian", "epanechnikov", "biweight", "cauchy", "picard"]
Rule = Literal["href", "adhoc", "lscv", "bcv", "plugin", "plugin-ks"]
ModelRule = Literal["auto", "akde"]
MethodName = Literal["kde", "mcp", "locoh", "bridge"]
ComparedName = Literal["auto", "akde", "href", "mcp", "locoh", "bridge"]
LimitsName = Literal["auto", "profile", "chi2"]
DuringName = Literal["all", "travel"]
FormatName = Literal["shp", "gpkg", "geojson", "kml", "parquet"]
AnalysisName = Literal["overlap", "population", "use", "enough", "compare"]
ThemeName = Literal["light", "dark"]
ScaleName = Literal["share", "total", "per90"]
PictureFormat = Literal["png", "svg", "pdf"]
CoordinatesName = Literal[
    "metres",
    "centred",
    "yards",
    "feet",
    "statsbomb",
    "opta",
    "wyscout",
    "metrica",
    "skillcorner",
    "secondspectrum",
    "tracab",
    "understat",
    "nba",
    "nhl",
    "nfl",
]
ProviderName = Literal[
    "datafactory",
    "hawkeye",
    "impect",
    "metrica",
    "opta",
    "pff",
    "secondspectrum",
    "signality",
    "skillcorner",
    "sportec",
    "statsbomb",
    "statsperform",
    "tracab",
    "wyscout",
]
