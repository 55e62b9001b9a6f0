"""Libraries that only some features need."""

from importlib import import_module
from typing import Any

from homerange.core.errors import InputError

EXTRAS = {
    "starlette": "app",
    "uvicorn": "app",
    "kloppy": "providers",
    "distributed": "cluster",
    "xarray": "xarray",
    "mpl_toolkits": "maps",
}
DISTRIBUTIONS = {"mpl_toolkits": "basemap-data"}


def optional(module: str) -> Any:
    """Import it, or say how to install it."""
    package = module.partition(".")[0]
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f"That needs {DISTRIBUTIONS.get(package, package)}. Install the `{EXTRAS[package]}` "
            f'extra: in homerange\'s folder, run pip install ".[{EXTRAS[package]}]".'
        ) from None
