"""Libraries that only some features need."""

from importlib import import_module
from typing import Any

from homerange.core.errors import InputError

EXTRAS = {"kloppy": "providers", "distributed": "cluster", "xarray": "xarray"}


def optional(module: str) -> Any:
    """Import it, or say how to install it."""
    package = module.partition(".")[0]
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f"That needs {package}. Install the `{EXTRAS[package]}` extra: in homerange's folder, "
            f'run pip install ".[{EXTRAS[package]}]".'
        ) from None
