"""Pixels as a PNG file.

Pillow spends two thirds of its time choosing a filter for each row, and can't be told not to.
Drawings have few colours, so with no filter at all their files are smaller too.
"""

import struct
import zlib

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""Rows of red, green, blue and alpha, from the top."""
SIGNATURE = b"\x89PNG\r\n\x1a\n"
COLOUR_TYPES = {3: 2, 4: 6}
"""By the number of channels."""
LEVEL = 3
"""The last of zlib's quick levels."""
METRES_PER_INCH = 0.0254


def png(pixels: Pixels, dpi: float) -> bytes:
    """With no alpha channel if all of them are opaque."""
    height, width, _ = pixels.shape
    channels = 3 if pixels[..., 3].min() == 255 else 4
    rows = np.zeros((height, 1 + width * channels), np.uint8)  # each starts with its filter's code
    for channel in range(channels):
        rows[:, 1 + channel :: channels] = pixels[..., channel]
    per_metre = round(dpi / METRES_PER_INCH)
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", width, height, 8, COLOUR_TYPES[channels], 0, 0, 0),
        b"pHYs": struct.pack(">IIB", per_metre, per_metre, 1),
        b"IDAT": zlib.compress(rows.data, LEVEL),
        b"IEND": b"",
    }
    return SIGNATURE + b"".join(_chunk(name, body) for name, body in chunks.items())


def _chunk(name: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))
