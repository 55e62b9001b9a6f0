"""What a worker process does with a task, and how it tells of its progress."""

import json
import os
import tempfile
import time
import traceback
from contextlib import chdir
from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path
from shutil import rmtree
from typing import Any

from homerange.app.wording import Question, question
from homerange.core.errors import InputError
from homerange.core.progress import Progress, told_to
from homerange.run.worker import last_steps

PROGRESS = "progress.json"
SECONDS_BETWEEN_REPORTS = 0.1


def prepare(root: Path) -> None:
    """Load the libraries while the user is still finding a file."""
    # A server that is killed, or whose window is closed, can't remove its own folder.
    last_steps.extend([lambda: os.chdir(root.parent), lambda: rmtree(root, ignore_errors=True)])
    os.environ["TMPDIR"] = tempfile.tempdir = str(root)
    import_module("homerange.app.work")


def outcome(work: str, folder: Path, request: dict[str, Any]) -> dict[str, Any]:
    from homerange.app.work import WORK

    (files := folder / "files").mkdir()
    try:
        with chdir(files), told_to(_Reporter(folder / PROGRESS)):
            return {"answer": WORK[work](folder, request)}
    except (InputError, Question) as error:
        return {"question": question(error, request.get("values", {}))}
    except Exception as error:
        traceback.print_exc()
        text = (
            f"This is a fault in homerange, and not in your choices ({error!r}). The window in "
            "which the app was started has the details to report."
        )
        return {"question": {"title": "That did not work.", "text": text}}


@dataclass
class _Reporter:
    path: Path
    stage: str = ""
    due: float = 0

    def __call__(self, progress: Progress) -> None:
        if progress.stage != self.stage or time.monotonic() > self.due:
            self.stage, self.due = progress.stage, time.monotonic() + SECONDS_BETWEEN_REPORTS
            self.path.write_bytes(json.dumps(asdict(progress)).encode())
