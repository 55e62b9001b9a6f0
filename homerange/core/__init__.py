"""Errors, units, fixes and tracks: the plain data that every other part passes around."""
