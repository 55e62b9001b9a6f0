"""Grids, surfaces, isopleths, polygons and coordinate systems."""
