"""The colours that pictures and GIS styles share."""

INK, FAINT = "#1b2a34", "#5c6a73"
# Okabe and Ito's, which people with any common colour blindness can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b6b6b", "#7b3294")
SHADES = ("#fff9e000", "#fff3c4e0", "#fdd17a", "#f9a04f", "#e8692f", "#bd3a22")
"""Of a density, from clear to its peak."""
