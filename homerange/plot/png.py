"""Pixels as a PNG file.

Pillow spends most of its time choosing a filter for each row, and can't be told not to. PyPNG uses
none, and drawings have so few colours that their files are no larger for that.
"""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from png import Writer

Pixels = NDArray[np.uint8]
"""Rows of red, green, blue and alpha, from the top."""
LEVEL = 3
"""The last of zlib's quick levels."""
METRES_PER_INCH = 0.0254


def png(pixels: Pixels, dpi: float) -> bytes:
    """With no alpha channel if all of them are opaque."""
    height, width, _ = pixels.shape
    alpha, per_metre = bool(pixels[..., 3].min() < 255), round(dpi / METRES_PER_INCH)
    packed = Image.fromarray(pixels).tobytes("raw", "RGBA" if alpha else "RGB")
    rows = np.frombuffer(packed, np.uint8).reshape(height, -1)
    Writer(
        width,
        height,
        greyscale=False,
        alpha=alpha,
        compression=LEVEL,
        x_pixels_per_unit=per_metre,
        y_pixels_per_unit=per_metre,
        unit_is_meter=True,
    ).write_packed(stream := io.BytesIO(), (row.data for row in rows))
    return stream.getvalue()
