"""Every option, declared once for the command line and for Python.

Each set of options is a dataclass whose fields carry their help text and their parser. The
command builds its flags from those fields, so nothing here may import NumPy or pandas.
"""
