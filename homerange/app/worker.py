"""A worker process: it does the tasks that the server sends, and tells how each is going."""

import multiprocessing
import os
import signal
import tempfile
import threading
import time
import traceback
from contextlib import chdir, suppress
from dataclasses import asdict
from pathlib import Path
from shutil import rmtree
from typing import Any

from homerange.app.wording import Question, question
from homerange.core.errors import InputError
from homerange.core.progress import Progress, told_to

SECONDS_BETWEEN_REPORTS = 0.1


def work_for(pipe: Any, root: Path) -> None:
    # The terminal's signals reach us too. We go when the server does.
    for name in ("SIGINT", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    threading.Thread(target=_clear_up_after_server, args=[root], daemon=True).start()
    # Tasks run among the user's files, which further processes must not take for modules.
    os.environ["PYTHONSAFEPATH"] = "1"
    os.environ["TMPDIR"] = tempfile.tempdir = str(root)
    from homerange.app.work import WORK

    with suppress(EOFError, OSError):
        while True:
            work, folder, request = pipe.recv()
            with told_to(_Reporter(pipe)):
                pipe.send(_outcome(WORK[work], folder, request))
    threading.Event().wait()  # the server has gone, and the other thread is clearing up


def _outcome(work: Any, folder: Path, request: dict[str, Any]) -> dict[str, Any]:
    (files := folder / "files").mkdir()
    try:
        with chdir(files):
            return {"answer": work(folder, request)}
    except (InputError, Question) as error:
        return {"question": question(error, request.get("values", {}))}
    except Exception as error:
        traceback.print_exc()
        text = (
            f"This is a fault in homerange, and not in your choices ({error!r}). The window in "
            "which the app was started has the details to report."
        )
        return {"question": {"title": "That did not work.", "text": text}}


class _Reporter:
    def __init__(self, pipe: Any) -> None:
        self._pipe, self._stage, self._time = pipe, "", 0.0

    def __call__(self, progress: Progress) -> None:
        if progress.stage != self._stage or time.monotonic() > self._time:
            self._stage, self._time = progress.stage, time.monotonic() + SECONDS_BETWEEN_REPORTS
            self._pipe.send({"progress": asdict(progress)})


def _clear_up_after_server(root: Path) -> None:
    """A server that is killed, or whose window is closed, can't remove its own folder."""
    if server := multiprocessing.parent_process():
        server.join()
        os.chdir(root.parent)
        rmtree(root, ignore_errors=True)
        os._exit(0)
