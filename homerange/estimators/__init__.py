"""One module per method. Each has `estimate(track, options, place) -> Estimate`."""

from homerange.estimators import bridge, kde, locoh, mcp

ESTIMATORS = {
    "kde": kde.estimate,
    "mcp": mcp.estimate,
    "locoh": locoh.estimate,
    "bridge": bridge.estimate,
}
