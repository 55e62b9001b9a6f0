"""QGIS styles. QGIS applies the .qml file that has a layer's own name when it opens the layer."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import cycle
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from homerange.analysis.base import Raster
from homerange.core.colours import COLOURS, INK, SHADES
from homerange.options.saving import MOST_PICTURED

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
Stop = tuple[float, str, str]
"""A value, its colour and its label."""


def isopleth_style(ids: Sequence[str], levels: Sequence[float], format: str) -> bytes:
    """A colour and a tick box for each id, with the inner levels dashed.

    Thousands of ids would slow QGIS and tell a reader nothing, so they share one colour.
    """
    outline = f"if(to_real(\"level\") < {max(levels) - 1e-6!r}, 'dash', 'solid')"
    if len(ids) > MOST_PICTURED:
        return plain_style(outline)
    # KML keeps the first column as each feature's name.
    column = "Name" if format == "kml" else "id"
    renderer = Element("renderer-v2", type="categorizedSymbol", attr=column)
    categories, symbols = SubElement(renderer, "categories"), SubElement(renderer, "symbols")
    named = [id for id in ids if not NOT_IN_XML.search(id) and len(id.encode()) <= 254]
    looks = list(zip(named, cycle(COLOURS)))
    looks += [("", INK)] * (len(named) < len(ids))  # to QGIS, no value means all other values
    for number, (id, colour) in enumerate(looks):
        entry = {"value": id, "label": id or "Others", "symbol": str(number), "render": "true"}
        SubElement(categories, "category", entry, type="string")
        symbols.append(_fill(number, colour, outline))
    return _document(renderer)


def plain_style(outline: str = "'solid'") -> bytes:
    """One colour for all polygons. `outline` is a QGIS expression for the kind of line."""
    renderer = Element("renderer-v2", type="singleSymbol")
    SubElement(renderer, "symbols").append(_fill(0, COLOURS[0], outline))
    return _document(renderer)


def raster_style(raster: Raster) -> bytes:
    names = [name for name, _ in raster.bands]
    if "isopleth" in names:
        return density_style()
    (_, unit), values = next(iter(raster.bands.items()))
    top = float(np.abs(np.nan_to_num(values)).max()) or 1
    if unit != "count":  # a difference, whose zero is in the middle
        stops = [(-top, COLOURS[0]), (0, "#ffffff00"), (top, COLOURS[1])]
    else:
        counts = np.unique(np.linspace(0, top, len(SHADES)).round()).tolist()
        stops = [(count, SHADES[round(count / top * (len(SHADES) - 1))]) for count in counts]
    return _ramp(1, [(value, colour, f"{value:.4g}") for value, colour in stops])


@cache
def density_style() -> bytes:
    """By the band of isopleths, so that one style suits every animal and all its windows."""
    stops = zip((0, 25, 50, 75, 95, 100), reversed(SHADES), strict=True)
    return _ramp(2, [(level, colour, f"{level}%") for level, colour in stops])


def _ramp(band: int, stops: Sequence[Stop]) -> bytes:
    low, high, pipe = str(stops[0][0]), str(stops[-1][0]), Element("pipe")
    span = {"classificationMin": low, "classificationMax": high, "band": str(band)}
    renderer = SubElement(pipe, "rasterrenderer", span, type="singlebandpseudocolor", opacity="1")
    ramp = SubElement(
        SubElement(renderer, "rastershader"),
        "colorrampshader",
        colorRampType="INTERPOLATED",
        minimumValue=low,
        maximumValue=high,
    )
    for value, colour, label in stops:
        alpha = str(int(colour[7:] or "ff", 16))
        SubElement(ramp, "item", value=str(value), color=colour[:7], alpha=alpha, label=label)
    SubElement(ramp, "rampLegendSettings", useContinuousLegend="0")
    return _document(pipe)


def _fill(number: int, colour: str, outline: str) -> Element:
    rgb = ",".join(map(str, bytes.fromhex(colour[1:])))
    symbol = Element("symbol", type="fill", name=str(number), alpha="1")
    layer = SubElement(symbol, "layer", {"class": "SimpleFill", "enabled": "1"})
    look = {"color": f"{rgb},25", "outline_color": f"{rgb},255", "outline_width": "0.45"}
    layer.append(_options(look.items()))
    rule = {"active": "true", "type": "3", "expression": outline}
    properties = _options([("outlineStyle", _options(rule.items()))])
    collection = _options([("type", "collection"), ("properties", properties)])
    SubElement(layer, "data_defined_properties").append(collection)
    return symbol


def _options(entries: Iterable[tuple[str, str | Element]]) -> Element:
    parent = Element("Option", type="Map")
    for name, value in entries:
        child = Element("Option", type="QString", value=value) if isinstance(value, str) else value
        child.set("name", name)
        parent.append(child)
    return parent


def _document(content: Element) -> bytes:
    root = Element("qgis", version="3.22.0", styleCategories="Symbology")
    root.append(content)
    return bytes(tostring(root, encoding="utf-8")) + b"\n"
