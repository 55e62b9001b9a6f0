"""A grid of values as smooth colour."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import Colormap, Normalize
from matplotlib.image import AxesImage
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from homerange.core.arrays import Floats
from homerange.geometry.grid import Bounds


class Shading(AxesImage):
    """A bilinear image. Enlarging rows and columns in turn is far quicker than any warp."""

    def make_image(
        self, renderer: RendererBase, magnification: float = 1.0, unsampled: bool = False
    ) -> tuple[Any, float, float, Affine2D]:
        west, east, south, north = self.get_extent()
        whole = Bbox([[west, south], [east, north]]).transformed(self.get_transform())
        seen = Bbox.intersection(whole, self.get_clip_box() or whole)
        corners = np.round((seen or Bbox.unit()).get_points() * magnification)
        width, height = np.ptp(corners, axis=0).astype(int)
        shades: Floats = np.ma.asarray(self.norm(np.ma.asarray(self.get_array())))
        if unsampled or not (seen and width and height and self._is_plain(shades)):
            return super().make_image(renderer, magnification, unsampled)
        across, up = np.sign(whole.size).astype(int)  # an axis may run backwards
        shares = ((corners / magnification - whole.min) / np.abs(whole.size)).clip(0, 1)
        (left, bottom), (right, top) = shares * shades.shape[::-1]
        count, smooth = self.cmap.N, Image.Resampling.BILINEAR
        # The palette starts and ends with the colours of what is off the scale.
        palette = self.cmap(np.arange(-1, count + 1), bytes=True)
        places = Image.fromarray(np.asarray(shades[::up, ::across] * count + 1, np.float32))
        places = places.resize((width, height), smooth, (left, bottom, right, top))
        x, y = corners[0] / magnification
        return palette.take(np.asarray(places).astype(np.intp), 0, mode="clip"), x, y, Affine2D()

    def _is_plain(self, shades: Floats) -> bool:
        """On their own axes, users may change the image or the scales."""
        smooth = self.get_interpolation() == "bilinear" and self.get_alpha() is None
        whole = shades.dtype.kind == "f" and not np.ma.is_masked(shades)
        place = self.get_transform()
        return smooth and whole and place.is_affine and place.is_separable and self.get_clip_on()


def shade(ax: Axes, values: Floats, bounds: Bounds, colours: Colormap, norm: Normalize) -> Shading:
    """Like `imshow`, with the first row at the bottom."""
    image = Shading(
        ax,
        cmap=colours,
        norm=norm,
        origin="lower",
        interpolation="bilinear",
        interpolation_stage="data",
    )
    west, south, east, north = bounds
    image.set_data(values)
    image.set_extent((west, east, south, north))
    image.set_clip_path(ax.patch)
    ax.add_image(image)
    ax.set_aspect("equal")
    return image
