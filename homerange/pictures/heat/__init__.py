"""Heat maps as pictures."""

from homerange.pictures.heat.figures import write_pictures
from homerange.pictures.heat.pitches import markings

__all__ = ["markings", "write_pictures"]
