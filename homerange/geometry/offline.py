"""Keep PROJ from fetching datum grids, and leave its setting alone for the rest of the program.

pyproj has one switch for each thread, and turning it also sets the default for threads to come.
Turning it off and on again around each call would leave other threads with the wrong setting. So
where it is on, the work is handed to a thread of our own, in which it is off for good.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import TypeVar

from pyproj import network

Result = TypeVar("Result")

_threads: dict[int, ThreadPoolExecutor] = {}
"""By process, since a fork doesn't inherit its parent's threads."""
_starting = Lock()


def offline(work: Callable[[], Result]) -> Result:
    """Do the work as if PROJ_NETWORK were off."""
    if not network.is_network_enabled():
        return work()
    if os.getpid() not in _threads:
        with _starting:
            if os.getpid() not in _threads:
                _threads[os.getpid()] = _offline_thread()
    return _threads[os.getpid()].submit(work).result()


def _offline_thread() -> ThreadPoolExecutor:
    thread = ThreadPoolExecutor(1, "homerange-proj")
    with ThreadPoolExecutor(1) as spare:
        # A new thread shows the default, and can put it back without touching anyone's switch.
        default = spare.submit(network.is_network_enabled).result()
        thread.submit(network.is_network_enabled).result()
        thread.submit(network.set_network_enabled, False).result()
        spare.submit(network.set_network_enabled, default).result()
    return thread
