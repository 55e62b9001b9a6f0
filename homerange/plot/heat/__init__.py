"""Heat maps as pictures."""

from homerange.plot.heat.figures import write_pictures
from homerange.plot.heat.pitches import markings

__all__ = ["markings", "write_pictures"]
