"""The HTML report. `page` lays it out, and `animals` and `players` say what is on it."""
