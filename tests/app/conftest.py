import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest


@contextmanager
def _serving(folder):
    """The real command, with its temporary files in `folder`."""
    words = [sys.executable, "-m", "homerange", "app", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    environment = os.environ | {"TMPDIR": str(folder)}
    with subprocess.Popen(words, env=environment, start_new_session=True, **pipes) as server:
        server.address, server.folder = server.stdout.readline().strip(), folder
        try:
            yield server
        finally:
            server.send_signal(signal.SIGINT)


@pytest.fixture
def serving():
    return _serving


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with _serving(tmp_path_factory.mktemp("app")) as running:
        yield running
