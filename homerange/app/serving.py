"""Start the server, and leave nothing behind when it stops."""

import os
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from secrets import token_urlsafe
from tempfile import TemporaryDirectory

import uvicorn

from homerange.app.guard import Guard
from homerange.app.routes import application
from homerange.app.tasks import Tasks
from homerange.core.errors import InputError

HOST = "127.0.0.1"


def serve(port: int, *, announce: Callable[[str], None], browse: bool) -> None:
    """Until Ctrl-C. `announce` is given the page's address, which holds its secret token."""
    with (
        suppress(KeyboardInterrupt),
        _listening(port) as listener,
        TemporaryDirectory(prefix="homerange-", ignore_cleanup_errors=True) as folder,
        closing(Tasks(Path(folder).resolve())) as tasks,
    ):
        port, token = listener.getsockname()[1], token_urlsafe(24)
        config = uvicorn.Config(
            Guard(application(tasks, token), port, token),
            log_level="error",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
        announce(address := f"http://{HOST}:{port}/{token}/")
        if browse:  # some browsers don't return until they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        uvicorn.Server(config).run([listener])


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise InputError(
            f"Port {port} can't be used: {os.strerror(error.errno or 0)}. Give another, or leave "
            "out --port to take any that is free."
        ) from None
